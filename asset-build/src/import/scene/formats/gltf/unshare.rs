//! Gives each parent its own copy of a node that several share. The specification forbids sharing,
//! but some tools write instances that way.

use std::collections::HashMap;

use super::super::limits::Budget;
use super::schema::{Channel, Document, Node, Target, Whole};
use crate::diagnostic::Result;

/// Afterwards no node has two parents. A copy is animated like its original.
pub(super) fn nodes(document: &mut Document, budget: &Budget) -> Result<()> {
    let nodes = &mut document.nodes;
    let mut has_parent = vec![false; nodes.len()];
    let mut originals = Vec::from_iter(0..nodes.len());
    let mut copies = HashMap::<_, Vec<_>>::new();

    // The list grows, and a copy shares its original's children until its own turn comes.
    let mut parent = 0;
    while parent < nodes.len() {
        for slot in 0..nodes[parent].children.len() {
            let Whole(child) = nodes[parent].children[slot];
            if has_parent.get_mut(child).is_some_and(|had| std::mem::replace(had, true)) {
                budget.spend(1, footprint(&nodes[child]))?;
                let copy = Whole(nodes.len());
                nodes.push(nodes[child].clone());
                nodes[parent].children[slot] = copy;
                has_parent.push(true);
                originals.push(originals[child]);
                copies.entry(originals[child]).or_default().push(copy);
            }
        }
        parent += 1;
    }

    for animation in &mut document.animations {
        for index in 0..animation.channels.len() {
            let Channel { sampler, target: Target { node, path } } = animation.channels[index];
            let Some(copies) = node.and_then(|node| copies.get(&node.0)) else { continue };
            budget.spend(copies.len(), size_of::<Channel>())?;
            let channel = |&copy| Channel { sampler, target: Target { node: Some(copy), path } };
            animation.channels.extend(copies.iter().map(channel));
        }
    }
    Ok(())
}

/// Generous, so that a cycle, which would be copied for ever, is refused soon.
fn footprint(node: &Node) -> usize {
    const BASE: usize = 4096;
    const PER_ITEM: usize = 64;
    let attributes = node.extensions.instancing.iter().flat_map(|it| it.attributes.keys());
    let text = node.name.text().len()
        + serde_json::Value::from(node.extras.props()).to_string().len()
        + attributes.map(|name| name.len() + 1).sum::<usize>();
    BASE + PER_ITEM * (text + node.children.len() + node.weights.len())
}
