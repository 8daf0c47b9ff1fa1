//! The keys of one property, and the values between them, as glTF 2.0's appendix C defines them.

use std::array::from_fn;

use crate::layout::clip as layout;
use crate::views::model::space::{lerp, normalize, slerp};
use crate::views::parts::debug_by;
use crate::{Model, Node, Transform};

/// The keys of one property of one node.
#[derive(Clone, Copy)]
pub struct Channel<'a> {
    pub(super) block: &'a [u8],
    pub(super) record: &'a layout::Channel,
}

debug_by!(Channel: node_name, interpolation);

/// How a [`Channel`] passes from one key to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Interpolation {
    /// Each value holds until the next.
    Step,
    /// At a steady rate. Rotations turn the shorter way.
    Linear,
    /// Along a Hermite curve. Each key has three values: the rate of change into it, its value,
    /// and the rate out of it.
    CubicSpline,
}

/// The values of a [`Channel`]'s keys.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Keys<'a> {
    /// For [`Transform::translation`].
    Translation(&'a [[f32; 3]]),
    /// For [`Transform::rotation`].
    Rotation(&'a [[f32; 4]]),
    /// For [`Transform::scale`].
    Scale(&'a [[f32; 3]]),
    /// Each value is a run of one weight for each morph target.
    MorphWeights(&'a [f32]),
}

impl<'a> Channel<'a> {
    /// The name of the node that it animates.
    pub fn node_name(self) -> &'a str {
        self.record.node_name.read(self.block)
    }

    /// How many nodes of that name come before its node, in the clip's own model. With the name,
    /// this tells the node where no [`Model`] is at hand.
    pub fn earlier_namesakes(self) -> usize {
        self.record.earlier_namesakes as usize
    }

    /// The node that it animates in `model`, if that has one of the right name.
    pub fn node(self, model: &Model) -> Option<Node<'_>> {
        // The index spares a search in the clip's own model, and tells equal names apart.
        let name = self.record.node_name.bytes(self.block);
        match model.node_at(self.record.node as usize) {
            Some(node) if node.name_bytes() == name => Some(node),
            _ if name.is_empty() => None,
            _ => Node::named(model.tables(), name),
        }
    }

    /// How it passes from one key to the next.
    pub fn interpolation(self) -> Interpolation {
        match self.record.interpolation {
            layout::Channel::STEP => Interpolation::Step,
            layout::Channel::LINEAR => Interpolation::Linear,
            _ => Interpolation::CubicSpline,
        }
    }

    /// The time of each key, in seconds: never empty, and strictly rising.
    pub fn times(self) -> &'a [f32] {
        self.record.times.read(self.block)
    }

    /// The property that it animates, and the values.
    pub fn keys(self) -> Keys<'a> {
        let values = self.record.values.read(self.block);
        match self.record.property {
            layout::Channel::TRANSLATION => Keys::Translation(values.as_chunks().0),
            layout::Channel::ROTATION => Keys::Rotation(values.as_chunks().0),
            layout::Channel::SCALE => Keys::Scale(values.as_chunks().0),
            _ => Keys::MorphWeights(values),
        }
    }

    pub(super) fn sample(self, time: f32, local: &mut Transform, weights: &mut [f32]) {
        let mix = Mix::at(time, self.times(), self.interpolation());
        match self.keys() {
            Keys::Translation(values) => local.translation = mix.vector(values),
            Keys::Scale(values) => local.scale = mix.vector(values),
            Keys::Rotation(values) => local.rotation = mix.rotation(values),
            Keys::MorphWeights(values) => {
                let per_key =
                    if self.interpolation() == Interpolation::CubicSpline { 3 } else { 1 };
                let targets = values.len() / (self.times().len() * per_key);
                for (target, weight) in weights.iter_mut().enumerate().take(targets) {
                    *weight = mix.number(|value| values[value * targets + target]);
                }
            }
        }
    }
}

/// Which of a channel's values make up its value at one time, and how.
#[derive(Clone, Copy)]
enum Mix {
    One(usize),
    /// A value and the next.
    Line {
        first: usize,
        share: f32,
    },
    /// A key's value and its rate out, and then the next key's rate in and its value.
    Curve {
        first: usize,
        weights: [f32; 4],
    },
}

impl Mix {
    fn at(time: f32, times: &[f32], interpolation: Interpolation) -> Self {
        let next = times.partition_point(|&key| key <= time);
        let key = next.saturating_sub(1);
        let first = if interpolation == Interpolation::CubicSpline { 3 * key + 1 } else { key };
        if next == 0 || next == times.len() {
            return Self::One(first);
        }
        let gap = times[next] - times[key];
        let t = (time - times[key]) / gap;
        match interpolation {
            Interpolation::Step => Self::One(first),
            Interpolation::Linear => Self::Line { first, share: t },
            Interpolation::CubicSpline => {
                let (eased, left) = (t * t * (3.0 - 2.0 * t), 1.0 - t);
                let weights = [1.0 - eased, gap * t * left * left, -gap * t * t * left, eased];
                Self::Curve { first, weights }
            }
        }
    }

    fn number(self, value: impl Fn(usize) -> f32) -> f32 {
        match self {
            Self::One(index) => value(index),
            Self::Line { first, share } => lerp(value(first), value(first + 1), share),
            Self::Curve { first, weights } => (0..4).map(|i| weights[i] * value(first + i)).sum(),
        }
    }

    fn vector<const N: usize>(self, values: &[[f32; N]]) -> [f32; N] {
        from_fn(|axis| self.number(|index| values[index][axis]))
    }

    fn rotation(self, values: &[[f32; 4]]) -> [f32; 4] {
        match self {
            Self::One(index) => values[index],
            Self::Line { first, share } => slerp(values[first], values[first + 1], share),
            Self::Curve { .. } => normalize(self.vector(values)),
        }
    }
}
