//! Changes a scene's units and axes without leaving a scale or a quarter turn on its nodes.
//!
//! If `C` takes a node's old coordinates to its new ones, and `P` does so for its parent, then its
//! transform `L` becomes `P * L * C⁻¹` and its vertices `C * v`. So `C` cancels out of what is
//! drawn, and each node is free to have its own.

use std::sync::Arc;

use glam::{Mat3, Mat4, Quat, Vec3};

use crate::import::scene::Up;
use crate::import::scene::graph::{Channel, Id, Keys, Node, Projection, Scene, Transform};

/// A rotation that takes each axis to an axis, and so is exact and keeps scales free of shear.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Axes(Mat3);

impl Axes {
    pub const SAME: Self = Self(Mat3::IDENTITY);
    pub const FROM_Z_UP: Self = Self::new(Vec3::X, Vec3::NEG_Z, Vec3::Y);

    /// Takes where X, Y and Z go.
    pub const fn new(x: Vec3, y: Vec3, z: Vec3) -> Self {
        Self(Mat3::from_cols(x, y, z))
    }

    /// The direction that becomes +Y.
    #[cfg(feature = "fbx")]
    pub fn up(self) -> Vec3 {
        self.0.row(1)
    }
}

impl From<Up> for Axes {
    fn from(up: Up) -> Self {
        match up {
            Up::Y => Self::SAME,
            Up::Z => Self::FROM_Z_UP,
        }
    }
}

pub(super) struct Rebase {
    /// The change to the world's coordinates.
    pub world: Basis,
    /// The change to the coordinates of nodes and meshes.
    pub local: Basis,
    /// The change to the axes of a node with a camera, which must come to face -Z.
    pub camera: Axes,
    /// The same, for a light.
    pub light: Axes,
}

/// From old coordinates to new ones.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Basis {
    pub axes: Axes,
    pub scale: f32,
}

impl Rebase {
    /// Turns and scales the world and all in it alike.
    pub fn whole(axes: Axes, scale: f32) -> Self {
        let basis = Basis { axes, scale };
        Self { world: basis, local: basis, camera: Axes::SAME, light: Axes::SAME }
    }

    /// `own_axes` may choose the axes of a node that has no mesh, camera or light.
    pub fn apply(&self, scene: &mut Scene, own_axes: impl Fn(Id<Node>) -> Option<Axes>) {
        self.separate_attachments(scene);
        let basis_of = |id: Id<Node>| {
            let axes = self.attachment_axes(&scene[id]).next().or_else(|| own_axes(id));
            Basis { axes: axes.unwrap_or(self.local.axes), ..self.local }
        };
        let bases: Vec<Basis> = Id::all(&scene.nodes).map(basis_of).collect();
        let changes: Vec<Change> = (scene.nodes.iter().zip(&bases))
            .map(|(node, &own)| Change {
                parent: node.parent.map_or(self.world, |id| bases[id.index()]),
                own,
            })
            .collect();

        for (node, change) in scene.nodes.iter_mut().zip(&changes) {
            node.transform = change.transform(node.transform);
        }
        for channel in scene.clips.iter_mut().flat_map(|clip| &mut clip.channels) {
            changes[channel.node.index()].channel(channel);
        }
        let to_old_mesh = self.local.matrix().inverse();
        for joint in scene.skins.iter_mut().flat_map(|skin| &mut skin.joints) {
            let to_new_joint = bases[joint.node.index()].matrix();
            joint.inverse_bind = to_new_joint * joint.inverse_bind * to_old_mesh;
            joint.inverse_bind.w_axis.w = 1.0;
        }
        if self.local != (Basis { axes: Axes::SAME, scale: 1.0 }) {
            for primitive in scene.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
                Arc::make_mut(&mut primitive.geometry).rebase(self.local.axes.0, self.local.scale);
            }
        }
        scale_optics(scene, self.world.scale);
    }

    fn attachment_axes(&self, node: &Node) -> impl Iterator<Item = Axes> {
        let mesh = node.mesh.map(|_| self.local.axes);
        [mesh, node.camera.map(|_| self.camera), node.light.map(|_| self.light)]
            .into_iter()
            .flatten()
    }

    /// Moves a camera or light to a child, if it needs other axes than the rest of its node.
    fn separate_attachments(&self, scene: &mut Scene) {
        for id in Id::all(&scene.nodes) {
            let axes: Vec<Axes> = self.attachment_axes(&scene[id]).collect();
            if axes.iter().all(|&other| other == axes[0]) {
                continue;
            }
            let child = Node { name: scene[id].name.clone(), parent: Some(id), ..Node::default() };
            if let camera @ Some(_) = scene[id].camera.take() {
                scene.add_node(Node { camera, ..child.clone() });
            }
            if let light @ Some(_) = scene[id].light.take() {
                scene.add_node(Node { light, ..child });
            }
        }
    }
}

impl Basis {
    fn matrix(self) -> Mat4 {
        Mat4::from_mat3(self.axes.0 * self.scale)
    }
}

/// What happens to one node's transform. Each part is linear, so it serves spline tangents too.
struct Change {
    parent: Basis,
    own: Basis,
}

impl Change {
    fn translation(&self, translation: Vec3) -> Vec3 {
        self.parent.axes.0 * translation * self.parent.scale
    }

    fn rotation(&self, rotation: Quat) -> Quat {
        // In double precision, so that turns which cancel give exactly no rotation.
        let [parent, own] =
            [self.parent, self.own].map(|basis| glam::DQuat::from_mat3(&basis.axes.0.as_dmat3()));
        (parent * rotation.as_dquat() * own.conjugate()).as_quat()
    }

    fn scale(&self, scale: Vec3) -> Vec3 {
        self.own.axes.0.abs() * scale * (self.parent.scale / self.own.scale)
    }

    fn transform(&self, old: Transform) -> Transform {
        Transform {
            translation: self.translation(old.translation),
            rotation: self.rotation(old.rotation),
            scale: self.scale(old.scale),
        }
    }

    fn channel(&self, channel: &mut Channel) {
        match &mut channel.values {
            Keys::Translation(keys) => *keys = keys.iter().map(|&k| self.translation(k)).collect(),
            Keys::Rotation(keys) => *keys = keys.iter().map(|&k| self.rotation(k)).collect(),
            Keys::Scale(keys) => *keys = keys.iter().map(|&k| self.scale(k)).collect(),
            Keys::MorphWeights(_) => {}
        }
    }
}

/// The distances of cameras and lights are the world's, whatever their nodes' scales.
fn scale_optics(scene: &mut Scene, scale: f32) {
    let apply = |distance: &mut f32| *distance = (*distance * scale).min(f32::MAX);
    scene.lights.iter_mut().filter_map(|light| light.range.as_mut()).for_each(apply);
    for camera in &mut scene.cameras {
        match &mut camera.projection {
            Projection::Perspective { near, far, .. } => {
                far.iter_mut().chain([near]).for_each(apply)
            }
            Projection::Orthographic { half_width, half_height, near, far } => {
                [half_width, half_height, near, far].into_iter().for_each(apply);
            }
        }
    }
}
