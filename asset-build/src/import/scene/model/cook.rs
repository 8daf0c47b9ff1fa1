//! Has a mesh readied for the GPU, with all that its materials need.

use asset_kernels::mesh::{self, CookedMesh, Detail, Part};

use super::contents::Contents;
use crate::import::scene::graph::{Material, Mesh, Primitive};
use crate::import::slot::Role;

pub(super) fn mesh<'a>(
    contents: &Contents,
    mesh: &'a Mesh,
    supplied: &'a [Vec<Primitive>],
    detail: &Detail,
) -> CookedMesh<'a> {
    let part = |primitive: &'a Primitive| {
        let material = primitive.material.map(|material| &contents.scene[material]);
        Part {
            geometry: &primitive.geometry,
            material: primitive.material.map(|material| contents.materials.number(material)),
            morph_targets: mesh.morph_targets.len(),
            uv_sets: material.map_or(0, Material::uv_sets),
            tangent_set: material.and_then(tangent_set),
        }
    };
    let parts = |level: &'a Vec<Primitive>| level.iter().map(part).collect::<Vec<_>>();
    mesh::cook(&parts(&mesh.primitives), &supplied.iter().map(parts).collect::<Vec<_>>(), detail)
}

/// The texture coordinates that a material needs tangents for, if it needs any.
fn tangent_set(material: &Material) -> Option<usize> {
    let normal_map = material.textures().find(|texture| texture.role == Role::Normal);
    normal_map.map(|texture| texture.uv_set as usize).or_else(|| {
        let anisotropy = material.extensions.get("KHR_materials_anisotropy")?;
        Some(anisotropy.textures.values().next().map_or(0, |slot| slot.texture.uv_set as usize))
    })
}
