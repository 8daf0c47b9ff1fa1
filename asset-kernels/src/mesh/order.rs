//! Orders triangles for the GPU's vertex cache.

use super::patches;
use super::vertices::Selection;
use super::{Geometry, Topology};

/// Points and lines keep their order.
pub(super) fn for_cache(indices: &mut [u32], geometry: &Geometry) {
    if geometry.topology != Topology::Triangles {
        return;
    }
    patches::map(indices, &geometry.positions, &|indices| {
        let patch = Selection::used_by(indices.to_vec());
        let ordered = meshopt::optimize_vertex_cache(&patch.indices, patch.vertices.len());
        indices.iter_mut().zip(ordered).for_each(|(to, from)| *to = patch.vertices[from as usize]);
    });
}
