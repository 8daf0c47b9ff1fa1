//! Meshes: primitives with their materials, and the names of morph targets.

use glam::{Vec2, Vec3};

use super::accessors::Accessors;
use super::schema::{self, real};
use super::{Source, each, geometry, get};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::{
    Geometry, Id, Material, Mesh, MorphDeltas, MorphTarget, Primitive, Scene,
};

/// Adds the meshes to a scene that has its materials. A mesh that draws nothing has no id.
pub(super) fn read(
    source: Source,
    accessors: &Accessors,
    scene: &mut Scene,
) -> Result<Vec<Option<Id<Mesh>>>> {
    each("meshes", &source.document.meshes, |mesh| {
        let mesh = convert(source, accessors, &scene.materials, mesh)?;
        Ok((!mesh.primitives.is_empty()).then(|| Id::push(&mut scene.meshes, mesh)))
    })
}

fn convert(
    source: Source,
    accessors: &Accessors,
    materials: &[Material],
    mesh: &schema::Mesh,
) -> Result<Mesh> {
    let name = mesh.name.text();
    let targets = mesh.primitives.iter().map(|part| part.targets.len()).max().unwrap_or(0);
    accessors.budget.spend(mesh.primitives.len(), targets * size_of::<MorphDeltas>())?;

    let primitives = each("primitives", &mesh.primitives, |primitive| {
        let Some(mut geometry) = geometry::read(primitive, accessors)? else { return Ok(None) };
        geometry.morph_deltas.resize_with(targets, MorphDeltas::default);
        accessors.budget.spend(deltas_to_come(&geometry), size_of::<Vec3>())?;
        if let Some(index) = primitive.material {
            let material = get("materials", materials, index)?;
            let missing = material.uv_sets().saturating_sub(geometry.uv_sets.len());
            if missing > 0 {
                accessors.budget.spend(geometry.positions.len(), missing * size_of::<Vec2>())?;
                geometry.add_missing_uvs(material.uv_sets());
                let cause = format!(
                    "the mesh `{name}` lacks a UV set that its material `{}` reads",
                    material.name,
                );
                source.warn(Diagnostic::new(cause).hint("unwrap it, and export it with its UVs"));
            }
        }
        let material = primitive.material.map(|index| Id::new(index.0));
        Ok(Some(Primitive { geometry: geometry.into(), material }))
    })?;

    // Not in the specification, but where every exporter puts the names.
    let mut props = mesh.extras.props();
    let names = props.remove("targetNames").unwrap_or_default();
    let target = |index: usize| MorphTarget {
        name: names[index].as_str().unwrap_or_default().to_owned(),
        weight: real(mesh.weights.get(index).copied(), 0.0),
    };
    Ok(Mesh {
        name,
        primitives: primitives.into_iter().flatten().collect(),
        morph_targets: (0..targets).map(target).collect(),
        props,
    })
}

/// The deltas that the product will hold and the file does not. Every target moves positions, and
/// flat shading gives each corner a vertex of its own.
fn deltas_to_come(geometry: &Geometry) -> usize {
    let targets = geometry.morph_deltas.iter();
    match geometry.normals {
        Some(_) => geometry.positions.len() * targets.filter(|it| it.positions.is_none()).count(),
        None => geometry.indices.len() * targets.len(),
    }
}
