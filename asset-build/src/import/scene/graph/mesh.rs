//! Meshes and their vertices.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::{Id, Material, Props};

#[derive(Debug, Clone, Default)]
pub(crate) struct Mesh {
    pub name: String,
    /// Never empty.
    pub primitives: Vec<Primitive>,
    /// Each primitive has one [`MorphDeltas`] for each of these.
    pub morph_targets: Vec<MorphTarget>,
    pub props: Props,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct MorphTarget {
    pub name: String,
    /// The weight at rest, unless a node has its own.
    pub weight: f32,
}

/// What one draw call shows.
#[derive(Debug, Clone)]
pub(crate) struct Primitive {
    pub geometry: Arc<Geometry>,
    /// The geometry has every UV set that this material reads.
    pub material: Option<Id<Material>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Topology {
    Points,
    Lines,
    /// Counter-clockwise from the front.
    #[default]
    Triangles,
}

impl Topology {
    /// The number of indices in one point, line or triangle.
    pub fn corners(self) -> usize {
        match self {
            Self::Points => 1,
            Self::Lines => 2,
            Self::Triangles => 3,
        }
    }
}

/// Indexed vertices. Every attribute that is present has one value for each position.
///
/// Vertices may be repeated or unused, and triangles may have no area.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Geometry {
    pub topology: Topology,
    /// At least one whole point, line or triangle.
    pub indices: Vec<u32>,
    /// In metres.
    pub positions: Vec<Vec3>,
    /// Of unit length. Triangles without them are flat-shaded.
    pub normals: Option<Vec<Vec3>>,
    /// Only beside normals. XYZ is of unit length, and W is 1 or -1: the bitangent is
    /// `normal.cross(xyz) * w`.
    pub tangents: Option<Vec<Vec4>>,
    /// As in glTF, (0, 0) is an image's top left corner.
    pub uv_sets: Vec<Vec<Vec2>>,
    /// Linear RGB, with alpha that is not premultiplied. In the first set, each is from 0 to 1.
    pub color_sets: Vec<Vec<Vec4>>,
    pub influences: Option<Vec<Influences>>,
    pub morph_deltas: Vec<MorphDeltas>,
    /// Sorted by name.
    pub custom: Vec<CustomAttribute>,
}

impl Geometry {
    /// Fills with zeros each UV set that `material` reads and its author left out.
    pub fn add_missing_uvs(&mut self, material: &Material) {
        let sets = material.uv_sets().max(self.uv_sets.len());
        self.uv_sets.resize_with(sets, || vec![Vec2::ZERO; self.positions.len()]);
    }
}

/// The joints that move one vertex.
#[derive(Debug, Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Influences {
    /// Positions in [`Skin::joints`](super::Skin::joints). Zero where the weight is zero, and
    /// otherwise distinct.
    pub joints: [u16; 4],
    /// Heaviest first, with a sum of 1.
    pub weights: [f32; 4],
}

impl Influences {
    /// The four heaviest of any joints and weights, or `None` if no weight is above zero. The
    /// weights of a repeated joint add up.
    pub fn heaviest(pairs: impl IntoIterator<Item = (u16, f32)>) -> Option<Self> {
        let pairs = pairs.into_iter().filter(|(_, weight)| weight.is_normal() && *weight > 0.0);
        let mut pairs: Vec<(u16, f64)> = pairs.map(|(joint, it)| (joint, it.into())).collect();
        pairs.sort_by_key(|&(joint, _)| joint);
        pairs.dedup_by(|later, first| {
            let repeats = later.0 == first.0;
            first.1 += if repeats { later.1 } else { 0.0 };
            repeats
        });
        pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
        pairs.truncate(4);

        let sum: f64 = pairs.iter().map(|(_, weight)| weight).sum();
        let mut influences = Self::default();
        for (slot, &(joint, weight)) in pairs.iter().enumerate() {
            let weight = (weight / sum) as f32;
            if weight > 0.0 {
                (influences.joints[slot], influences.weights[slot]) = (joint, weight);
            }
        }
        (!pairs.is_empty()).then_some(influences)
    }
}

/// What one morph target adds to each vertex at a weight of 1.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct MorphDeltas {
    pub positions: Option<Vec<Vec3>>,
    /// Only if the geometry has normals.
    pub normals: Option<Vec<Vec3>>,
    /// Only if the geometry has tangents.
    pub tangents: Option<Vec<Vec3>>,
}

/// An attribute whose meaning only the game knows.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CustomAttribute {
    /// Starts with `_`.
    pub name: String,
    /// The numbers for each vertex, from 1 to 4.
    pub width: usize,
    pub values: Vec<f32>,
}
