//! Animation clips, within a model or on their own.

use std::collections::HashMap;

use asset_runtime::layout::{Span, Writer, clip as layout};
use bytemuck::{Pod, cast_slice};
use serde::Serialize;

use super::json::{Document, View};
use super::{Output, props, too_large};
use crate::diagnostic::Result;
use crate::import::scene::graph::{Channel, Clip, Id, Interpolation, Keys, Node, Props, Scene};
use crate::import::scene::model::contents::{Contents, Numbering};

/// The bytes of an animation product: tables alone, which start with the clip's.
pub(in super::super) fn lone_clip(
    scene: &Scene,
    nodes: &Numbering<Id<Node>>,
    clip: &Clip,
) -> Result<Vec<u8>> {
    let mut tables = Writer::default();
    let tracks = tracks(&mut tables, &mut Stored::new(), scene, nodes, clip);
    let header = record(&mut tables, scene, &earlier_namesakes(scene, nodes), clip, &tracks);
    tables.finish(&header).ok_or_else(too_large)
}

pub(super) fn all(out: &mut Output, contents: &Contents) -> Span<layout::Clip> {
    let Contents { scene, nodes, .. } = contents;
    let mut stored = Stored::new();
    let (keys, tracks) = out.tables.section(|tables| {
        let clips = scene.clips.iter().map(|clip| tracks(tables, &mut stored, scene, nodes, clip));
        clips.collect::<Vec<_>>()
    });
    let clips = || scene.clips.iter().zip(&tracks);

    if !keys.is_empty() {
        let view = out.json.view(keys, None);
        let mut describer = Describer { json: &mut out.json, view, accessors: HashMap::new() };
        for (clip, tracks) in clips().filter(|(_, tracks)| !tracks.is_empty()) {
            describer.clip(clip, tracks);
        }
    }
    let namesakes = earlier_namesakes(scene, nodes);
    let records: Vec<_> =
        clips().map(|(clip, it)| record(&mut out.tables, scene, &namesakes, clip, it)).collect();
    out.tables.push(&records)
}

/// For each node, how many before it have its name.
fn earlier_namesakes(scene: &Scene, nodes: &[Id<Node>]) -> Vec<u32> {
    let mut counts = HashMap::new();
    let names = nodes.iter().map(|&node| &scene[node].name);
    names.map(|name| *counts.entry(name).and_modify(|count| *count += 1).or_insert(0)).collect()
}

/// A channel whose keys have been written.
struct Track<'a> {
    channel: &'a Channel,
    node: u32,
    times: Span<f32>,
    values: Span<f32>,
}

/// Most channels share their times with others, and many their values.
type Stored<'a> = HashMap<&'a [u8], Span<f32>>;

/// Writes the keys of the channels that still have something to move.
fn tracks<'a, H: Pod>(
    tables: &mut Writer<H>,
    stored: &mut Stored<'a>,
    scene: &Scene,
    nodes: &Numbering<Id<Node>>,
    clip: &'a Clip,
) -> Vec<Track<'a>> {
    let mut store =
        |bytes: &'a [u8]| *stored.entry(bytes).or_insert_with(|| tables.push(bytes).cast());
    let tracks = clip.channels.iter().filter_map(|channel| {
        let node = nodes.find(&channel.node)?;
        let values = match &channel.values {
            Keys::Translation(values) | Keys::Scale(values) => cast_slice(values),
            Keys::Rotation(values) => cast_slice(values),
            Keys::MorphWeights(values) => scene[channel.node].mesh.map(|_| cast_slice(values))?,
        };
        Some(Track {
            channel,
            node,
            times: store(cast_slice(&channel.times)),
            values: store(values),
        })
    });
    tracks.collect()
}

fn record<H: Pod>(
    tables: &mut Writer<H>,
    scene: &Scene,
    earlier_namesakes: &[u32],
    clip: &Clip,
    tracks: &[Track],
) -> layout::Clip {
    let channels = tracks.iter().map(|&Track { channel, node, times, values }| layout::Channel {
        node,
        node_name: tables.text(&scene[channel.node].name),
        earlier_namesakes: earlier_namesakes[node as usize],
        property: match channel.values {
            Keys::Translation(_) => layout::Channel::TRANSLATION,
            Keys::Rotation(_) => layout::Channel::ROTATION,
            Keys::Scale(_) => layout::Channel::SCALE,
            Keys::MorphWeights(_) => layout::Channel::MORPH_WEIGHTS,
        },
        interpolation: match channel.interpolation {
            Interpolation::Step => layout::Channel::STEP,
            Interpolation::Linear => layout::Channel::LINEAR,
            Interpolation::CubicSpline => layout::Channel::CUBIC_SPLINE,
        },
        times,
        values,
    });
    let channels: Vec<_> = channels.collect();
    layout::Clip {
        name: tables.text(&clip.name),
        props: props(tables, &clip.props),
        duration: clip.duration(),
        channels: tables.push(&channels),
    }
}

struct Describer<'a> {
    json: &'a mut Document,
    /// Holds all keys.
    view: View,
    /// By the start of their keys, and by what those are for: glTF allows an accessor one use.
    accessors: HashMap<(usize, &'static str, Option<&'static str>), usize>,
}

impl Describer<'_> {
    fn clip(&mut self, clip: &Clip, tracks: &[Track]) {
        let (channels, samplers) =
            (tracks.iter().enumerate()).map(|(sampler, track)| self.track(track, sampler)).unzip();
        let (name, extras) = (clip.name.clone(), clip.props.clone());
        self.json.animations.push(Animation { name, channels, samplers, extras });
    }

    fn track(&mut self, track: &Track, sampler: usize) -> (AnimationChannel, Sampler) {
        let Track { channel, node, times, values } = *track;
        let (path, width) = match channel.values {
            Keys::Translation(_) => ("translation", 3),
            Keys::Rotation(_) => ("rotation", 4),
            Keys::Scale(_) => ("scale", 3),
            Keys::MorphWeights(_) => ("weights", 1),
        };
        let interpolation = match channel.interpolation {
            Interpolation::Step => Some("STEP"),
            Interpolation::Linear => None,
            Interpolation::CubicSpline => Some("CUBICSPLINE"),
        };
        let Self { json, view, accessors } = self;
        let input = *accessors.entry((times.range().start, "times", None)).or_insert_with(|| {
            let accessor = json.accessor(*view, times, 1);
            json.set_last_range(&channel.times[..1], &channel.times[times.len() - 1..]);
            accessor
        });
        let output = *(accessors.entry((values.range().start, path, interpolation)))
            .or_insert_with(|| json.accessor(*view, values, width));
        let target = Target { node, path };
        (AnimationChannel { sampler, target }, Sampler { input, output, interpolation })
    }
}

#[derive(Serialize)]
pub(super) struct Animation {
    name: String,
    channels: Vec<AnimationChannel>,
    samplers: Vec<Sampler>,
    #[serde(skip_serializing_if = "Props::is_empty")]
    extras: Props,
}

#[derive(Serialize)]
struct AnimationChannel {
    sampler: usize,
    target: Target,
}

#[derive(Serialize)]
struct Target {
    node: u32,
    path: &'static str,
}

#[derive(Serialize)]
struct Sampler {
    input: usize,
    output: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    interpolation: Option<&'static str>,
}
