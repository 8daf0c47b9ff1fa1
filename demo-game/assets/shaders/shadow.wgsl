import super::frame::{instances, view};

@vertex
fn vertex(@builtin(instance_index) index: u32, @location(0) position: vec3f) -> @builtin(position) vec4f {
    return view.world_to_shadow * instances[index].world * vec4(position, 1.0);
}
