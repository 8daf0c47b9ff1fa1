//! Blend shapes as morph targets.
//!
//! An FBX channel is one slider, which may pass through several shapes on its way. Each shape
//! becomes a target, and the slider's value becomes a weight for each.

use glam::{Mat3, Quat, Vec3};

use super::super::limits::Budget;
use super::super::polygons::vector_area;
use super::values;
use crate::diagnostic::Result;
use crate::import::scene::graph::{Geometry, MorphDeltas, MorphTarget, Topology};

/// Geometry, and the mesh's position that each of its vertices stands at.
type Part = (Geometry, Vec<u32>);

/// In the order of their targets.
pub(super) fn channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

/// The weight of each of a channel's shapes, with its slider at `value`.
pub(super) fn weights(channel: &ufbx::BlendChannel, value: f64) -> Vec<f32> {
    // The slider's stops: one for each shape, and one at zero for none.
    let shapes =
        channel.keyframes.iter().enumerate().map(|(it, key)| (key.target_weight, Some(it)));
    let mut stops: Vec<(f64, Option<usize>)> = shapes.chain([(0.0, None)]).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut weights = vec![0.0; channel.keyframes.len()];
    let mut spans = stops.array_windows().filter(|[low, high]| low.0 < high.0);
    // Past either end, the last span goes on.
    let span = spans.clone().find(|[_, high]| value <= high.0).or_else(|| spans.next_back());
    if let Some(&[(low, below), (high, above)]) = span {
        let share = (value - low) / (high - low);
        for (shape, weight) in [(below, 1.0 - share), (above, share)] {
            shape.into_iter().for_each(|shape| weights[shape] = weight as f32);
        }
    }
    weights
}

/// Gives each part its deltas, and returns their targets.
pub(super) fn add(
    mesh: &ufbx::Mesh,
    placement: Mat3,
    parts: &mut [Part],
    budget: &Budget,
) -> Result<Vec<MorphTarget>> {
    let mut targets = Vec::new();
    let mut at_rest = None;
    let vertices: usize = parts.iter().map(|(_, places)| places.len()).sum();
    // Each shape also costs a pass over the triangles, of which a closed surface has two a vertex.
    let vertices = vertices.max(mesh.vertices.len()).max(mesh.num_triangles / 2);
    for channel in channels(mesh) {
        for (key, weight) in channel.keyframes.iter().zip(weights(channel, channel.weight)) {
            budget.spend(vertices, 2 * size_of::<Vec3>())?;
            let mut offsets = vec![Vec3::ZERO; mesh.vertices.len()];
            let at_rest = at_rest.get_or_insert_with(|| smooth_normals(parts, &offsets));
            let shape = &key.shape;
            for (entry, (&place, &offset)) in
                shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate()
            {
                let share = shape.offset_weights.get(entry).map_or(1.0, |&it| it as f32);
                if let Some(sum) = offsets.get_mut(place as usize) {
                    *sum += placement * values::vec3(offset) * share;
                }
            }
            let morphed = smooth_normals(parts, &offsets);
            for part in parts.iter_mut() {
                let deltas = deltas(part, &offsets, at_rest, &morphed);
                part.0.morph_deltas.push(deltas);
            }
            targets.push(MorphTarget { name: name(channel, key), weight });
        }
    }
    Ok(targets)
}

/// Few exporters write a shape's normals, so each normal turns as the surface around it does.
fn deltas(
    (geometry, places): &Part,
    offsets: &[Vec3],
    at_rest: &[Vec3],
    morphed: &[Vec3],
) -> MorphDeltas {
    let change = |(&normal, &place): (&Vec3, &u32)| {
        let (from, to) = (at_rest[place as usize], morphed[place as usize]);
        if from == to || from == Vec3::ZERO || to == Vec3::ZERO {
            return Vec3::ZERO;
        }
        Quat::from_rotation_arc(from, to) * normal - normal
    };
    MorphDeltas {
        positions: Some(places.iter().map(|&place| offsets[place as usize]).collect()),
        normals: geometry.normals.as_ref().map(|it| it.iter().zip(places).map(change).collect()),
        tangents: None,
    }
}

/// The mean normal at each of the mesh's positions, once `offsets` have moved them.
fn smooth_normals(parts: &[Part], offsets: &[Vec3]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; offsets.len()];
    for (geometry, places) in parts.iter().filter(|(it, _)| it.topology == Topology::Triangles) {
        for triangle in geometry.indices.as_chunks::<3>().0 {
            let triangle =
                triangle.map(|it| (geometry.positions[it as usize], places[it as usize] as usize));
            let area = vector_area(&triangle.map(|(position, place)| position + offsets[place]));
            triangle.iter().for_each(|&(_, place)| sums[place] += area);
        }
    }
    sums.into_iter().map(Vec3::normalize_or_zero).collect()
}

/// `smile` for the full shape, and `smile_50` for one halfway.
fn name(channel: &ufbx::BlendChannel, key: &ufbx::BlendKeyframe) -> String {
    // Maya writes `deformer.channel`.
    let name: &str = &channel.element.name;
    let name = match name.split_once('.') {
        Some((_, own)) if channel.keyframes.iter().any(|it| it.shape.element.name == own) => own,
        _ => name,
    };
    match channel.keyframes.last().is_some_and(|last| std::ptr::eq(last, key)) {
        true => name.to_owned(),
        false => format!("{name}_{:.0}", key.target_weight * 100.0),
    }
}
