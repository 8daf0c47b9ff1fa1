//! Checks that the nodes form a forest, and chooses those that belong to the scene.

use std::collections::HashSet;

use super::super::limits::{MAX_DEPTH, too_deep};
use super::schema::{self, Document, Whole};
use super::{at, get, invalid};
use crate::diagnostic::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    Absent,
    /// Outside the scene, but it places something within: a joint, or an ancestor.
    TransformOnly,
    Shown,
}

pub(super) struct Hierarchy {
    pub parents: Vec<Option<usize>>,
    pub presence: Vec<Presence>,
    /// The nodes that are present and have no parent.
    pub roots: Vec<usize>,
}

impl Hierarchy {
    /// No node may have two parents. With no `scene`, all nodes are shown.
    pub fn new(document: &Document, scene: Option<&schema::Scene>) -> Result<Self> {
        let nodes = &document.nodes;
        let parents = parents(nodes)?;
        let all_roots: Vec<_> =
            (0..nodes.len()).filter(|&node| parents[node].is_none()).map(Whole).collect();
        check_depths(nodes, &all_roots)?;

        let presence = vec![Presence::Absent; nodes.len()];
        let mut hierarchy = Self { parents, presence, roots: Vec::new() };
        let mut skin_is_used = vec![false; document.skins.len()];
        let mut pending: Vec<_> =
            scene.map_or(&all_roots, |scene| &scene.nodes).iter().rev().copied().collect();
        while let Some(index) = pending.pop() {
            let node = get("nodes", nodes, index)?;
            if hierarchy.presence[index.0] != Presence::Shown {
                hierarchy.include(index.0);
                hierarchy.presence[index.0] = Presence::Shown;
                pending.extend(&node.children);
                if let Some(skin) = node.skin {
                    get("skins", &document.skins, skin).map_err(at("nodes", index.0))?;
                    skin_is_used[skin.0] = true;
                }
            }
        }
        for (index, skin) in document.skins.iter().enumerate().filter(|(i, _)| skin_is_used[*i]) {
            let mut listed = HashSet::new();
            for &joint in &skin.joints {
                get("nodes", nodes, joint).map_err(at("skins", index))?;
                if !listed.insert(joint.0) {
                    return Err(invalid(format!("skins[{index}] lists nodes[{}] twice", joint.0)));
                }
                hierarchy.include(joint.0);
            }
        }
        Ok(hierarchy)
    }

    /// Makes a node and its ancestors present.
    fn include(&mut self, mut node: usize) {
        while self.presence[node] == Presence::Absent {
            self.presence[node] = Presence::TransformOnly;
            match self.parents[node] {
                Some(parent) => node = parent,
                None => self.roots.push(node),
            }
        }
    }
}

fn parents(nodes: &[schema::Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            get("nodes", nodes, child).map_err(at("nodes", parent))?;
            parents[child.0] = Some(parent);
        }
    }
    Ok(parents)
}

/// As each node has at most one parent, one that no root reaches is in or below a cycle.
fn check_depths(nodes: &[schema::Node], roots: &[Whole]) -> Result<()> {
    let mut reached = vec![false; nodes.len()];
    let mut level = roots.to_vec();
    for _ in 0..MAX_DEPTH {
        if level.is_empty() {
            break;
        }
        level.iter().for_each(|node| reached[node.0] = true);
        level = level.iter().flat_map(|node| &nodes[node.0].children).copied().collect();
    }
    if !level.is_empty() {
        return Err(too_deep());
    }
    match reached.iter().position(|reached| !reached) {
        Some(node) => Err(invalid(format!("the parents of nodes[{node}] form a cycle"))),
        None => Ok(()),
    }
}
