//! A model's nodes, and the skins that bind meshes to them.

use super::space::multiply;
use super::tables::{Row, Tables};
use super::{Camera, Light, Matrix, MeshRef, Parts, Props, Transform};
use crate::layout::{Span, model as layout};
use crate::views::parts::debug_by;

/// Checked, so that not even a forged product can keep a walk through the hierarchy from ending.
const ORDER: &str = "the build writes each node after its parent";

/// A place in a [`Model`](crate::Model)'s hierarchy.
#[derive(Clone, Copy)]
pub struct Node<'a>(pub(crate) Row<'a, layout::Node>);

debug_by!(Node: index, name);

impl<'a> Node<'a> {
    #[inline]
    pub(crate) fn at(tables: Tables<'a>, index: usize) -> Self {
        Self(tables.row(tables.header().nodes, index))
    }

    pub(super) fn listed(tables: Tables<'a>, indices: Span<u32>) -> impl Parts<Self> {
        tables.slice(indices).iter().map(move |&index| Self::at(tables, index as usize))
    }

    pub(crate) fn named(tables: Tables<'a>, name: &[u8]) -> Option<Self> {
        let sorted = tables.slice(tables.header().nodes_by_name);
        let node = |&index: &u32| Self::at(tables, index as usize);
        let first = sorted.partition_point(|index| node(index).name_bytes() < name);
        sorted.get(first).map(node).filter(|node| node.name_bytes() == name)
    }

    #[inline]
    pub(crate) fn name_bytes(self) -> &'a [u8] {
        self.0.record.name.bytes(self.0.tables.block)
    }

    /// Its position in [`Model::nodes`](crate::Model::nodes), and in a [`Pose`](crate::Pose).
    pub fn index(self) -> usize {
        self.0.index
    }

    /// The artist's name for it, which may be empty or repeated.
    pub fn name(self) -> &'a str {
        self.0.tables.text(self.0.record.name)
    }

    /// Its user-defined properties.
    pub fn props(self) -> Props<'a> {
        self.0.tables.props(self.0.record.props)
    }

    /// The node above it, unless it is a root.
    pub fn parent(self) -> Option<Self> {
        let parent = Self::at(self.0.tables, self.0.record.parent.get()?);
        assert!(parent.index() < self.index(), "{ORDER}");
        Some(parent)
    }

    /// The nodes directly below it.
    pub fn children(self) -> impl Parts<Self> {
        let children = Self::listed(self.0.tables, self.0.record.children);
        children.inspect(move |child| assert!(self.index() < child.index(), "{ORDER}"))
    }

    /// From its space to its parent's, at rest.
    pub fn local(self) -> Transform {
        self.0.record.local
    }

    /// From its space to the model's, at rest. Unlike a [`Transform`], this may shear.
    pub fn world(self) -> Matrix {
        self.0.record.world
    }

    /// The mesh that it places.
    pub fn mesh(self) -> Option<MeshRef<'a>> {
        let Row { tables, record, .. } = self.0;
        Some(MeshRef(tables.row(tables.header().meshes, record.mesh.get()?)))
    }

    /// The skin that deforms its mesh. The joints alone place such a mesh: [`Self::world`] does not.
    pub fn skin(self) -> Option<Skin<'a>> {
        let Row { tables, record, .. } = self.0;
        Some(Skin(tables.row(tables.header().skins, record.skin.get()?)))
    }

    /// The light that shines from it.
    pub fn light(self) -> Option<Light<'a>> {
        let Row { tables, record, .. } = self.0;
        Some(Light(tables.row(tables.header().lights, record.light.get()?)))
    }

    /// The camera that looks from it.
    pub fn camera(self) -> Option<Camera<'a>> {
        let Row { tables, record, .. } = self.0;
        Some(Camera(tables.row(tables.header().cameras, record.camera.get()?)))
    }

    /// The weight of each of its mesh's morph targets, at rest.
    pub fn morph_weights(self) -> &'a [f32] {
        let Row { tables, record, .. } = self.0;
        &tables.slice(tables.header().morph_weights)[record.weight_range()]
    }
}

/// The skeleton that deforms a mesh.
#[derive(Clone, Copy)]
pub struct Skin<'a>(pub(super) Row<'a, layout::Skin>);

debug_by!(Skin: index, name);

impl<'a> Skin<'a> {
    /// Its position in [`Model::skins`](crate::Model::skins).
    pub fn index(self) -> usize {
        self.0.index
    }

    /// The artist's name for it, which may be empty.
    pub fn name(self) -> &'a str {
        self.0.tables.text(self.0.record.name)
    }

    /// The nodes that [`Primitive::joints`](crate::Primitive::joints) count through.
    pub fn joints(self) -> impl Parts<Node<'a>> {
        Node::listed(self.0.tables, self.0.record.joints)
    }

    /// For each joint, from the mesh's space to the joint's, as they stood when they were bound.
    pub fn inverse_binds(self) -> &'a [Matrix] {
        self.0.tables.slice(self.0.record.inverse_binds)
    }

    /// For each joint, from the mesh's space to the model's: what a skinning shader blends.
    ///
    /// # Panics
    ///
    /// If `world` is shorter than [`Pose::world_matrices`](crate::Pose::world_matrices) makes it.
    pub fn joint_matrices(self, world: &[Matrix]) -> impl Parts<Matrix> {
        let joints = self.0.tables.slice(self.0.record.joints).iter().zip(self.inverse_binds());
        joints.map(|(&node, inverse_bind)| multiply(&world[node as usize], inverse_bind))
    }
}
