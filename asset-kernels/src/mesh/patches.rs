//! Cuts a large mesh into compact patches, so that all cores can work on it in little memory.

use glam::Vec3;

use super::bounds_of;
use super::vertices::partition;

/// The most indices in a patch: 131,072 triangles, of which about one in a hundred lies on a cut.
/// It does not depend on the number of cores, so neither do the products.
pub(super) const PATCH: usize = 3 << 17;

/// The triangles that decide where a cut goes.
const SAMPLES: usize = 512;

/// Gathers the triangles of each patch in place, and runs `work` on its indices.
pub(super) fn map<T: Send>(
    indices: &mut [u32],
    positions: &[Vec3],
    work: &(impl Fn(&mut [u32]) -> T + Sync),
) -> Vec<T> {
    if indices.len() <= PATCH {
        return vec![work(indices)];
    }
    let cut = halve(indices.as_chunks_mut().0, positions);
    let (near, far) = indices.split_at_mut(3 * cut);
    let (mut near, far) = rayon::join(|| map(near, positions, work), || map(far, positions, work));
    near.extend(far);
    near
}

/// Moves about half of the triangles to the front, by a cut across the longest side, and counts them.
fn halve(triangles: &mut [[u32; 3]], positions: &[Vec3]) -> usize {
    let (count, place) = (triangles.len(), |triangle: &[u32; 3]| positions[triangle[0] as usize]);
    let mut samples: Vec<Vec3> = triangles.iter().step_by(count / SAMPLES).map(place).collect();
    let bounds = bounds_of(samples.iter().copied());
    let axis = (Vec3::from(bounds.max) - Vec3::from(bounds.min)).max_position();
    samples.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
    let median = samples[samples.len() / 2][axis];
    // Going by one corner would leave a saw's edge, which costs 3% more misses of the vertex cache.
    let is_near = |&vertex: &u32| positions[vertex as usize][axis] < median;
    let near = partition(triangles, |triangle| triangle.iter().any(is_near));
    // Most triangles may lie on the cut itself.
    near.clamp(count / 8, count - count / 8)
}
