//! Boxes around meshes and scenes.

use asset_kernels::mesh::CookedMesh;
use asset_runtime::Bounds;
use glam::Mat4;
use rayon::prelude::*;

use super::contents::{Contents, skin_of};
use crate::import::scene::graph::{Id, Joint, Node};

/// Instances let a small file place more vertices than there is time to visit. Past this many,
/// the scene's box is made from those of its meshes, which is looser where nodes are turned.
const MAX_PLACED_VERTICES: usize = 1 << 26;

pub(super) fn union(boxes: impl IntoIterator<Item = Bounds>) -> Bounds {
    boxes.into_iter().reduce(|all, next| all.union(&next)).unwrap_or_default()
}

/// The box around all meshes at rest. `worlds` goes by [`Id::index`].
pub(super) fn of_scene(contents: &Contents, meshes: &[CookedMesh], worlds: &[Mat4]) -> Bounds {
    let scene = contents.scene;
    let place = |&id: &Id<Node>| {
        Some(Placed {
            mesh: contents.meshes.number(scene[id].mesh?) as usize,
            skin: skin_of(&scene[id]).map(|skin| contents.skins.number(skin) as usize),
            world: &worlds[id.index()],
        })
    };
    let placed: Vec<_> = contents.nodes.iter().filter_map(place).collect();
    let joint = |joint: &Joint| worlds[joint.node.index()] * joint.inverse_bind;
    let skins: Vec<Vec<_>> =
        contents.skins.iter().map(|&skin| scene[skin].joints.iter().map(joint).collect()).collect();

    let sizes: Vec<usize> =
        meshes.iter().map(|mesh| mesh.full_detail().map(|it| it.chosen.len()).sum()).collect();
    if placed.iter().map(|it| sizes[it.mesh]).sum::<usize>() > MAX_PLACED_VERTICES {
        return of_boxes(&placed, meshes, &skins);
    }
    let boxes = placed.par_iter().map(|&Placed { mesh, skin, world }| {
        union(meshes[mesh].full_detail().map(|vertices| match skin {
            Some(skin) => vertices.skinned_bounds(&skins[skin]),
            None if keeps_axes(world) => moved(vertices.bounds, world),
            None => vertices.placed_bounds(world),
        }))
    });
    union(boxes.collect::<Vec<_>>())
}

/// A node that has a mesh. The numbers are those of [`Contents`].
struct Placed<'a> {
    mesh: usize,
    skin: Option<usize>,
    world: &'a Mat4,
}

/// Visits each node, primitive and joint once.
fn of_boxes(placed: &[Placed], meshes: &[CookedMesh], skins: &[Vec<Mat4>]) -> Bounds {
    let meshes: Vec<_> =
        meshes.iter().map(|mesh| union(mesh.full_detail().map(|it| it.bounds))).collect();
    let (mut boxes, mut bound) = (Vec::new(), vec![Vec::new(); skins.len()]);
    for &Placed { mesh, skin, world } in placed {
        match skin {
            Some(skin) => bound[skin].push(meshes[mesh]),
            None => boxes.push(moved(meshes[mesh], world)),
        }
    }
    for (joints, bound) in skins.iter().zip(bound.into_iter().map(union)) {
        boxes.extend(joints.iter().map(|joint| moved(bound, joint)));
    }
    union(boxes)
}

fn moved(bounds: Bounds, matrix: &Mat4) -> Bounds {
    bounds.transformed(&matrix.to_cols_array_2d())
}

/// Whether a box stays a box along the axes.
fn keeps_axes(matrix: &Mat4) -> bool {
    let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    (0..3).all(|row| columns.iter().filter(|column| column[row] != 0.0).count() <= 1)
}
