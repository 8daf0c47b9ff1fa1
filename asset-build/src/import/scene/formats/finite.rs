//! Refuses a scene whose distances are not numbers, as damage or a vast `scale` can make them.

use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::{Keys, Mesh, Scene};

pub(super) fn check(scene: &Scene) -> Result<()> {
    let refuse = |part: &str, name: &str| {
        Err(Diagnostic::new(format!("{part} `{name}` holds a number that is infinite or NaN"))
            .hint("repair it and export the file again, or check the `scale` setting"))
    };
    if let Some(node) = scene.nodes.iter().find(|node| !node.transform.matrix().is_finite()) {
        return refuse("node", &node.name);
    }
    if let Some(mesh) = scene.meshes.iter().find(|mesh| !mesh_is_finite(mesh)) {
        return refuse("mesh", &mesh.name);
    }
    for skin in &scene.skins {
        if !skin.joints.iter().all(|joint| joint.inverse_bind.is_finite()) {
            return refuse("skin", &skin.name);
        }
    }
    for clip in &scene.clips {
        if !clip.channels.iter().all(|channel| keys_are_finite(&channel.values)) {
            return refuse("clip", &clip.name);
        }
    }
    Ok(())
}

fn mesh_is_finite(mesh: &Mesh) -> bool {
    let geometries = mesh.primitives.iter().map(|primitive| &primitive.geometry);
    let mut lists = geometries.flat_map(|geometry| {
        let deltas = geometry.morph_deltas.iter().flat_map(|it| [&it.positions, &it.normals]);
        deltas.flatten().chain([&geometry.positions])
    });
    lists.all(|list| all_finite(list)) && mesh.morph_targets.iter().all(|it| it.weight.is_finite())
}

fn keys_are_finite(keys: &Keys) -> bool {
    match keys {
        Keys::Translation(values) | Keys::Scale(values) => all_finite(values),
        Keys::Rotation(values) => all_finite(values),
        Keys::MorphWeights(values) => all_finite(values),
    }
}

fn all_finite<T: bytemuck::Pod>(values: &[T]) -> bool {
    asset_kernels::mesh::mend::all_finite(bytemuck::cast_slice(values))
}
