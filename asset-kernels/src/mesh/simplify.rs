//! Chooses fewer triangles over the same vertices, by meshoptimizer's edge collapses.
//!
//! Michael Garland and Paul Heckbert, "Surface Simplification Using Quadric Error Metrics", 1997.

use glam::Vec3;
use meshopt::{SimplifyOptions, SimplifyVertex};
use rayon::prelude::*;

use super::patches::{self, PATCH};
use super::vertices::{Selection, adapter, gather};
use super::{Geometry, Topology};

/// What a change of 1 in a normal or a colour weighs, against a move across the whole mesh.
const ATTRIBUTE_WEIGHT: f32 = 0.5;

/// A level may keep this many times the triangles asked for before texture seams give way.
const SEAM_ALLOWANCE: f32 = 1.25;

/// Simplifies the primitives of one mesh, so that they still meet.
pub(super) struct Simplifier<'a> {
    primitives: &'a [Geometry],
    /// For each vertex of each primitive.
    flags: Vec<Vec<SimplifyVertex>>,
    lock_border: bool,
}

impl<'a> Simplifier<'a> {
    pub fn new(primitives: &'a [Geometry], lock_border: bool) -> Self {
        Self { primitives, flags: flags(primitives), lock_border }
    }

    /// The indices that keep about `share` of each primitive's triangles, and their error in
    /// metres. Points and lines are all kept.
    pub fn keep(&self, share: f32) -> (Vec<Vec<u32>>, f32) {
        let kept = self.primitives.par_iter().zip(&self.flags).map(|(geometry, flags)| {
            match geometry.topology {
                Topology::Triangles => reduce(geometry, flags, share, self.lock_border),
                Topology::Points | Topology::Lines => (geometry.indices.clone(), 0.0),
            }
        });
        let (indices, errors): (_, Vec<_>) = kept.collect::<Vec<_>>().into_iter().unzip();
        (indices, greatest(errors))
    }
}

/// Locks the vertices where two primitives meet, and protects those on a seam of a texture.
fn flags(primitives: &[Geometry]) -> Vec<Vec<SimplifyVertex>> {
    let positions: Vec<Vec3> = primitives.iter().flat_map(|it| &it.positions).copied().collect();
    // For each vertex, the first that has its position.
    let firsts = meshopt::generate_position_remap(&adapter(&positions));

    let mut of_place = vec![SimplifyVertex::None; firsts.len()];
    let mut start = 0;
    for geometry in primitives {
        for vertex in 0..geometry.positions.len() {
            let first = firsts[start + vertex] as usize;
            if first < start {
                of_place[first] |= SimplifyVertex::Lock;
            } else if geometry.uv_sets.iter().any(|uvs| uvs[vertex] != uvs[first - start]) {
                of_place[first] |= SimplifyVertex::Protect;
            }
        }
        start += geometry.positions.len();
    }

    let mut flags = firsts.iter().map(|&first| of_place[first as usize]);
    primitives.iter().map(|it| flags.by_ref().take(it.positions.len()).collect()).collect()
}

/// A large primitive is first thinned patch by patch, with the cuts held still, until it is small
/// enough to take whole.
fn reduce(
    geometry: &Geometry,
    flags: &[SimplifyVertex],
    share: f32,
    lock_border: bool,
) -> (Vec<u32>, f32) {
    let pass = |indices: &[u32], target: usize| {
        let share = target as f64 / indices.len() as f64;
        let lock_border = lock_border || indices.len() > PATCH;
        let reduced = patches::map(&mut indices.to_vec(), &geometry.positions, &|indices| {
            let patch = Selection::used_by(indices.to_vec());
            let target = (indices.len() as f64 * share).round() as usize;
            let (kept, error) = Patch::new(&patch, geometry, flags, lock_border).reduce(target);
            (gather(&patch.vertices, &kept), error)
        });
        let (kept, errors): (Vec<_>, _) = reduced.into_iter().unzip();
        (kept.concat(), greatest(errors))
    };

    let target = (geometry.indices.len() as f64 * f64::from(share)).round() as usize;
    if geometry.indices.len() <= PATCH || target >= PATCH {
        return pass(&geometry.indices, target);
    }
    let (thinned, first_error) = pass(&geometry.indices, PATCH);
    let (kept, error) = pass(&thinned, target);
    (kept, first_error + error)
}

/// Some triangles, with only their own vertices.
struct Patch<'a> {
    indices: &'a [u32],
    positions: Vec<Vec3>,
    /// A row for each vertex, with a number for each weight.
    attributes: Vec<f32>,
    weights: Vec<f32>,
    flags: Vec<SimplifyVertex>,
    options: SimplifyOptions,
}

impl<'a> Patch<'a> {
    fn new(
        Selection { vertices, indices }: &'a Selection,
        geometry: &Geometry,
        flags: &[SimplifyVertex],
        lock_border: bool,
    ) -> Self {
        let mut attributes = Vec::new();
        for vertex in vertices.iter().map(|&vertex| vertex as usize) {
            attributes.extend(geometry.normals.iter().flat_map(|it| it[vertex].to_array()));
            attributes
                .extend(geometry.color_sets.iter().take(1).flat_map(|it| it[vertex].to_array()));
        }
        let weights = vec![ATTRIBUTE_WEIGHT; attributes.len() / vertices.len()];

        // Without `Permissive`, no vertex of a flat-shaded mesh could move.
        let mut options = SimplifyOptions::Permissive
            | SimplifyOptions::ErrorAbsolute
            | SimplifyOptions::ErrorClamped;
        options.set(SimplifyOptions::LockBorder, lock_border);
        // Long thin triangles look right at rest, but not once they bend.
        let deforms = geometry.influences.is_some() || !geometry.morph_deltas.is_empty();
        options.set(SimplifyOptions::Regularize, deforms);

        let (positions, flags) = (gather(&geometry.positions, vertices), gather(flags, vertices));
        Self { indices, positions, attributes, weights, flags, options }
    }

    /// Comes as near to `target` indices as it can, and leaves at least one triangle.
    fn reduce(mut self, target: usize) -> (Vec<u32>, f32) {
        let with_seams = self.at_least_one(target);
        let has_seams = self.flags.iter().any(|flags| flags.contains(SimplifyVertex::Protect));
        if !has_seams || with_seams.0.len() as f32 <= target as f32 * SEAM_ALLOWANCE {
            return with_seams;
        }
        self.flags.iter_mut().for_each(|flags| flags.remove(SimplifyVertex::Protect));
        let without = self.at_least_one(target);
        if without.0.len() < with_seams.0.len() { without } else { with_seams }
    }

    /// A small closed shape can vanish in one collapse, and then needs a higher target.
    fn at_least_one(&self, target: usize) -> (Vec<u32>, f32) {
        std::iter::successors(Some(target.max(3)), |target| Some(target * 2))
            .take_while(|&target| target < self.indices.len())
            .map(|target| self.collapse(target))
            .find(|(indices, _)| !indices.is_empty())
            .unwrap_or_else(|| (self.indices.to_vec(), 0.0))
    }

    fn collapse(&self, target: usize) -> (Vec<u32>, f32) {
        let mut error = 0.0;
        let indices = meshopt::simplify_with_attributes_and_locks(
            self.indices,
            &adapter(&self.positions),
            &self.attributes,
            &self.weights,
            size_of_val(&self.weights[..]),
            &self.flags,
            target / 3 * 3,
            f32::MAX,
            self.options,
            Some(&mut error),
        );
        (indices, error)
    }
}

fn greatest(errors: Vec<f32>) -> f32 {
    errors.into_iter().fold(0.0, f32::max)
}
