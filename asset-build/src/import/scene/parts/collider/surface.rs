//! Bare triangles, without the seams that normals, UVs and materials put in a mesh.

use std::collections::HashMap;

use glam::Vec3;

use crate::diagnostic::Result;
use crate::import::scene::graph::{Scene, Topology};
use crate::import::scene::parts::merge::{check_finite, check_size};
use crate::import::scene::parts::selection::Placed;

/// Distinct points, and triangles that each have an area.
#[derive(Default)]
pub(super) struct Surface {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// The nodes' geometry at rest. Lines, points and triangles without an area give only points.
    pub fn of(scene: &Scene, nodes: &[Placed]) -> Result<Self> {
        check_size(scene, nodes)?;
        let mut surface = Self::default();
        let mut by_position = HashMap::new();
        for posed in nodes.iter().flat_map(|placed| placed.primitives(scene)) {
            let positions: Vec<Vec3> = posed.positions().collect();
            let mut welded = vec![None; positions.len()];
            let mut indices = posed.indices();
            for index in &mut indices {
                // Adding zero turns -0 into 0.
                let point = positions[*index as usize] + Vec3::ZERO;
                *index = *welded[*index as usize].get_or_insert_with(|| {
                    *by_position.entry(point.to_array().map(f32::to_bits)).or_insert_with(|| {
                        surface.points.push(point);
                        surface.points.len() as u32 - 1
                    })
                });
            }
            if posed.primitive.geometry.topology == Topology::Triangles {
                let has_area = |triangle: &&[u32; 3]| {
                    let [a, b, c] = triangle.map(|corner| surface.points[corner as usize]);
                    (b - a).cross(c - a) != Vec3::ZERO
                };
                surface.triangles.extend(indices.as_chunks().0.iter().filter(has_area));
            }
        }
        check_finite(&surface.points)?;
        Ok(surface)
    }

    /// Drops the points that no triangle uses.
    pub fn without_loose_points(mut self) -> Self {
        let mut renumbered = vec![None; self.points.len()];
        let mut points = Vec::new();
        for corner in self.triangles.as_flattened_mut() {
            *corner = *renumbered[*corner as usize].get_or_insert_with(|| {
                points.push(self.points[*corner as usize]);
                points.len() as u32 - 1
            });
        }
        Self { points, triangles: self.triangles }
    }
}
