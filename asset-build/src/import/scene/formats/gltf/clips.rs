//! Animations.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bytemuck::Pod;
use glam::{Quat, Vec4};

use super::accessors::Accessors;
use super::nodes::rotation;
use super::schema::{self, Animation, AnimationSampler, Property};
use super::{Source, each, get, invalid};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::{Channel, Clip, Id, Interpolation, Keys, Node, Scene};

/// The animations that move any of the scene's `nodes`.
pub(super) fn read(
    source: Source,
    accessors: &Accessors,
    nodes: &[Option<Id<Node>>],
    scene: &Scene,
) -> Result<Vec<Clip>> {
    let mut clips = each("animations", &source.document.animations, |animation| {
        clip(source, accessors, nodes, scene, animation)
    })?;
    clips.retain(|clip| !clip.channels.is_empty());
    Ok(clips)
}

fn clip(
    source: Source,
    accessors: &Accessors,
    nodes: &[Option<Id<Node>>],
    scene: &Scene,
    animation: &Animation,
) -> Result<Clip> {
    let name = animation.name.text();
    if animation.channels.iter().any(|channel| channel.target.path == Property::Other) {
        let cause = format!("the clip `{name}` loses the channels that an extension defines");
        source.warn(Diagnostic::new(cause).hint("animate only transforms and morph weights"));
    }

    let times = times(&animation.samplers, accessors)?;
    let mut animated = HashSet::new();
    let channels = each("channels", &animation.channels, |channel| {
        let schema::Target { node: Some(index), path } = channel.target else { return Ok(vec![]) };
        let Some(node) = *get("nodes", nodes, index)? else { return Ok(vec![]) };
        let sampler = get("samplers", &animation.samplers, channel.sampler)?;
        let times = &times[&sampler.input.0];
        if times.is_empty() || !animated.insert((node, path)) {
            return Ok(vec![]);
        }
        // Instances have taken over their node's mesh, and so its weights.
        let instances = scene[node].children.get(source.document.nodes[index.0].children.len()..);
        let moved = match instances {
            Some(instances @ [_, ..]) if path == Property::Weights => instances,
            _ => &[node],
        };
        let track = Track { sampler, accessors, keys: times.len() };
        let targets = scene[moved[0]].mesh.map_or(0, |mesh| scene[mesh].morph_targets.len());
        let values = match path {
            Property::Translation => Keys::Translation(track.values(1)?.into()),
            Property::Rotation => Keys::Rotation(track.rotations()?),
            Property::Scale => Keys::Scale(track.values(1)?.into()),
            Property::Weights if targets > 0 => Keys::MorphWeights(track.values(targets)?.into()),
            Property::Weights | Property::Other => return Ok(vec![]),
        };
        // The writer goes over the keys again for each instance.
        let size = size_of::<Channel>() + times.len() * targets * size_of::<f32>();
        accessors.budget.spend(moved.len() - 1, size)?;
        let interpolation = track.interpolation();
        let channel =
            |&node| Channel { node, interpolation, times: times.clone(), values: values.clone() };
        Ok(moved.iter().map(channel).collect())
    })?;
    let channels = channels.into_iter().flatten().collect();
    Ok(Clip { name, channels, props: animation.extras.props() })
}

/// The times of a clip's keys, by accessor. A clip that starts before zero is moved to start there.
fn times(
    samplers: &[AnimationSampler],
    accessors: &Accessors,
) -> Result<HashMap<usize, Arc<[f32]>>> {
    let mut seen = HashSet::new();
    let mut lists = Vec::new();
    for sampler in samplers.iter().filter(|sampler| seen.insert(sampler.input.0)) {
        let times = accessors.read(sampler.input, |times| match times.vectors::<f32>()? {
            times if times.is_sorted() => Ok(times),
            _ => Err(invalid("its key times are out of order")),
        })?;
        lists.push((sampler.input.0, times));
    }

    let start = lists.iter().filter_map(|(_, times)| times.first().copied()).fold(0.0, f32::min);
    for (_, times) in &mut lists {
        // Two keys at one time make a jump, which the smallest possible gap keeps.
        let mut earliest = 0.0;
        for time in times.iter_mut() {
            *time = (*time - start).max(earliest);
            earliest = time.next_up();
        }
        if !earliest.is_finite() {
            return Err(invalid("its key times are too large"));
        }
    }
    Ok(lists.into_iter().map(|(accessor, times)| (accessor, times.into())).collect())
}

/// The output of one sampler.
struct Track<'a> {
    sampler: &'a AnimationSampler,
    accessors: &'a Accessors<'a>,
    keys: usize,
}

impl Track<'_> {
    /// As the file has it.
    fn stored_interpolation(&self) -> Interpolation {
        match self.sampler.interpolation {
            Some(schema::Interpolation::Step) => Interpolation::Step,
            Some(schema::Interpolation::Linear) | None => Interpolation::Linear,
            Some(schema::Interpolation::CubicSpline) => Interpolation::CubicSpline,
        }
    }

    /// A spline of one key is a constant.
    fn interpolation(&self) -> Interpolation {
        match self.stored_interpolation() {
            Interpolation::CubicSpline if self.keys == 1 => Interpolation::Step,
            other => other,
        }
    }

    /// The values for [`Self::interpolation`], where each is `run` elements.
    fn values<T: Pod>(&self, run: usize) -> Result<Vec<T>> {
        let stored = self.stored_interpolation();
        let expected = self.keys * stored.values_per_key() * run;
        let values = self.accessors.read(self.sampler.output, |values| match values.count() {
            count if count == expected => values.vectors(),
            count => Err(invalid(format!("it has {count} values, and its keys need {expected}"))),
        })?;
        Ok(if stored == self.interpolation() { values } else { values[run..2 * run].to_vec() })
    }

    fn rotations(&self) -> Result<Arc<[Quat]>> {
        let spline = self.interpolation() == Interpolation::CubicSpline;
        let convert = |(index, value): (usize, Vec4)| {
            let is_tangent = spline && index % 3 != 1;
            if is_tangent { Quat::from_vec4(value) } else { rotation(value) }
        };
        Ok(self.values(1)?.into_iter().enumerate().map(convert).collect())
    }
}
