//! Takes as clips. ufbx turns their layers, curves and Euler angles into linear keys.

use std::collections::HashMap;
use std::sync::Arc;

use ufbx::{BakedVec3, evaluate_baked_quat, evaluate_baked_vec3};

use super::super::limits::Budget;
use super::cycles::Cycles;
use super::{id_of, is_from_blender, load, morphs, props, values};
use crate::diagnostic::Result;
use crate::import::scene::graph::{Channel, Clip, Id, Interpolation, Keys, Node, Scene};

/// Takes that move nothing are left out.
pub(super) fn all(file: &ufbx::Scene, scene: &Scene, budget: &Budget) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    for take in &file.anim_stacks {
        let name = take.element.name.to_string();
        let channels = channels(file, take, scene, budget);
        let channels = channels.map_err(|error| error.context(format!("take `{name}`")))?;
        if !channels.is_empty() {
            clips.push(Clip { name, channels, props: props::of(&take.element.props) });
        }
    }
    if is_from_blender(file) {
        drop_object_names(&mut clips);
    }
    Ok(clips)
}

/// Blender names a take `Object|Action`, and the same clip in glTF `Action`.
fn drop_object_names(clips: &mut [Clip]) {
    let action = |clip: &Clip| clip.name.rsplit('|').next().unwrap_or_default().to_owned();
    let mut uses: HashMap<String, usize> = HashMap::new();
    clips.iter().for_each(|clip| *uses.entry(action(clip)).or_default() += 1);
    for clip in clips.iter_mut().filter(|clip| uses[&action(clip)] == 1) {
        clip.name = action(clip);
    }
}

fn channels(
    file: &ufbx::Scene,
    take: &ufbx::AnimStack,
    scene: &Scene,
    budget: &Budget,
) -> Result<Vec<Channel>> {
    if take.layers.iter().all(|layer| layer.anim_props.is_empty()) {
        return Ok(Vec::new());
    }
    let stated_rate = file.settings.frames_per_second;
    let frame_rate = if (20.0..=240.0).contains(&stated_rate) { stated_rate } else { 30.0 };
    let options = ufbx::BakeOpts {
        temp_allocator: load::allocator(budget),
        result_allocator: load::allocator(budget),
        // So that each frame that the animator saw is a key.
        resample_rate: frame_rate,
        max_keyframe_segments: 1024,
        key_reduction_enabled: true,
        key_reduction_rotation: true,
        ..Default::default()
    };
    let baked =
        ufbx::bake_anim(file, &take.anim, options).map_err(|error| load::explain(&error))?;
    budget.spend(baked.metadata.result_memory_used, 1)?;
    let span = match baked.playback_duration > 0.0 {
        true => Span { start: baked.playback_time_begin, end: baked.playback_time_end },
        false => Span { start: baked.key_time_min, end: baked.key_time_max },
    };

    let cycles = Cycles::of(take, span.start..span.end, frame_rate);

    let mut channels = Vec::new();
    for keys in &baked.nodes {
        let source = &file.nodes[keys.typed_id as usize];
        let Some(node) = id_of(source) else { continue };
        if let Some(frames) = cycles.frames_of(source, budget)? {
            let pose = |&time| values::transform(source.evaluate_transform(&take.anim, time));
            let poses: Vec<_> = frames.iter().map(pose).collect();
            let times: Arc<[f32]> = frames.iter().map(|&time| span.in_clip(time)).collect();
            let properties = [
                Keys::Translation(poses.iter().map(|pose| pose.translation).collect()),
                Keys::Rotation(poses.iter().map(|pose| pose.rotation).collect()),
                Keys::Scale(poses.iter().map(|pose| pose.scale).collect()),
            ];
            channels.extend(properties.map(|values| Channel {
                node,
                interpolation: Interpolation::Linear,
                times: times.clone(),
                values,
            }));
            continue;
        }
        let vectors = |keys: &[BakedVec3], property: fn(Arc<[_]>) -> Keys| {
            span.channel(node, keys.iter().map(|key| key.time), |times| {
                property(
                    times.iter().map(|&it| values::vec3(evaluate_baked_vec3(keys, it))).collect(),
                )
            })
        };
        let rotation = span.channel(node, keys.rotation_keys.iter().map(|key| key.time), |times| {
            let rotation = |&it| values::quat(evaluate_baked_quat(&keys.rotation_keys, it));
            Keys::Rotation(times.iter().map(rotation).collect())
        });
        channels.extend(vectors(&keys.translation_keys, Keys::Translation));
        channels.extend(rotation);
        channels.extend(vectors(&keys.scale_keys, Keys::Scale));
    }

    let cycling = cycles.sliders(budget)?;
    let sliders: Sliders = (baked.elements.iter())
        .filter_map(|element| {
            let prop = element.props.iter().find(|prop| prop.name == "DeformPercent")?;
            Some((element.element_id, &*prop.keys)).filter(|(_, keys)| !keys.is_empty())
        })
        .chain(cycling.iter().map(|(element, keys)| (*element, &**keys)))
        .collect();
    for mesh in file.meshes.iter().filter(|mesh| !mesh.blend_deformers.is_empty()) {
        let nodes = mesh.element.instances.iter().filter_map(|node| id_of(node));
        for node in nodes.filter(|&node| scene[node].mesh.is_some()) {
            channels.extend(morph_channel(node, mesh, &sliders, span, budget)?);
        }
    }
    Ok(channels)
}

