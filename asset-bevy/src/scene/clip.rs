//! Animations as clips.

use std::iter::zip;

use asset_runtime::{Animation, Channel, Interpolation, Keys};
use bevy::animation::animation_curves::{AnimationCompatibleCurve, WeightsCurve};
use bevy::animation::gltf_curves::{
    CubicKeyframeCurve, CubicRotationCurve, SteppedKeyframeCurve, WideLinearKeyframeCurve,
    WideSteppedKeyframeCurve,
};
use bevy::animation::{AnimationTargetId, VariableCurve, animated_field};
use bevy::math::curve::iterable::IterableCurve;
use bevy::math::curve::{ConstantCurve, Interval, UnevenSampleAutoCurve};
use bevy::prelude::*;

use crate::LoadsAs;
use crate::conversion::{Conversion, Result};

impl LoadsAs<AnimationClip> for Animation {
    fn convert(
        asset: asset_runtime::Handle<Self>,
        conversion: &mut Conversion,
    ) -> Result<AnimationClip> {
        let animation = conversion.view(asset)?;
        let mut clip = AnimationClip::default();
        for channel in animation.clip().channels() {
            let target = target(channel.node_name(), channel.earlier_namesakes());
            clip.add_variable_curve_to_target(target, curve(channel)?);
        }
        clip.set_duration(animation.duration());
        Ok(clip)
    }
}

/// Nodes go by their names and not by their paths, so a clip plays on any model with its skeleton.
pub(super) fn target(name: &str, earlier_namesakes: usize) -> AnimationTargetId {
    match earlier_namesakes {
        0 => [name].into_iter().collect(),
        count => [name, &count.to_string()].into_iter().collect(),
    }
}

fn curve(channel: Channel) -> Result<VariableCurve> {
    let times = channel.times().iter().copied();
    let vectors = |values: &[[f32; 3]]| values.iter().copied().map(Vec3::from).collect::<Vec<_>>();
    match channel.keys() {
        Keys::Translation(values) => {
            let property = animated_field!(Transform::translation);
            field(channel, property, vectors(values), |it| Ok(CubicKeyframeCurve::new(times, it)?))
        }
        Keys::Scale(values) => {
            let property = animated_field!(Transform::scale);
            field(channel, property, vectors(values), |it| Ok(CubicKeyframeCurve::new(times, it)?))
        }
        Keys::Rotation(values) => {
            let values = values.iter().copied().map(Quat::from_array).collect();
            field(channel, animated_field!(Transform::rotation), values, |values| {
                Ok(CubicRotationCurve::new(times, values.into_iter().map(Vec4::from))?)
            })
        }
        Keys::MorphWeights(values) => weights(channel, values),
    }
}

fn field<P, T, C>(
    channel: Channel,
    property: P,
    values: Vec<T>,
    cubic: impl FnOnce(Vec<T>) -> Result<C>,
) -> Result<VariableCurve>
where
    P: AnimatableProperty<Property = T> + Clone,
    T: Copy,
    C: AnimationCompatibleCurve<T>,
    ConstantCurve<T>: AnimationCompatibleCurve<T>,
    SteppedKeyframeCurve<T>: AnimationCompatibleCurve<T>,
    UnevenSampleAutoCurve<T>: AnimationCompatibleCurve<T>,
{
    if let Some(&[value]) = only_key(channel, &values) {
        return Ok(animate(property, ConstantCurve::new(Interval::EVERYWHERE, value)));
    }
    let times = channel.times().iter().copied();
    Ok(match channel.interpolation() {
        Interpolation::Step => animate(property, SteppedKeyframeCurve::new(zip(times, values))?),
        Interpolation::Linear => animate(property, UnevenSampleAutoCurve::new(zip(times, values))?),
        Interpolation::CubicSpline => animate(property, cubic(values)?),
    })
}

fn animate<P: AnimatableProperty + Clone>(
    property: P,
    curve: impl AnimationCompatibleCurve<P::Property>,
) -> VariableCurve {
    VariableCurve::new(AnimatableCurve::new(property, curve))
}

fn weights(channel: Channel, values: &[f32]) -> Result<VariableCurve> {
    if let Some(weights) = only_key(channel, values) {
        let constant = ConstantCurve::new(Interval::EVERYWHERE, weights.to_vec());
        return Ok(VariableCurve::new(WeightsCurve(constant)));
    }
    let (times, values) = (channel.times().iter().copied(), values.iter().copied());
    Ok(match channel.interpolation() {
        Interpolation::Step => {
            VariableCurve::new(WeightsCurve(WideSteppedKeyframeCurve::new(times, values)?))
        }
        Interpolation::Linear => {
            VariableCurve::new(WeightsCurve(WideLinearKeyframeCurve::new(times, values)?))
        }
        Interpolation::CubicSpline => {
            let targets = values.len() / (3 * times.len());
            let mut curves = Vec::new();
            for target in 0..targets {
                let values = values.clone().skip(target).step_by(targets);
                curves.push(CubicKeyframeCurve::new(times.clone(), values)?);
            }
            VariableCurve::new(WeightsCurve(CubicWeights(curves)))
        }
    })
}

/// A curve for each morph target. Bevy's `WideCubicKeyframeCurve` panics at a key's own time.
#[derive(Reflect, Debug, Clone)]
struct CubicWeights(Vec<CubicKeyframeCurve<f32>>);

impl IterableCurve<f32> for CubicWeights {
    fn domain(&self) -> Interval {
        self.0.first().map_or(Interval::EVERYWHERE, Curve::domain)
    }

    fn sample_iter_unchecked(&self, time: f32) -> impl Iterator<Item = f32> {
        self.0.iter().map(move |curve| curve.sample_clamped(time))
    }
}

/// The value of a channel that has just one key, which is too few for Bevy's keyframe curves.
fn only_key<'a, T>(channel: Channel, values: &'a [T]) -> Option<&'a [T]> {
    let third = values.len() / 3;
    (channel.times().len() == 1).then(|| match channel.interpolation() {
        Interpolation::CubicSpline => &values[third..2 * third],
        Interpolation::Step | Interpolation::Linear => values,
    })
}
