// What lies between the eye and all that it sees.

import super::frame::{lights, view};

@group(0) @binding(3) var sky_texture: texture_2d<f32>;
@group(0) @binding(4) var sky_sampler: sampler;
@group(0) @binding(5) var noise_texture: texture_2d<f32>;
@group(0) @binding(6) var noise_sampler: sampler;

fn sky(direction: vec3f) -> vec3f {
    let sunward = 0.5 + 0.5 * dot(direction, view.towards_sun);
    let height = 1.7 * max(direction.y, 0.0) + 0.6 * (1.0 - sunward);
    let color = textureSampleLevel(sky_texture, sky_sampler, vec2(0.5, 1.0 - height), 0.0).rgb;
    return color + view.sunlight * 0.3 * pow(max(sunward, 0.0), 120.0);
}

// From 0 to 1, with a new value at each whole number.
fn noise(at: vec2f) -> f32 {
    let eased = floor(at) + smoothstep(vec2(0.0), vec2(1.0), fract(at)) + 0.5;
    let uv = eased / vec2f(textureDimensions(noise_texture));
    return textureSampleLevel(noise_texture, noise_sampler, uv, 0.0).r;
}

// Adds the haloes of the lamps within `depth`, and brings any brightness into a screen's range.
fn develop(color: vec3f, sight: vec3f, depth: f32) -> vec4f {
    var sum = color;
    for (var index = 0u; index < arrayLength(&lights); index++) {
        let light = lights[index];
        let ray = light.position - view.eye;
        let miss = ray - sight * clamp(dot(ray, sight), 0.0, depth);
        let facing = smoothstep(-0.5, 0.6, dot(-sight, light.direction));
        let spread = dot(miss, miss) + 0.5;
        sum += light.color * facing * 0.009 / (spread * spread);
    }
    return vec4(1.0 - exp(-1.4 * sum), 1.0);
}
