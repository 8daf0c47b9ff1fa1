//! Animation clips.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{Id, Node, Props};

#[derive(Debug, Clone, Default)]
pub(crate) struct Clip {
    pub name: String,
    /// Never empty, and at most one for each property of a node.
    pub channels: Vec<Channel>,
    pub props: Props,
}

impl Clip {
    /// The time of the last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max)
    }
}

/// The keys of one property of one node.
#[derive(Debug, Clone)]
pub(crate) struct Channel {
    pub node: Id<Node>,
    pub interpolation: Interpolation,
    /// In seconds: never empty, zero or more, and strictly rising.
    pub times: Arc<[f32]>,
    /// [`Interpolation::values_per_key`] values for each time.
    pub values: Keys,
}

/// As in glTF.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    /// Spherical, for rotations.
    Linear,
    /// Each key is an in-tangent, a value and an out-tangent. There are at least two keys.
    CubicSpline,
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}

/// Values that replace a part of a node's transform, or its morph weights.
#[derive(Debug, Clone)]
pub(crate) enum Keys {
    Translation(Arc<[Vec3]>),
    /// Of unit length, except for a spline's tangents.
    Rotation(Arc<[Quat]>),
    Scale(Arc<[Vec3]>),
    /// Each value is a run of one weight for each morph target of the node's mesh.
    MorphWeights(Arc<[f32]>),
}
