//! Boxes around vertices, meshes and scenes.

use asset_runtime::Bounds;
use glam::{Mat4, Vec3, Vec3A};
use rayon::prelude::*;

use super::contents::{Contents, skin_of};
use super::cook::{CookedMesh, Vertices};
use crate::import::scene::graph::{Id, Node};

/// Instances let a small file place more vertices than there is time to visit. Past this many,
/// the scene's box is made from those of its meshes, which is looser where nodes are turned.
const MAX_PLACED_VERTICES: usize = 1 << 26;

/// The smallest box that holds the points, or the origin if there are none.
pub(crate) fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> Bounds {
    let mut points = points.into_iter().map(Vec3A::from);
    let first = points.next().unwrap_or_default();
    let (min, max) = points.fold((first, first), |(min, max), it| (min.min(it), max.max(it)));
    Bounds { min: min.into(), max: max.into() }
}

pub(super) fn union(boxes: impl IntoIterator<Item = Bounds>) -> Bounds {
    boxes.into_iter().reduce(|all, next| all.union(&next)).unwrap_or_default()
}

/// The box around all meshes at rest. `worlds` goes by [`Id::index`].
pub(super) fn of_scene(contents: &Contents, meshes: &[CookedMesh], worlds: &[Mat4]) -> Bounds {
    let scene = contents.scene;
    let placed: Vec<_> = (contents.nodes.iter())
        .filter_map(|&node| {
            Some((node, &meshes[contents.meshes.number(scene[node].mesh?) as usize]))
        })
        .flat_map(|(node, mesh)| mesh.full_detail().map(move |vertices| (node, vertices)))
        .collect();
    let count: usize = placed.iter().map(|(_, vertices)| vertices.chosen.len()).sum();

    let joints_of = |node: Id<Node>| {
        let joints = scene[skin_of(&scene[node])?].joints.iter();
        Some(
            joints.map(|joint| worlds[joint.node.index()] * joint.inverse_bind).collect::<Vec<_>>(),
        )
    };
    let boxes = placed.par_iter().map(|&(node, vertices)| {
        let world = worlds[node.index()];
        let by_box = |matrix: &Mat4| vertices.bounds.transformed(&matrix.to_cols_array_2d());
        match joints_of(node) {
            Some(joints) if count > MAX_PLACED_VERTICES => union(joints.iter().map(by_box)),
            Some(joints) => bounds_of(skinned(vertices, &joints)),
            None if count > MAX_PLACED_VERTICES || keeps_axes(&world) => by_box(&world),
            None => bounds_of(vertices.positions().map(|it| world.transform_point3(it))),
        }
    });
    union(boxes.collect::<Vec<_>>())
}

/// Whether a box stays a box along the axes.
fn keeps_axes(matrix: &Mat4) -> bool {
    let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    (0..3).all(|row| columns.iter().filter(|column| column[row] != 0.0).count() <= 1)
}

fn skinned(vertices: &Vertices, joints: &[Mat4]) -> impl Iterator<Item = Vec3> {
    let influences = vertices.source.influences.iter().flat_map(|list| vertices.pick(list));
    vertices.positions().zip(influences).map(|(position, pulls)| {
        let moved = pulls.joints.map(|joint| joints[usize::from(joint)].transform_point3(position));
        moved.iter().zip(pulls.weights).map(|(&moved, weight)| moved * weight).sum()
    })
}
