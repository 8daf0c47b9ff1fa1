//! From ufbx's numbers to the graph's.

use glam::{DQuat, Mat4, Quat, Vec2, Vec3, Vec4, dvec2, dvec3, dvec4};

use crate::import::scene::graph::Transform;

pub(super) fn vec2(value: ufbx::Vec2) -> Vec2 {
    dvec2(value.x, value.y).as_vec2()
}

pub(super) fn vec3(value: ufbx::Vec3) -> Vec3 {
    dvec3(value.x, value.y, value.z).as_vec3()
}

pub(super) fn vec4(value: ufbx::Vec4) -> Vec4 {
    dvec4(value.x, value.y, value.z, value.w).as_vec4()
}

pub(super) fn quat(value: ufbx::Quat) -> Quat {
    DQuat::from_xyzw(value.x, value.y, value.z, value.w).normalize().as_quat()
}

pub(super) fn transform(value: ufbx::Transform) -> Transform {
    let ufbx::Transform { translation, rotation, scale } = value;
    Transform { translation: vec3(translation), rotation: quat(rotation), scale: vec3(scale) }
}

pub(super) fn matrix(m: &ufbx::Matrix) -> Mat4 {
    Mat4::from_cols(
        dvec4(m.m00, m.m10, m.m20, 0.0).as_vec4(),
        dvec4(m.m01, m.m11, m.m21, 0.0).as_vec4(),
        dvec4(m.m02, m.m12, m.m22, 0.0).as_vec4(),
        dvec4(m.m03, m.m13, m.m23, 1.0).as_vec4(),
    )
}
