//! Checks and repairs the arrays that a file gave, until they keep the rules of [`Geometry`].

use glam::{Vec3, Vec4};

use super::{Geometry, Influences, Topology};

/// Whether no number is infinite or NaN.
pub fn all_finite(numbers: &[f32]) -> bool {
    // Without an early exit, this loop is vectorised.
    numbers.iter().fold(true, |all, number| all & number.is_finite())
}

/// The last vertex that any index names.
pub fn highest(indices: &[u32]) -> Option<u32> {
    indices.iter().copied().reduce(u32::max)
}

/// Returns the vertices in use, in order, and makes `indices` point into that list.
pub fn renumber(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable_by_key(|&vertex| vertex);
    used.dedup();
    for index in indices {
        *index = used.partition_point(|vertex| vertex < index) as u32;
    }
    used
}

/// Joins sets of four joints and four weights, which each have a row for every vertex.
pub fn influences(joints: &[Vec<[f32; 4]>], weights: &[Vec<[f32; 4]>]) -> Option<Vec<Influences>> {
    let (first, _) = joints.first().zip(weights.first())?;
    let of_vertex = |vertex: usize| {
        let pairs = joints.iter().zip(weights).flat_map(|(joints, weights)| {
            joints[vertex].map(|joint| joint as u16).into_iter().zip(weights[vertex])
        });
        // With no weight at all, a vertex would collapse to the origin.
        Influences::heaviest(pairs)
            .unwrap_or(Influences { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] })
    };
    Some((0..first.len()).map(of_vertex).collect())
}

/// Makes every tangent of unit length. `None` if any has no direction.
pub fn tangents(mut tangents: Vec<Vec4>) -> Option<Vec<Vec4>> {
    for tangent in &mut tangents {
        *tangent = unit(tangent.truncate())?.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 });
    }
    Some(tangents)
}

/// Makes every normal of unit length. One with no direction takes that of a triangle it is in.
pub fn normals(geometry: &mut Geometry) {
    let Geometry { topology, indices, positions, normals: Some(normals), .. } = geometry else {
        return;
    };
    let mut complete = true;
    for normal in normals.iter_mut() {
        let direction = unit(*normal);
        complete &= direction.is_some();
        *normal = direction.unwrap_or(Vec3::ZERO);
    }
    if complete {
        return;
    }
    if *topology == Topology::Triangles {
        for triangle in indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
            for &vertex in triangle {
                if normals[vertex as usize] == Vec3::ZERO {
                    normals[vertex as usize] = (b - a).cross(c - a).normalize_or_zero();
                }
            }
        }
    }
    normals.iter_mut().for_each(|normal| *normal = unit(*normal).unwrap_or(Vec3::Y));
}

/// Leaves the bits of a vector that is of unit length already.
fn unit(vector: Vec3) -> Option<Vec3> {
    if vector.is_normalized() { Some(vector) } else { vector.try_normalize() }
}
