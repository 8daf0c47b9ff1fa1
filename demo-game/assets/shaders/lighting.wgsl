// This file has no entry point, so it ships only within the shaders that import it.

struct Light {
    position: vec3f,
    direction: vec3f,
    // The cosine of the angle from `direction` to the edge of the beam.
    edge: f32,
    color: vec3f,
}

fn shine(light: Light, position: vec3f, normal: vec3f) -> vec3f {
    let ray = position - light.position;
    let along = normalize(ray);
    let beam = smoothstep(light.edge, mix(light.edge, 1.0, 0.8), dot(along, light.direction));
    return light.color * beam * max(dot(normal, -along), 0.0) / (dot(ray, ray) + 4.0);
}

// Brings any brightness into the range of a screen.
fn expose(color: vec3f) -> vec3f {
    return 1.0 - exp(-1.3 * color);
}
