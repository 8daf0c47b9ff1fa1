// One sprite on the screen. Its corner and sides are in clip space.
struct Quad {
    corner: vec2f,
    across: vec2f,
    down: vec2f,
    first_uv: vec2f,
    last_uv: vec2f,
    color: vec4f,
}

@group(0) @binding(0) var<storage> quads: array<Quad>;
@group(0) @binding(1) var page_texture: texture_2d<f32>;
@group(0) @binding(2) var page_sampler: sampler;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> Point {
    let quad = quads[index];
    let share = array(vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0))[corner];
    let clip = quad.corner + share.x * quad.across + share.y * quad.down;
    return Point(vec4(clip, 0.0, 1.0), mix(quad.first_uv, quad.last_uv, share), quad.color);
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    return textureSample(page_texture, page_sampler, point.uv) * point.color;
}
