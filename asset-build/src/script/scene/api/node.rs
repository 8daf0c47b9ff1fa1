//! Nodes.

use rhai::Module;

use super::class::Class;
use super::props::Owner;
use crate::import::scene::graph::{Id, Node};
use crate::import::scene::parts::selection::Placed;
use crate::import::scene::parts::stage::name_matches;
use crate::import::scene::parts::value::Value;
use crate::script::scene::session::Session;

pub(super) fn register(module: &mut Module) {
    Class::<Id<Node>>::new(module, "Node")
        .named(|scene, id| &mut scene[id].name, Owner::Node)
        .get("id", |_, id| id.index().into())
        .field(
            "parent",
            |it, id| it.stage.scene[id].parent.into(),
            |it, id, parent| it.edit()?.set_parent(id, parent.optional()?),
        )
        .get("children", |it, id| it.stage.children(Some(id)).iter().copied().collect())
        .get("descendants", |it, id| it.stage.subtree(id).into_iter().skip(1).collect())
        .field(
            "transform",
            |it, id| it.stage.scene[id].transform.into(),
            |it, id, value| {
                it.edit()?.set_transform(id, value.transform()?);
                Ok(())
            },
        )
        .field(
            "world",
            |it, id| it.stage.world_transform(id).into(),
            |it, id, value| it.edit()?.set_world(id, value.transform()?),
        )
        .field(
            "mesh",
            |it, id| it.stage.scene[id].mesh.into(),
            |it, id, mesh| {
                it.edit()?.set_mesh(id, mesh.optional()?);
                Ok(())
            },
        )
        .plain("light", |scene, id| &mut scene[id].light, Value::optional)
        .plain("camera", |scene, id| &mut scene[id].camera, Value::optional)
        .get("bounds", |it, id| bounds(it, &[id]))
        .get("skinned", |it, id| it.stage.scene[id].skin.is_some().into())
        .get("joints", |it, id| {
            let scene = &it.stage.scene;
            let joints = scene[id].skin.iter().flat_map(|&skin| &scene[skin].joints);
            joints.map(|joint| joint.node).collect()
        })
        .get("animated", |it, id| it.stage.is_animated(id).into())
        .get("removed", |it, id| it.stage.is_removed(id).into())
        .method("matches", &[1], |it, id, [pattern, ..]| {
            Ok(name_matches(pattern.text()?, &it.stage.scene[id].name).into())
        })
        .method("find", &[1], |it, id, [pattern, ..]| {
            let (pattern, below) = (pattern.text()?, it.stage.subtree(id).into_iter().skip(1));
            Ok(below.filter(|&node| name_matches(pattern, &it.stage.scene[node].name)).collect())
        })
        .method("relative_to", &[1], |it, id, [other, ..]| {
            Ok(it.stage.placement(id, other.optional()?)?.into())
        })
        .method("remove", &[0], |it, id, _| {
            it.edit()?.remove(id);
            Ok(Value::Unit)
        })
        .finish();
}

/// The box around the nodes' own meshes at rest, in the scene's space.
pub(super) fn bounds(session: &mut Session, nodes: &[Id<Node>]) -> Value {
    let stage = &mut session.stage;
    let placed: Vec<_> = nodes.iter().flat_map(|&node| Placed::new(node, None, stage)).collect();
    let primitives: Vec<_> = placed.iter().flat_map(|it| it.primitives(&stage.scene)).collect();
    Value::bounds(primitives.iter().flat_map(|posed| posed.positions()))
}
