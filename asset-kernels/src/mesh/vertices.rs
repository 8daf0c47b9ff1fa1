//! Operations on all of a geometry's attributes at once.

use std::borrow::Cow;
use std::mem;

use bytemuck::cast_slice;
use glam::Vec3;
use meshopt::VertexDataAdapter;
use rayon::prelude::*;

use super::{CustomAttribute, Geometry, MorphDeltas};

/// Fewer vertices than this are not worth another thread's while.
pub(super) const GRAIN: usize = 1 << 15;

/// New indices for a geometry's vertices, which are thus not copied until their order is known.
pub(super) struct Draft<'a> {
    /// Its own indices do not count.
    pub vertices: Cow<'a, Geometry>,
    pub indices: Vec<u32>,
}

impl Draft<'_> {
    /// A geometry of the vertices in use, in the order of their first use.
    pub fn compact(self) -> Geometry {
        Selection::used_by(self.indices).of(&self.vertices)
    }
}

impl From<Geometry> for Draft<'_> {
    fn from(mut geometry: Geometry) -> Self {
        Self { indices: mem::take(&mut geometry.indices), vertices: Cow::Owned(geometry) }
    }
}

/// A choice of vertices, and indices that count through that choice.
pub(super) struct Selection {
    pub vertices: Vec<u32>,
    pub indices: Vec<u32>,
}

impl Selection {
    /// The vertices that `indices` use, in the order of their first use.
    pub fn used_by(mut indices: Vec<u32>) -> Self {
        let (least, greatest) = (indices.iter())
            .fold((u32::MAX, 0), |(least, greatest), &it| (it.min(least), it.max(greatest)));
        let mut numbers = vec![u32::MAX; greatest.saturating_sub(least) as usize + 1];
        let mut vertices = Vec::new();
        for index in &mut indices {
            let number = &mut numbers[(*index - least) as usize];
            if *number == u32::MAX {
                *number = vertices.len() as u32;
                vertices.push(*index);
            }
            *index = *number;
        }
        Self { vertices, indices }
    }

    /// A geometry that has only the chosen vertices of `source`.
    pub fn of(self, source: &Geometry) -> Geometry {
        let chosen = &self.vertices[..];
        let directions = |list: &Option<Vec<Vec3>>| list.as_ref().map(|list| gather(list, chosen));
        let deltas = |deltas: &MorphDeltas| MorphDeltas {
            positions: directions(&deltas.positions),
            normals: directions(&deltas.normals),
            tangents: directions(&deltas.tangents),
        };
        let custom = |&CustomAttribute { ref name, width, ref values }| {
            let rows =
                chosen.iter().flat_map(|&vertex| &values[vertex as usize * width..][..width]);
            CustomAttribute { name: name.clone(), width, values: rows.copied().collect() }
        };
        Geometry {
            topology: source.topology,
            positions: gather(&source.positions, chosen),
            normals: directions(&source.normals),
            tangents: source.tangents.as_ref().map(|list| gather(list, chosen)),
            uv_sets: source.uv_sets.iter().map(|list| gather(list, chosen)).collect(),
            color_sets: source.color_sets.iter().map(|list| gather(list, chosen)).collect(),
            influences: source.influences.as_ref().map(|list| gather(list, chosen)),
            morph_deltas: source.morph_deltas.iter().map(deltas).collect(),
            custom: source.custom.iter().map(custom).collect(),
            indices: self.indices,
        }
    }
}

pub(super) fn gather<T: Copy + Send + Sync>(list: &[T], chosen: &[u32]) -> Vec<T> {
    chosen.par_iter().with_min_len(GRAIN).map(|&index| list[index as usize]).collect()
}

/// Moves the triangles that `belongs` picks to the front, in their order, and counts them.
pub(super) fn partition(triangles: &mut [[u32; 3]], belongs: impl Fn(&[u32; 3]) -> bool) -> usize {
    let mut count = 0;
    // Swapping every time is quicker than a branch that cannot be predicted.
    for at in 0..triangles.len() {
        let picked = belongs(&triangles[at]);
        triangles.swap(count, at);
        count += usize::from(picked);
    }
    count
}

/// Positions as meshoptimizer takes them.
pub(super) fn adapter(positions: &[Vec3]) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(cast_slice(positions), size_of::<Vec3>(), 0)
        .expect("the stride is exact")
}
