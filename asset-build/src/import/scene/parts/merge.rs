//! Merges the meshes of several nodes into as few draw calls as their materials allow.

use std::collections::HashMap;
use std::sync::Arc;

use super::selection::Placed;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::{Geometry, Id, Material, Primitive, Scene, Topology};

/// Instances let a small file describe more geometry than fits in memory.
const MAX_ELEMENTS: usize = 1 << 27;

/// What primitives must share to become one.
#[derive(PartialEq, Eq, Hash)]
struct Batch<'a> {
    material: Option<Id<Material>>,
    topology: Topology,
    has_normals: bool,
    has_tangents: bool,
    uv_sets: usize,
    color_sets: usize,
    custom: Vec<(&'a str, usize)>,
}

impl<'a> Batch<'a> {
    fn of(Primitive { geometry, material }: &'a Primitive) -> Self {
        Self {
            material: *material,
            topology: geometry.topology,
            has_normals: geometry.normals.is_some(),
            has_tangents: geometry.tangents.is_some(),
            uv_sets: geometry.uv_sets.len(),
            color_sets: geometry.color_sets.len(),
            custom: geometry.custom.iter().map(|it| (it.name.as_str(), it.width)).collect(),
        }
    }
}

/// The nodes' primitives at rest, in the order that each material first appears. An `outline` has
/// the right materials, and any geometry.
pub(super) fn merge(scene: &Scene, nodes: &[Placed], outline: bool) -> Result<Vec<Primitive>> {
    check_size(scene, nodes)?;
    let mut merged: Vec<Primitive> = Vec::new();
    let mut batches = HashMap::new();
    for posed in nodes.iter().flat_map(|placed| placed.primitives(scene)) {
        let index = *batches.entry(Batch::of(posed.primitive)).or_insert(merged.len());
        match merged.get_mut(index) {
            Some(_) if outline => {}
            Some(batch) => append(Arc::make_mut(&mut batch.geometry), posed.geometry()),
            None if outline || posed.is_unchanged() => merged.push(posed.primitive.clone()),
            None => merged.push(Primitive {
                geometry: Arc::new(posed.geometry()),
                material: posed.primitive.material,
            }),
        }
    }
    if !outline {
        check_finite(merged.iter().flat_map(|primitive| &primitive.geometry.positions))?;
    }
    Ok(merged)
}

pub(super) fn check_size(scene: &Scene, nodes: &[Placed]) -> Result<()> {
    let meshes = nodes.iter().filter_map(|placed| scene[placed.node].mesh);
    let geometries = meshes.flat_map(|mesh| &scene[mesh].primitives).map(|it| &it.geometry);
    if geometries.map(|it| it.positions.len().max(it.indices.len())).sum::<usize>() > MAX_ELEMENTS {
        let error = format!("the nodes hold more than {MAX_ELEMENTS} vertices or corners in all");
        return Err(Diagnostic::new(error).hint("export one mesh, and place it with a prefab"));
    }
    Ok(())
}

pub(super) fn check_finite<'a>(points: impl IntoIterator<Item = &'a glam::Vec3>) -> Result<()> {
    // The square must be finite too, for lengths and areas.
    if points.into_iter().all(|point| point.length_squared().is_finite()) {
        return Ok(());
    }
    Err(Diagnostic::new("a vertex lies too far away").hint("check the scale of the nodes"))
}

/// Both are of one [`Batch`].
fn append(whole: &mut Geometry, part: Geometry) {
    fn extend<'a, T: 'a>(
        lists: impl IntoIterator<Item = &'a mut Vec<T>>,
        more: impl IntoIterator<Item = Vec<T>>,
    ) {
        lists.into_iter().zip(more).for_each(|(list, more)| list.extend(more));
    }
    let base = whole.positions.len() as u32;
    whole.indices.extend(part.indices.iter().map(|index| base + index));
    whole.positions.extend(part.positions);
    extend(&mut whole.normals, part.normals);
    extend(&mut whole.tangents, part.tangents);
    extend(&mut whole.uv_sets, part.uv_sets);
    extend(&mut whole.color_sets, part.color_sets);
    let custom = whole.custom.iter_mut().map(|attribute| &mut attribute.values);
    extend(custom, part.custom.into_iter().map(|attribute| attribute.values));
}
