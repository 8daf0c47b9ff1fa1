//! The scene graph that every format fills: plain data in metres, Y up and right-handed.
//!
//! Large arrays sit behind [`Arc`](std::sync::Arc), so a scene is cheap to clone.

mod clip;
mod id;
mod material;
mod mesh;
mod optics;
mod transform;

use glam::Mat4;

pub(crate) use clip::*;
pub(crate) use id::Id;
pub(crate) use material::*;
pub(crate) use mesh::*;
pub(crate) use optics::*;
pub(crate) use transform::Transform;

/// User-defined properties: glTF's `extras`, or FBX's user properties.
pub(crate) type Props = serde_json::Map<String, serde_json::Value>;

/// One source's content. Names may be empty or repeated.
///
/// As a reader returns it, every id is in range, every number is finite, the nodes form a forest,
/// and each part keeps the rules that its type states.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scene {
    pub name: String,
    pub props: Props,
    /// The nodes without a parent, in the source's order.
    pub roots: Vec<Id<Node>>,
    /// In no particular order: a child may come before its parent.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
    pub lights: Vec<Light>,
    pub cameras: Vec<Camera>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<Id<Node>>,
    pub children: Vec<Id<Node>>,
    /// From this node's space to its parent's.
    pub transform: Transform,
    pub props: Props,
    /// Several nodes may share a mesh.
    pub mesh: Option<Id<Mesh>>,
    /// Set only if all of the mesh's primitives have [`Geometry::influences`]. As in glTF, the
    /// joints alone place a skinned mesh, and this node's own transform does not.
    pub skin: Option<Id<Skin>>,
    pub light: Option<Id<Light>>,
    pub camera: Option<Id<Camera>>,
    /// A weight for each of the mesh's morph targets, or empty to use the mesh's own.
    pub morph_weights: Vec<f32>,
}

/// The skeleton that deforms a mesh.
#[derive(Debug, Clone, Default)]
pub(crate) struct Skin {
    pub name: String,
    /// Never empty. [`Influences::joints`] index this list.
    pub joints: Vec<Joint>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Joint {
    pub node: Id<Node>,
    /// From the mesh's space to the joint's, as they stood when they were bound.
    pub inverse_bind: Mat4,
}

impl Scene {
    /// Adds a node as the last child of its `parent`, or as the last root.
    pub fn add_node(&mut self, node: Node) -> Id<Node> {
        let parent = node.parent;
        let id = Id::push(&mut self.nodes, node);
        match parent {
            Some(parent) => self[parent].children.push(id),
            None => self.roots.push(id),
        }
        id
    }

    /// The nodes below the roots, depth first, each before its children.
    pub fn walk(&self) -> impl Iterator<Item = Id<Node>> + '_ {
        self.walk_from(&self.roots)
    }

    /// The nodes `tops` and all below them, depth first, each before its children.
    pub fn walk_from(&self, tops: &[Id<Node>]) -> impl Iterator<Item = Id<Node>> + use<'_> {
        let mut pending: Vec<_> = tops.iter().rev().copied().collect();
        std::iter::from_fn(move || {
            let id = pending.pop()?;
            pending.extend(self[id].children.iter().rev());
            Some(id)
        })
    }

    /// A node, its parent, and so on up to its root.
    pub fn ancestry(&self, node: Id<Node>) -> impl Iterator<Item = Id<Node>> + '_ {
        std::iter::successors(Some(node), |&id| self[id].parent)
    }

    /// From each node's space to the scene's, by [`Id::index`]. Unlike a [`Transform`], these may
    /// shear.
    pub fn worlds(&self) -> Vec<Mat4> {
        let mut worlds = vec![Mat4::IDENTITY; self.nodes.len()];
        for id in self.walk() {
            let above = self[id].parent.map_or(Mat4::IDENTITY, |parent| worlds[parent.index()]);
            worlds[id.index()] = above * self[id].transform.matrix();
        }
        worlds
    }
}

macro_rules! index_by_id {
    ($($list:ident: $type:ty),*) => {$(
        impl std::ops::Index<Id<$type>> for Scene {
            type Output = $type;

            fn index(&self, id: Id<$type>) -> &$type {
                &self.$list[id.index()]
            }
        }

        impl std::ops::IndexMut<Id<$type>> for Scene {
            fn index_mut(&mut self, id: Id<$type>) -> &mut $type {
                &mut self.$list[id.index()]
            }
        }
    )*};
}

index_by_id! {
    nodes: Node, meshes: Mesh, materials: Material, skins: Skin, clips: Clip, lights: Light,
    cameras: Camera
}
