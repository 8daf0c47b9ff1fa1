//! The default scene's nodes, with their skins and instances.

use glam::{Mat4, Quat, Vec3, Vec4};

use super::accessors::Accessors;
use super::hierarchy::{Hierarchy, Presence};
use super::schema::{self, Real, Whole, reals};
use super::{Source, at, get, instances, invalid};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::{Camera, Id, Joint, Mesh, Node, Scene, Skin, Transform};

/// Adds the nodes to a scene that has all that they can hold. One that is left out has no id.
pub(super) fn read(
    source: Source,
    accessors: &Accessors,
    meshes: &[Option<Id<Mesh>>],
    cameras: &[Option<Id<Camera>>],
    scene: &mut Scene,
) -> Result<Vec<Option<Id<Node>>>> {
    let document = source.document;
    let chosen = default_scene(source)?;
    scene.props = document.extras.props();
    if let Some(chosen) = chosen {
        scene.name = chosen.name.text();
        scene.props.extend(chosen.extras.props());
    }
    if document.nodes.is_empty() {
        // A library of meshes would otherwise come out empty.
        for mesh in Id::all(&scene.meshes) {
            let name = scene[mesh].name.clone();
            scene.add_node(Node { name, mesh: Some(mesh), ..Node::default() });
        }
        return Ok(Vec::new());
    }

    let Hierarchy { parents, presence, roots } = Hierarchy::new(document, chosen)?;
    let add = |&presence| {
        (presence != Presence::Absent).then(|| Id::push(&mut scene.nodes, Node::default()))
    };
    let ids: Vec<_> = presence.iter().map(add).collect();
    scene.roots = roots.iter().filter_map(|&root| ids[root]).collect();

    let mut contents = Contents {
        document,
        accessors,
        nodes: &ids,
        meshes,
        cameras,
        skins: vec![None; document.skins.len()],
        joints_needed: scene.meshes.iter().map(joints_needed).collect(),
    };
    for (index, node) in document.nodes.iter().enumerate() {
        let Some(id) = ids[index] else { continue };
        scene[id] = Node {
            name: node.name.text(),
            parent: parents[index].and_then(|parent| ids[parent]),
            children: node.children.iter().filter_map(|child| ids[child.0]).collect(),
            transform: transform(node).map_err(at("nodes", index))?,
            props: node.extras.props(),
            ..Node::default()
        };
        if presence[index] == Presence::Shown {
            contents.attach(node, id, scene).map_err(at("nodes", index))?;
        }
    }
    Ok(ids)
}

fn default_scene(source: Source<'_>) -> Result<Option<&schema::Scene>> {
    let scenes = &source.document.scenes;
    if scenes.is_empty() {
        return Ok(None);
    }
    let Whole(index) = source.document.scene.unwrap_or_default();
    let scene = get("scenes", scenes, Whole(index))?;
    if scenes.iter().any(|other| !other.nodes.is_empty() && other.nodes != scene.nodes) {
        let cause = format!("of its {} scenes, only scenes[{index}] is read", scenes.len());
        source.warn(Diagnostic::new(cause).hint("export each scene to a file of its own"));
    }
    Ok(Some(scene))
}

fn transform(node: &schema::Node) -> Result<Transform> {
    let transform = match node.matrix.map(|matrix| Mat4::from_cols_array(&matrix.map(|n| n.0))) {
        Some(matrix) if matrix != Mat4::IDENTITY => Transform::from_matrix(matrix),
        _ => Transform {
            translation: reals(node.translation, Vec3::ZERO),
            rotation: rotation(reals(node.rotation, Vec4::W)),
            scale: reals(node.scale, Vec3::ONE),
        },
    };
    if !transform.scale.is_finite() || !transform.rotation.is_finite() {
        return Err(invalid("its matrix is too large"));
    }
    Ok(transform)
}

/// A unit quaternion from one that may be rounded, or even zero.
pub(super) fn rotation(quaternion: Vec4) -> Quat {
    Quat::from_vec4(quaternion.normalize_or(Vec4::W))
}

/// How many joints a mesh's skin must have, or `None` if some of it has no weights.
fn joints_needed(mesh: &Mesh) -> Option<usize> {
    mesh.primitives.iter().try_fold(0, |needed, primitive| {
        let joints = primitive.geometry.influences.as_ref()?.iter().flat_map(|each| each.joints);
        Some(needed.max(usize::from(joints.max()?) + 1))
    })
}

/// What nodes refer to, by its index in the file.
struct Contents<'a> {
    document: &'a schema::Document,
    accessors: &'a Accessors<'a>,
    nodes: &'a [Option<Id<Node>>],
    meshes: &'a [Option<Id<Mesh>>],
    cameras: &'a [Option<Id<Camera>>],
    /// Each is read when a node first needs it.
    skins: Vec<Option<Id<Skin>>>,
    /// By a mesh's id.
    joints_needed: Vec<Option<usize>>,
}

impl Contents<'_> {
    fn attach(&mut self, node: &schema::Node, id: Id<Node>, scene: &mut Scene) -> Result<()> {
        if let Some(camera) = node.camera {
            scene[id].camera = *get("cameras", self.cameras, camera)?;
        }
        if let Some(punctual) = &node.extensions.punctual {
            get("lights", &scene.lights, punctual.light)?;
            scene[id].light = Some(Id::new(punctual.light.0));
        }
        let Some(index) = node.mesh else { return Ok(()) };
        let Some(mesh) = *get("meshes", self.meshes, index)? else { return Ok(()) };

        scene[id].mesh = Some(mesh);
        // In the product, each node has its own weights.
        self.accessors.budget.spend(scene[mesh].morph_targets.len(), size_of::<f32>())?;
        if node.weights.len() == scene[mesh].morph_targets.len() {
            scene[id].morph_weights = node.weights.iter().map(|&Real(weight)| weight).collect();
        }
        if let (Some(index), Some(needed)) = (node.skin, self.joints_needed[mesh.index()]) {
            let skin = self.skin(index.0, scene).map_err(at("skins", index.0))?;
            let joints = scene[skin].joints.len();
            if joints < needed {
                let cause = format!("its mesh needs {needed} joints, and its skin has {joints}");
                return Err(invalid(cause));
            }
            scene[id].skin = Some(skin);
        }
        match &node.extensions.instancing {
            Some(it) => instances::add(self.accessors, &it.attributes, id, scene),
            None => Ok(()),
        }
    }

    /// [`Hierarchy`] has checked `index`, and has kept every joint.
    fn skin(&mut self, index: usize, scene: &mut Scene) -> Result<Id<Skin>> {
        if let Some(id) = self.skins[index] {
            return Ok(id);
        }
        let skin = &self.document.skins[index];
        let count = skin.joints.len();
        let matrices: Vec<Mat4> = match skin.inverse_bind_matrices {
            Some(accessor) => self.accessors.read(accessor, |all| all.vectors())?,
            None => vec![Mat4::IDENTITY; count],
        };
        if matrices.len() < count {
            return Err(invalid(format!("it has {} matrices for {count} joints", matrices.len())));
        }
        let nodes = skin.joints.iter().filter_map(|joint| self.nodes[joint.0]);
        let joints = nodes.zip(matrices).map(|(node, inverse_bind)| Joint { node, inverse_bind });
        let id =
            Id::push(&mut scene.skins, Skin { name: skin.name.text(), joints: joints.collect() });
        Ok(*self.skins[index].insert(id))
    }
}
