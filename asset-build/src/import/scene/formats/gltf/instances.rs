//! `EXT_mesh_gpu_instancing`, as a child node for each instance.

use glam::{Quat, Vec3, Vec4};

use super::accessors::Accessors;
use super::nodes::rotation;
use super::schema::Attributes;
use crate::diagnostic::Result;
use crate::import::scene::graph::{Id, Node, Scene, Transform};

/// Moves a node's mesh to the instances, which follow its own children.
pub(super) fn add(
    accessors: &Accessors,
    attributes: &Attributes,
    id: Id<Node>,
    scene: &mut Scene,
) -> Result<()> {
    let translations: Vec<Vec3> = values(accessors, attributes, "TRANSLATION")?;
    let rotations: Vec<Vec4> = values(accessors, attributes, "ROTATION")?;
    let scales: Vec<Vec3> = values(accessors, attributes, "SCALE")?;
    let count = translations.len().max(rotations.len()).max(scales.len());
    if count == 0 {
        return Ok(());
    }

    let node = &mut scene[id];
    let template = Node {
        name: node.name.clone(),
        parent: Some(id),
        mesh: node.mesh.take(),
        skin: node.skin.take(),
        morph_weights: std::mem::take(&mut node.morph_weights),
        ..Node::default()
    };
    let weights = template.mesh.map_or(0, |mesh| scene[mesh].morph_targets.len());
    let size = size_of::<Node>() + template.name.len() + weights * size_of::<f32>();
    accessors.budget.spend(count, size)?;
    for index in 0..count {
        let transform = Transform {
            translation: translations.get(index).copied().unwrap_or(Vec3::ZERO),
            rotation: rotations.get(index).copied().map_or(Quat::IDENTITY, rotation),
            scale: scales.get(index).copied().unwrap_or(Vec3::ONE),
        };
        let name = format!("{}.{index}", template.name);
        scene.add_node(Node { name, transform, ..template.clone() });
    }
    Ok(())
}

fn values<T: bytemuck::Pod>(accessors: &Accessors, all: &Attributes, name: &str) -> Result<Vec<T>> {
    let Some(&accessor) = all.get(name) else { return Ok(Vec::new()) };
    accessors.read(accessor, |all| all.vectors()).map_err(|error| error.context(name))
}
