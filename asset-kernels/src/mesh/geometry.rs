//! Indexed vertices, as every scene format is read into.

use glam::{Mat3, Vec2, Vec3, Vec4};

/// What the indices draw.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topology {
    /// One index each.
    Points,
    /// Two indices each.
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
pub struct Geometry {
    /// What the indices draw.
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
    /// Present in a skinned mesh.
    pub influences: Option<Vec<Influences>>,
    /// One for each of the mesh's morph targets.
    pub morph_deltas: Vec<MorphDeltas>,
    /// Sorted by name.
    pub custom: Vec<CustomAttribute>,
}

impl Geometry {
    /// Adds UV sets of zeros until there are at least `sets`.
    pub fn add_missing_uvs(&mut self, sets: usize) {
        let sets = sets.max(self.uv_sets.len());
        self.uv_sets.resize_with(sets, || vec![Vec2::ZERO; self.positions.len()]);
    }

    /// Turns and scales the vertices about the origin.
    pub fn rebase(&mut self, turn: Mat3, scale: f32) {
        let apply = |matrix: Mat3, list: Option<&mut Vec<Vec3>>| {
            list.into_iter().flatten().for_each(|vector| *vector = matrix * *vector);
        };
        apply(turn * scale, Some(&mut self.positions));
        apply(turn, self.normals.as_mut());
        for tangent in self.tangents.iter_mut().flatten() {
            *tangent = (turn * tangent.truncate()).extend(tangent.w);
        }
        for deltas in &mut self.morph_deltas {
            apply(turn * scale, deltas.positions.as_mut());
            apply(turn, deltas.normals.as_mut());
            apply(turn, deltas.tangents.as_mut());
        }
    }
}

/// The joints that move one vertex.
#[derive(Debug, Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Influences {
    /// Positions in the skin's joints. Zero where the weight is zero, and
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
pub struct MorphDeltas {
    /// In metres.
    pub positions: Option<Vec<Vec3>>,
    /// Only if the geometry has normals.
    pub normals: Option<Vec<Vec3>>,
    /// Only if the geometry has tangents.
    pub tangents: Option<Vec<Vec3>>,
}

/// An attribute whose meaning only the game knows.
#[derive(Debug, Clone, PartialEq)]
pub struct CustomAttribute {
    /// Starts with `_`.
    pub name: String,
    /// The numbers for each vertex, from 1 to 4.
    pub width: usize,
    /// A row for each vertex.
    pub values: Vec<f32>,
}
