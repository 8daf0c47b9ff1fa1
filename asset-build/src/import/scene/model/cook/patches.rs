//! Cuts a large mesh into compact patches, so that all cores can work on it in little memory.

use rayon::prelude::*;

use super::vertices::{Selection, adapter, gather};
use crate::import::scene::graph::Geometry;

/// The most indices in a patch: 131,072 triangles, of which about one in a hundred lies on a cut.
/// It does not depend on the number of cores, so neither do the products.
pub(super) const PATCH: usize = 3 << 17;

/// Runs `work` on each patch of some of a geometry's triangles. It returns indices of the patch,
/// which come back joined, as indices of the geometry, and anything else.
pub(super) fn map<T: Send>(
    indices: &[u32],
    geometry: &Geometry,
    work: impl Fn(&Selection) -> (Vec<u32>, T) + Sync,
) -> (Vec<u32>, Vec<T>) {
    let patches = indices.len().div_ceil(PATCH);
    let indices = match patches {
        1 => indices,
        _ => &meshopt::spatial_sort_triangles(indices, &adapter(&geometry.positions)),
    };
    let results = indices.par_chunks(3 * (indices.len() / 3).div_ceil(patches)).map(|indices| {
        let patch = Selection::used_by(indices.to_vec());
        let (indices, extra) = work(&patch);
        (gather(&patch.vertices, &indices), extra)
    });
    let (indices, extras): (Vec<_>, _) = results.collect::<Vec<_>>().into_iter().unzip();
    (indices.concat(), extras)
}
