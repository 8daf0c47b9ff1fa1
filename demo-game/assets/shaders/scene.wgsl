import super::lighting::{Light, expose, shine};

// The game fills these through the Rust structs of the same names in `assets::shaders::scene_wgsl`.
struct View {
    world_to_clip: mat4x4f,
    clip_to_world: mat4x4f,
    eye: vec3f,
    fog_distance: f32,
    ambient: vec3f,
    sunset: vec3f,
    towards_sun: vec3f,
}

struct Instance {
    world: mat4x4f,
    paint: vec3f,
}

struct Surface {
    color: vec4f,
    emissive: vec3f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var sky_texture: texture_2d<f32>;
@group(0) @binding(2) var sky_sampler: sampler;
@group(0) @binding(3) var<storage> instances: array<Instance>;
@group(0) @binding(4) var<storage> lights: array<Light>;

@group(1) @binding(0) var<uniform> surface: Surface;
@group(1) @binding(1) var color_texture: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;

fn sky(direction: vec3f) -> vec3f {
    let sunward = 0.5 + 0.5 * dot(direction, view.towards_sun);
    let height = 3.0 * max(direction.y, 0.0) + 0.7 * (1.0 - sunward);
    return textureSampleLevel(sky_texture, sky_sampler, vec2(0.5, 1.0 - height), 0.0).rgb;
}

struct SkyPoint {
    @builtin(position) clip: vec4f,
    @location(0) far: vec4f,
}

// One triangle that covers the screen, behind everything.
@vertex
fn sky_vertex(@builtin(vertex_index) corner: u32) -> SkyPoint {
    let clip = vec4(vec2f(vec2(corner & 1, corner >> 1)) * 4.0 - 1.0, 1.0, 1.0);
    return SkyPoint(clip, view.clip_to_world * clip);
}

@fragment
fn sky_fragment(point: SkyPoint) -> @location(0) vec4f {
    return vec4(sky(normalize(point.far.xyz / point.far.w - view.eye)), 1.0);
}

struct MeshPoint {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) paint: vec3f,
}

@vertex
fn mesh_vertex(
    @builtin(instance_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
) -> MeshPoint {
    let instance = instances[index];
    let placed = instance.world * vec4(position, 1.0);
    let turned = instance.world * vec4(normal, 0.0);
    return MeshPoint(view.world_to_clip * placed, placed.xyz, turned.xyz, uv, instance.paint);
}

@fragment
fn mesh_fragment(point: MeshPoint) -> @location(0) vec4f {
    let normal = normalize(point.normal);
    var light = view.ambient * (0.75 + 0.25 * normal.y);
    light += view.sunset * max(dot(normal, view.towards_sun), 0.0);
    for (var index = 0u; index < arrayLength(&lights); index++) {
        light += shine(lights[index], point.position, normal);
    }
    let texel = textureSample(color_texture, color_sampler, point.uv);
    let color = expose((texel * surface.color).rgb * point.paint * light + surface.emissive);

    let sight = point.position - view.eye;
    let fog = 1.0 - exp(-pow(length(sight) / view.fog_distance, 3.0));
    return vec4(mix(color, 0.5 * sky(normalize(vec3(sight.x, 60.0, sight.z))), fog), 1.0);
}
