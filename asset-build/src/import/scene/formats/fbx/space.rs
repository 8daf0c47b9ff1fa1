//! From a file's units and axes to metres and Y up, with nothing left over on the nodes.

use glam::{Mat3, Vec3};

use super::super::rebase::{Axes, Basis, Rebase};
use super::{is_from_blender, values};
use crate::import::scene::Up;
use crate::import::scene::graph::{Id, Node, Scene};

/// An FBX camera faces +X.
const CAMERA: Axes = Axes::new(Vec3::NEG_Z, Vec3::Y, Vec3::X);
/// An FBX light faces -Y.
const LIGHT: Axes = Axes::new(Vec3::X, Vec3::Z, Vec3::NEG_Y);

/// Blender leaves its meshes in metres with Z up, whatever the file states, and puts the difference
/// on the top nodes: the well-known scale of 100 and quarter turn.
const BLENDER: Basis = Basis { axes: Axes::FROM_Z_UP, scale: 1.0 };

/// Bones keep the axes that their author gave them, as they do in glTF.
pub(super) fn convert(
    file: &ufbx::Scene,
    up: Option<Up>,
    scene: &mut Scene,
    is_bone: impl Fn(Id<Node>) -> bool,
) {
    let turn = Mat3::from_quat(values::quat(file.root_node.local_transform.rotation));
    let axes = Axes::new(turn.x_axis.round(), turn.y_axis.round(), turn.z_axis.round());
    let stated = Basis { axes, scale: unit(file) };

    // "Apply Transform" makes Blender convert its meshes too, and leaves no mark in the file. It
    // never applies to rigs, cameras or lights. Either guess draws the same.
    let tops = scene.roots.iter().map(|&id| &scene[id]).filter(|node| {
        let is_rig = node.children.iter().any(|&child| is_bone(child));
        !is_rig && node.camera.is_none() && node.light.is_none()
    });
    let leftover = |local| tops.clone().map(|node| leftover(node, stated, local)).sum::<f32>();
    let is_unconverted = is_from_blender(file) && leftover(BLENDER) <= leftover(stated) + 1e-3;

    let world = Basis { axes: up.map_or(stated.axes, Axes::from), ..stated };
    let local = if is_unconverted { BLENDER } else { world };
    let rebase = Rebase { world, local, camera: CAMERA, light: LIGHT };
    rebase.apply(scene, |id| is_bone(id).then_some(Axes::SAME));
}

/// The metres in one of the file's units.
pub(super) fn unit(file: &ufbx::Scene) -> f32 {
    const CENTIMETRE: f32 = 0.01;
    if file.metadata.exporter == ufbx::Exporter::BlenderAscii {
        // It states centimetres whatever the scene holds.
        return 1.0;
    }
    let unit = file.settings.unit_meters as f32;
    if unit.is_normal() && unit > 0.0 { unit } else { CENTIMETRE }
}

/// How far a top node would be from upright and life-size, if its content were in `local`. A
/// quarter turn counts as much as a factor of ten.
fn leftover(node: &Node, world: Basis, local: Basis) -> f32 {
    let tilt = 1.0 - (node.transform.rotation * local.axes.up()).dot(world.axes.up());
    let size = node.transform.scale.abs().max_element() * world.scale / local.scale;
    tilt + size.max(f32::MIN_POSITIVE).log10().abs()
}
