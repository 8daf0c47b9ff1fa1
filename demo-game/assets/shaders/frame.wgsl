// What the game gives each frame. It fills these through Rust structs of the same names.
// This file has no entry point, so it ships only within the shaders that import it.

struct View {
    world_to_clip: mat4x4f,
    clip_to_world: mat4x4f,
    world_to_shadow: mat4x4f,
    eye: vec3f,
    fog_distance: f32,
    ambient: vec3f,
    sunlight: vec3f,
    towards_sun: vec3f,
}

struct Instance {
    world: mat4x4f,
    paint: vec3f,
}

struct Light {
    position: vec3f,
    direction: vec3f,
    // The cosine of the angle from `direction` to the edge of the beam.
    edge: f32,
    color: vec3f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> instances: array<Instance>;
@group(0) @binding(2) var<storage> lights: array<Light>;
