//! Moves vertices to where a node shows them at rest: morphed, skinned and placed.

use glam::{Mat3, Mat4, Vec3};

use super::selection::Placed;
use crate::import::scene::graph::{Geometry, MorphDeltas, Primitive, Scene, Topology};

/// One primitive of a placed node.
pub(crate) struct Posed<'a> {
    pub primitive: &'a Primitive,
    placed: &'a Placed,
    morph_weights: Vec<f32>,
}

impl Placed {
    pub fn primitives<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = Posed<'a>> {
        let node = &scene[self.node];
        node.mesh.into_iter().flat_map(move |mesh| {
            let mut morph_weights = node.morph_weights.clone();
            if morph_weights.is_empty() {
                morph_weights.extend(scene[mesh].morph_targets.iter().map(|target| target.weight));
            }
            scene[mesh].primitives.iter().map(move |primitive| Posed {
                primitive,
                placed: self,
                morph_weights: morph_weights.clone(),
            })
        })
    }
}

impl Posed<'_> {
    /// Whether the geometry already is as it is shown.
    pub fn is_unchanged(&self) -> bool {
        let is_rigid = self.primitive.geometry.influences.is_none();
        is_rigid && self.morph_weights.is_empty() && self.placed.matrix == Mat4::IDENTITY
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.primitive.geometry.positions.iter().enumerate().map(|(vertex, &position)| {
            let morphed = position + self.delta(vertex, |deltas| &deltas.positions);
            self.matrix(vertex).transform_point3(morphed)
        })
    }

    /// A mirror turns triangles inside out, so their corners are listed the other way round.
    pub fn indices(&self) -> Vec<u32> {
        let Geometry { indices, topology, .. } = &*self.primitive.geometry;
        let mut indices = indices.clone();
        if *topology == Topology::Triangles && self.matrix(0).determinant() < 0.0 {
            indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
        indices
    }

    /// The geometry as it is shown, with no joints and no morph targets.
    pub fn geometry(&self) -> Geometry {
        let source = &*self.primitive.geometry;
        let normals = source.normals.as_ref().map(|normals| {
            let turned = normals.iter().enumerate().map(|(vertex, &normal)| {
                let morphed = normal + self.delta(vertex, |deltas| &deltas.normals);
                (normal_matrix(self.matrix(vertex)) * morphed).normalize_or(normal)
            });
            turned.collect()
        });
        let tangents = source.tangents.as_ref().map(|tangents| {
            let turned = tangents.iter().enumerate().map(|(vertex, tangent)| {
                let (matrix, direction) =
                    (Mat3::from_mat4(self.matrix(vertex)), tangent.truncate());
                let morphed = direction + self.delta(vertex, |deltas| &deltas.tangents);
                (matrix * morphed).normalize_or(direction).extend(tangent.w * handedness(matrix))
            });
            turned.collect()
        });
        Geometry {
            topology: source.topology,
            indices: self.indices(),
            positions: self.positions().collect(),
            normals,
            tangents,
            uv_sets: source.uv_sets.clone(),
            color_sets: source.color_sets.clone(),
            influences: None,
            morph_deltas: Vec::new(),
            custom: source.custom.clone(),
        }
    }

    fn matrix(&self, vertex: usize) -> Mat4 {
        match &self.primitive.geometry.influences {
            Some(influences) if !self.placed.joints.is_empty() => {
                let pulls = influences[vertex].joints.iter().zip(influences[vertex].weights);
                pulls.map(|(&joint, weight)| self.placed.joints[usize::from(joint)] * weight).sum()
            }
            _ => self.placed.matrix,
        }
    }

    fn delta(&self, vertex: usize, attribute: fn(&MorphDeltas) -> &Option<Vec<Vec3>>) -> Vec3 {
        let targets = self.primitive.geometry.morph_deltas.iter().zip(&self.morph_weights);
        targets
            .filter_map(|(deltas, &weight)| Some(attribute(deltas).as_ref()?[vertex] * weight))
            .sum()
    }
}

fn handedness(matrix: Mat3) -> f32 {
    if matrix.determinant() < 0.0 { -1.0 } else { 1.0 }
}

/// A multiple of the inverse transpose that also exists when an axis is scaled to zero.
fn normal_matrix(matrix: Mat4) -> Mat3 {
    let linear = Mat3::from_mat4(matrix);
    let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
    Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness(linear)
}
