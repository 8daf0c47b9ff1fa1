//! Orders triangles for the GPU's vertex cache, and vertices for its fetches.

use std::mem;

use super::patches::{self, PATCH};
use super::vertices::Selection;
use crate::import::scene::graph::{Geometry, Topology};

/// Also drops the vertices that nothing uses.
pub(super) fn for_drawing(mut geometry: Geometry) -> Geometry {
    let indices = for_cache(mem::take(&mut geometry.indices), &geometry);
    Selection::used_by(indices).of(&geometry)
}

/// Points and lines keep their order.
pub(super) fn for_cache(indices: Vec<u32>, geometry: &Geometry) -> Vec<u32> {
    if geometry.topology != Topology::Triangles {
        return indices;
    }
    if indices.len() <= PATCH {
        return meshopt::optimize_vertex_cache(&indices, geometry.positions.len());
    }
    let order = |patch: &Selection| {
        (meshopt::optimize_vertex_cache(&patch.indices, patch.vertices.len()), ())
    };
    patches::map(&indices, geometry, order).0
}
