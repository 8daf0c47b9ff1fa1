//! How far apart two surfaces lie, which is the error of a level that an artist made.
//!
//! This is the Hausdorff distance over a sample of points. The search for a point's nearest triangle
//! stops as soon as that point cannot be the farthest.

use glam::Vec3;

use super::vertices::Draft;

/// The most triangles of each surface whose corners and middles are measured.
const SAMPLES: usize = 256;

/// In metres.
pub(super) fn between(a: &[Draft], b: &[Draft]) -> f32 {
    let (a, b) = (triangles(a), triangles(b));
    let (there, back) = rayon::join(|| farthest(&a, &b), || farthest(&b, &a));
    there.max(back).sqrt()
}

/// A point or a line is a triangle that repeats a corner.
fn triangles(primitives: &[Draft]) -> Vec<[Vec3; 3]> {
    let triangles = primitives.iter().flat_map(|Draft { vertices, indices }| {
        indices.chunks_exact(vertices.topology.corners()).map(|corners| {
            [0, 1, 2].map(|corner| vertices.positions[corners[corner % corners.len()] as usize])
        })
    });
    triangles.collect()
}

/// The square of the greatest distance from a sample of `from` to the nearest point of `to`.
fn farthest(from: &[[Vec3; 3]], to: &[[Vec3; 3]]) -> f32 {
    let sampled = from.iter().step_by(from.len().div_ceil(SAMPLES));
    let (mut farthest, mut last_hit) = (0.0_f32, 0);
    for point in sampled.flat_map(|&[a, b, c]| [a, b, c, (a + b + c) / 3.0]) {
        // Successive points are close, so what was near the last is likely to end the search.
        let mut nearest = f32::INFINITY;
        for index in (last_hit..to.len()).chain(0..last_hit) {
            let distance = distance_squared(point, to[index]);
            if distance < nearest {
                (nearest, last_hit) = (distance, index);
                if nearest <= farthest {
                    break;
                }
            }
        }
        farthest = farthest.max(nearest);
    }
    farthest
}

fn distance_squared(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let normal = (b - a).cross(c - a);
    let edges = [(b - a, point - a), (c - b, point - b), (a - c, point - c)];
    if edges.iter().all(|(edge, offset)| edge.cross(*offset).dot(normal) > 0.0) {
        return (point - a).project_onto(normal).length_squared();
    }
    let to_edge = |(edge, offset): (Vec3, Vec3)| {
        let along = offset.dot(edge) / edge.length_squared().max(f32::MIN_POSITIVE);
        offset.distance_squared(edge * along.clamp(0.0, 1.0))
    };
    edges.into_iter().map(to_edge).fold(f32::INFINITY, f32::min)
}
