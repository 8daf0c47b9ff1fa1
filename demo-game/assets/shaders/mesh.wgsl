import super::air::{develop, noise, sky};
import super::frame::{instances, lights, view};

struct Surface {
    color: vec4f,
    emissive: vec3f,
    roughness: f32,
    // 1 where an instance's paint shows.
    painted: f32,
}

@group(0) @binding(7) var shadow_texture: texture_depth_2d;
@group(0) @binding(8) var shadow_sampler: sampler_comparison;
@group(0) @binding(9) var<storage> world_to_cars: array<mat4x4f>;

@group(1) @binding(0) var<uniform> surface: Surface;
@group(1) @binding(1) var color_texture: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;
@group(1) @binding(3) var normal_texture: texture_2d<f32>;
@group(1) @binding(4) var normal_sampler: sampler;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) paint: vec3f,
}

@vertex
fn vertex(
    @builtin(instance_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
) -> Point {
    let world = instances[index].world;
    let placed = world * vec4(position, 1.0);
    return Point(
        view.world_to_clip * placed,
        placed.xyz,
        normalize((world * vec4(normal, 0.0)).xyz),
        vec4(normalize((world * vec4(tangent.xyz, 0.0)).xyz), tangent.w),
        uv,
        instances[index].paint,
    );
}

// A block-compressed normal map holds only X and Y.
fn bumped(point: Point) -> vec3f {
    let lean = textureSample(normal_texture, normal_sampler, point.uv).xy * 2.0 - 1.0;
    let bitangent = cross(point.normal, point.tangent.xyz) * point.tangent.w;
    let upright = sqrt(max(0.0, 1.0 - dot(lean, lean)));
    return normalize(lean.x * point.tangent.xyz + lean.y * bitangent + upright * point.normal);
}

// The share of the sunlight that arrives. Shadows fade towards the edges of their map.
fn sunshine(point: Point) -> f32 {
    let at = (view.world_to_shadow * vec4(point.position + 0.08 * point.normal, 1.0)).xyz;
    var lit = 0.0;
    for (var tap = 0u; tap < 4u; tap++) {
        let uv = at.xy * vec2(0.5, -0.5) + 0.5 + (vec2f(vec2(tap & 1, tap >> 1)) - 0.5) / 2048.0;
        lit += textureSampleCompareLevel(shadow_texture, shadow_sampler, uv, at.z - 0.0003) / 4.0;
    }
    let reach = abs(vec3(at.xy, at.z * 2.0 - 1.0));
    return mix(lit, 1.0, smoothstep(0.85, 1.0, max(reach.x, max(reach.y, reach.z))));
}

// The share of any light that reaches the ground below and beside the cars.
fn openness(position: vec3f) -> f32 {
    var share = 1.0;
    for (var index = 0u; index < arrayLength(&world_to_cars); index++) {
        let outside = abs((world_to_cars[index] * vec4(position, 1.0)).xyz) - vec3(0.7, 0.0, 1.9);
        share *= 0.1 + 0.9 * smoothstep(0.0, 0.9, length(max(outside, vec3(0.0)) * vec3(1.0, 2.0, 1.0)));
    }
    return share;
}

// Lambert's diffuse light and Blinn's highlight.
fn reflected(color: vec3f, normal: vec3f, sight: vec3f, towards_light: vec3f) -> vec3f {
    let sharpness = 2.0 / pow(max(surface.roughness, 0.2), 4.0);
    let highlight = pow(max(dot(normal, normalize(towards_light - sight)), 0.0), sharpness);
    return (color + highlight * sharpness * 0.008) * max(dot(normal, towards_light), 0.0);
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    let normal = bumped(point);
    let depth = distance(point.position, view.eye);
    let sight = (point.position - view.eye) / depth;
    var color = (textureSample(color_texture, color_sampler, point.uv) * surface.color).rgb;
    color *= mix(vec3(0.75 + 0.5 * noise(point.position.xz / 7.0)), point.paint, surface.painted);

    var sum = surface.emissive + color * view.ambient * (0.85 + 0.3 * normal.y);
    sum += view.sunlight * sunshine(point) * reflected(color, normal, sight, view.towards_sun);
    let fresnel = 0.04 + 0.5 * pow(1.0 - abs(dot(normal, sight)) * 0.999, 4.0);
    sum += sky(reflect(sight, normal)) * fresnel * pow(1.001 - surface.roughness, 3.0);
    for (var index = 0u; index < arrayLength(&lights); index++) {
        let light = lights[index];
        let ray = point.position - light.position;
        let along = normalize(ray);
        let beam = smoothstep(light.edge, mix(light.edge, 1.0, 0.8), dot(along, light.direction));
        sum += light.color * beam * reflected(color, normal, sight, -along) / (dot(ray, ray) + 25.0);
    }

    let haze = 0.55 * sky(normalize(vec3(sight.x, 0.25, sight.z)));
    return develop(mix(haze, sum * openness(point.position), exp(-depth / view.fog_distance)), sight, depth);
}
