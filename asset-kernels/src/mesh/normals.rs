//! Flat normals, which glTF prescribes for triangles that have none.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::Geometry;
use super::vertices::{Draft, GRAIN, gather};
use super::weld::split;

/// Normals snap to a grid this fine, about 0.004 degrees, so that rounding does not keep the
/// triangles of one flat face from sharing their vertices.
const STEPS: f64 = 16384.0;

/// Each morph target also gets the change that it makes to the normals.
pub(super) fn flat(draft: &Draft) -> Geometry {
    let (indices, Geometry { positions, morph_deltas, .. }) = (&draft.indices, &*draft.vertices);
    let normals = of_corners(indices, |vertex| positions[vertex]);
    let changes = morph_deltas.iter().map(|deltas| {
        let deltas = deltas.positions.as_ref()?;
        let mut changes = of_corners(indices, |vertex| positions[vertex] + deltas[vertex]);
        changes.iter_mut().zip(&normals).for_each(|(morphed, normal)| *morphed -= normal);
        Some(changes)
    });
    let changes: Vec<_> = changes.collect();

    let attributes = [&normals].into_iter().chain(changes.iter().flatten());
    let (mut flat, corners) = split(draft, &attributes.map(Vec::as_slice).collect::<Vec<_>>());
    flat.normals = Some(gather(&normals, &corners));
    for (deltas, changes) in flat.morph_deltas.iter_mut().zip(changes) {
        deltas.normals = changes.map(|changes| gather(&changes, &corners));
    }
    flat
}

fn of_corners(indices: &[u32], position: impl Fn(usize) -> Vec3 + Sync) -> Vec<Vec3> {
    let normals = indices.as_chunks::<3>().0.par_iter().with_min_len(GRAIN).map(|triangle| {
        // In `f32`, the area of a tiny or a huge triangle would be out of range.
        let [a, b, c] = triangle.map(|vertex| position(vertex as usize).as_dvec3());
        let normal = (b - a).cross(c - a).normalize_or(DVec3::Y);
        // Adding zero turns -0 into 0, which welds.
        [((normal * STEPS).round() + 0.0).normalize().as_vec3(); 3]
    });
    normals.collect::<Vec<_>>().into_flattened()
}
