//! The nodes that a mesh or a collider is made from.

use std::collections::HashSet;

use glam::Mat4;

use super::stage::Stage;
use super::value::{Item, Options, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::{Id, Node};

/// Some nodes, each named once. At least one had a mesh when they were chosen.
#[derive(Debug, Clone)]
pub(crate) struct Selection(Vec<Id<Node>>);

impl Selection {
    /// Reads a node, a pattern of names, or a list of those.
    pub fn read(value: &Value, descendants: bool, stage: &mut Stage) -> Result<Self> {
        let mut named = Vec::new();
        collect(value, stage, &mut named)?;
        let (mut nodes, mut seen) = (Vec::new(), HashSet::new());
        for node in named {
            if !seen.contains(&node) {
                let found = if descendants { stage.subtree(node) } else { vec![node] };
                nodes.extend(found.into_iter().filter(|&node| seen.insert(node)));
            }
        }
        let Some(&first) = nodes.first() else {
            return Err(Diagnostic::new("the list of nodes is empty")
                .hint("check the names; a pattern given in place of the list suggests one"));
        };
        if nodes.iter().all(|&node| stage.scene[node].mesh.is_none()) {
            let others = if nodes.len() > 1 { ", nor has any other of the nodes" } else { "" };
            let error =
                Diagnostic::new(format!("`{}` has no mesh{others}", stage.scene[first].name));
            return Err(error.hint("choose nodes with meshes, or set `descendants` to true"));
        }
        Ok(Self(nodes))
    }

    /// Like [`Self::read`], with the option `descendants`.
    pub fn with_options(value: &Value, options: &mut Options, stage: &mut Stage) -> Result<Self> {
        let descendants = options.take("descendants", |value| value.flag())?;
        Self::read(value, descendants.unwrap_or(false), stage)
    }

    pub fn nodes(&self) -> &[Id<Node>] {
        &self.0
    }

    pub fn first(&self) -> Id<Node> {
        self.0[0]
    }

    pub fn with_meshes(&self, stage: &Stage) -> impl Iterator<Item = Id<Node>> {
        self.0.iter().copied().filter(|&node| stage.scene[node].mesh.is_some())
    }

    /// Finds out where each mesh stands within `space`.
    pub fn place(&self, space: Option<Id<Node>>, stage: &mut Stage) -> Result<Vec<Placed>> {
        let nodes: Vec<_> = self.with_meshes(stage).collect();
        if nodes.is_empty() {
            return Err(Diagnostic::new("a script took away the mesh of each of its nodes")
                .hint("remove the nodes instead: a group keeps those"));
        }
        nodes.into_iter().map(|node| Placed::new(node, space, stage)).collect()
    }
}

fn collect(value: &Value, stage: &mut Stage, nodes: &mut Vec<Id<Node>>) -> Result<()> {
    match value {
        Value::Item(Item::Node(node)) => nodes.push(*node),
        Value::Text(pattern) => nodes.extend(stage.require(pattern)?),
        Value::List(items) => items.iter().try_for_each(|item| collect(item, stage, nodes))?,
        _ => return Err(value.expected("a node, a name, or a list of those")),
    }
    Ok(())
}

/// Reads the option `space`: a node, its name, or the word `scene`.
pub(super) fn read_space(value: &Value, stage: &mut Stage) -> Result<Option<Id<Node>>> {
    match value {
        Value::Item(Item::Node(node)) => Ok(Some(*node)),
        Value::Text(word) if word == "scene" => Ok(None),
        Value::Text(name) => Ok(Some(stage.require(name)?[0])),
        _ => Err(value.expected("a node, its name, or `scene`")),
    }
}

/// A node with a mesh, and its place in a group's space.
pub(crate) struct Placed {
    pub node: Id<Node>,
    pub matrix: Mat4,
    /// For a skinned mesh, the matrix of each joint at rest. These place it, and `matrix` does not.
    pub joints: Vec<Mat4>,
}

impl Placed {
    pub fn new(node: Id<Node>, space: Option<Id<Node>>, stage: &mut Stage) -> Result<Self> {
        let skin = stage.scene[node].skin.map(|skin| stage.scene[skin].joints.clone());
        let joints = skin.into_iter().flatten();
        let joints =
            joints.map(|joint| Ok(stage.relative(joint.node, space)? * joint.inverse_bind));
        Ok(Self {
            node,
            joints: joints.collect::<Result<_>>()?,
            matrix: stage.relative(node, space)?,
        })
    }
}
