//! What goes into a product: the nodes that are still in the scene, and only what they use.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Deref;

use super::textures;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Reference;
use crate::import::scene::graph::{
    Camera, Id, Light, Material, Mesh, Node, Primitive, Scene, Skin,
};

/// Each list is in the order of the product's table.
pub(super) struct Contents<'a> {
    pub scene: &'a Scene,
    pub nodes: &'a Numbering<Id<Node>>,
    pub meshes: Numbering<Id<Mesh>>,
    pub materials: Numbering<Id<Material>>,
    pub skins: Numbering<Id<Skin>>,
    pub lights: Numbering<Id<Light>>,
    pub cameras: Numbering<Id<Camera>>,
    pub references: Numbering<Reference>,
}

impl<'a> Contents<'a> {
    pub fn new(
        scene: &'a Scene,
        nodes: &'a Numbering<Id<Node>>,
        supplied: &[Vec<Primitive>],
    ) -> Result<Self> {
        let present = || nodes.iter().map(|&node| &scene[node]);
        let meshes: Numbering<_> = present().filter_map(|node| node.mesh).collect();
        let levels = meshes.iter().map(|&mesh| &scene[mesh].primitives).chain(supplied);
        let materials: Numbering<_> = levels.flatten().filter_map(|it| it.material).collect();
        let slots = materials.iter().flat_map(|&material| textures::slots(&scene[material]));
        let contents = Self {
            scene,
            nodes,
            references: slots.map(|slot| slot.reference()).collect(),
            meshes,
            materials,
            skins: present().filter_map(skin_of).collect(),
            lights: present().filter_map(|node| node.light).collect(),
            cameras: present().filter_map(|node| node.camera).collect(),
        };
        contents.check_joints()?;
        Ok(contents)
    }

    fn check_joints(&self) -> Result<()> {
        let mut joints = self.skins.iter().flat_map(|&skin| &self.scene[skin].joints);
        let Some(lost) = joints.find(|joint| self.nodes.find(&joint.node).is_none()) else {
            return Ok(());
        };
        let name = &self.scene[lost.node].name;
        Err(Diagnostic::new(format!("the joint `{name}` is not in the scene, but its mesh is"))
            .hint("keep the whole skeleton, or remove the mesh too"))
    }
}

/// A node that has lost its mesh has no use for a skin.
pub(super) fn skin_of(node: &Node) -> Option<Id<Skin>> {
    node.mesh.and(node.skin)
}

/// Distinct items, numbered in the order that they first came.
pub(super) struct Numbering<T> {
    items: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    pub fn add(&mut self, item: T) -> u32 {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }

    pub fn find(&self, item: &T) -> Option<u32> {
        self.numbers.get(item).copied()
    }

    /// The number of an item that was added.
    pub fn number(&self, item: T) -> u32 {
        self.numbers[&item]
    }
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: HashMap::new() }
    }
}

impl<T> Deref for Numbering<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: Clone + Eq + Hash> FromIterator<T> for Numbering<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut numbering = Self::default();
        for item in items {
            numbering.add(item);
        }
        numbering
    }
}
