import super::air::{develop, noise, sky};
import super::frame::view;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) far: vec4f,
}

// One triangle that covers the screen, behind everything.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Point {
    let clip = vec4(vec2f(vec2(corner & 1, corner >> 1)) * 4.0 - 1.0, 1.0, 1.0);
    return Point(clip, view.clip_to_world * clip);
}

@fragment
fn fragment(point: Point) -> @location(0) vec4f {
    let sight = normalize(point.far.xyz / point.far.w - view.eye);
    let sunward = dot(sight, view.towards_sun);
    let sun = view.sunlight * 3.0 * smoothstep(0.9995, 0.9997, sunward);

    let above = sight.xz / (abs(sight.y) + 0.12) * vec2(1.6, 0.8);
    let vapour = 0.55 * noise(above) + 0.3 * noise(above * 2.7) + 0.15 * noise(above * 7.1);
    let cloud = sky(normalize(sight * vec3(1.0, 0.25, 1.0))) * (2.3 - 2.4 * vapour);
    return develop(mix(sky(sight), cloud, 0.75 * smoothstep(0.5, 0.7, vapour)) + sun, sight, 1000.0);
}
