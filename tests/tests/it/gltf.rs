//! Reading glTF and GLB.

mod accessors;
mod corpus;
mod damage;
mod expansion;
mod files;
mod scenes;
mod specification;

use asset_runtime::Model;
use glam::{Mat4, Vec3};

use crate::models::source::{Gltf, Shape, corners};

fn quad() -> Gltf {
    Gltf::of(&Shape::quad())
}

/// Every triangle, where its node places it.
fn triangles(model: &Model) -> impl Iterator<Item = [Vec3; 3]> {
    model.primitives().flat_map(|(node, primitive)| {
        let world = Mat4::from_cols_array_2d(&node.world());
        corners(primitive).map(move |corners| corners.map(|it| world.transform_point3(it)))
    })
}

fn area(model: &Model) -> f32 {
    triangles(model).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}
