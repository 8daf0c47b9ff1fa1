//! The state of one instance of a model.

use super::Channel;
use crate::views::model::space::{lerp, multiply};
use crate::{Matrix, Model, Node, Transform};

/// Where each of a [`Model`]'s nodes stands, and how its meshes are morphed.
///
/// Make one with [`Model::pose`] for each instance, and keep it from frame to frame. Its slices go
/// by [`Node::index`].
#[derive(Debug, Clone)]
pub struct Pose {
    model: Model,
    locals: Vec<Transform>,
    morph_weights: Vec<f32>,
    world: Vec<Matrix>,
}

impl Pose {
    pub(crate) fn new(model: Model) -> Self {
        let mut pose = Self { model, locals: vec![], morph_weights: vec![], world: vec![] };
        pose.reset();
        pose
    }

    /// The model that it poses.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Goes back to the pose at rest.
    pub fn reset(&mut self) {
        let tables = self.model.tables();
        self.locals.clear();
        self.locals.extend(self.model.nodes().map(Node::local));
        tables.slice(tables.header().morph_weights).clone_into(&mut self.morph_weights);
    }

    /// From each node's space to its parent's.
    pub fn locals(&self) -> &[Transform] {
        &self.locals
    }

    /// Lets the game move nodes itself, as to aim a head.
    pub fn locals_mut(&mut self) -> &mut [Transform] {
        &mut self.locals
    }

    /// The weight of each morph target of the mesh at `node`, which must be a node of this model.
    pub fn morph_weights(&self, node: Node<'_>) -> &[f32] {
        &self.morph_weights[node.0.record.weight_range()]
    }

    /// Lets the game morph a mesh itself.
    pub fn morph_weights_mut(&mut self, node: Node<'_>) -> &mut [f32] {
        &mut self.morph_weights[node.0.record.weight_range()]
    }

    /// Moves `share` of the way to another pose of the same model, as to fade between two clips.
    pub fn blend(&mut self, other: &Self, share: f32) {
        for (local, other) in self.locals.iter_mut().zip(&other.locals) {
            *local = local.lerp(other, share);
        }
        for (weight, &other) in self.morph_weights.iter_mut().zip(&other.morph_weights) {
            *weight = lerp(*weight, other, share);
        }
    }

    /// Works out the matrix from each node's space to the model's, in a buffer that the pose keeps.
    pub fn world_matrices(&mut self) -> &[Matrix] {
        self.world.clear();
        for (node, local) in self.model.nodes().zip(&self.locals) {
            self.world.push(match node.0.record.parent.get() {
                Some(parent) => multiply(&self.world[parent], &local.matrix()),
                None => local.matrix(),
            });
        }
        &self.world
    }

    /// What `channel` may change.
    pub(super) fn target(&mut self, channel: Channel<'_>) -> Option<(&mut Transform, &mut [f32])> {
        let node = channel.node(&self.model)?.0;
        Some((&mut self.locals[node.index], &mut self.morph_weights[node.record.weight_range()]))
    }
}