/// The keys of blend channels in percent, by ufbx's number of the element.
type Sliders<'a> = HashMap<u32, &'a [BakedVec3]>;

fn morph_channel(
    node: Id<Node>,
    mesh: &ufbx::Mesh,
    sliders: &Sliders,
    span: Span,
    budget: &Budget,
) -> Result<Option<Channel>> {
    /// Takes, instances and sliders multiply, and cost time even where nothing moves.
    const SLIDER_COST: usize = 64;

    budget.spend(morphs::channels(mesh).count(), SLIDER_COST)?;
    let mut times = Vec::new();
    for channel in morphs::channels(mesh).filter(|channel| !channel.keyframes.is_empty()) {
        let Some(keys) = sliders.get(&channel.element.element_id) else { continue };
        budget.spend(keys.len(), channel.keyframes.len() * size_of::<f64>())?;
        times.extend(keys.iter().map(|key| key.time));
        // The weights change course wherever the slider passes a shape, or zero.
        let stops = channel.keyframes.iter().map(|key| key.target_weight * 100.0).chain([0.0]);
        for (stop, [a, b]) in stops.flat_map(|stop| keys.array_windows().map(move |it| (stop, it)))
        {
            let share = (stop - a.value.x) / (b.value.x - a.value.x);
            times
                .extend((share > 0.0 && share < 1.0).then_some(a.time + share * (b.time - a.time)));
        }
    }
    times.sort_by(f64::total_cmp);
    times.dedup();
    let targets: usize = morphs::channels(mesh).map(|channel| channel.keyframes.len()).sum();
    budget.spend(times.len(), targets * size_of::<f32>())?;

    let weights_at = |&time: &f64| {
        morphs::channels(mesh).flat_map(move |channel| {
            let keys = sliders.get(&channel.element.element_id);
            let value = keys.map_or(channel.weight, |it| evaluate_baked_vec3(it, time).x / 100.0);
            morphs::weights(channel, value)
        })
    };
    let values = |times: &[f64]| Keys::MorphWeights(times.iter().flat_map(weights_at).collect());
    Ok(span.channel(node, times.into_iter(), values))
}

/// The part of the file's timeline that a take plays, in seconds.
#[derive(Clone, Copy)]
struct Span {
    start: f64,
    end: f64,
}

impl Span {
    fn in_clip(self, time: f64) -> f32 {
        (time - self.start) as f32
    }

    /// A channel with a key at each end of the span and at each of the rising `times` within it, or
    /// `None` if there are no times.
    fn channel(
        self,
        node: Id<Node>,
        times: impl ExactSizeIterator<Item = f64>,
        values: impl FnOnce(&[f64]) -> Keys,
    ) -> Option<Channel> {
        if times.len() == 0 {
            return None;
        }
        let within = times.filter(|&time| time > self.start && time < self.end);
        let mut times: Vec<f64> =
            [self.start].into_iter().chain(within).chain([self.end]).collect();
        times.dedup_by(|later, earlier| self.in_clip(*later) <= self.in_clip(*earlier));
        Some(Channel {
            node,
            interpolation: Interpolation::Linear,
            values: values(&times),
            times: times.into_iter().map(|time| self.in_clip(time)).collect(),
        })
    }
}
