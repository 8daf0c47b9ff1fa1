//! `scene`, and its clips.

use std::collections::BTreeSet;

use rhai::Module;

use super::class::Class;
use super::node::bounds;
use super::props::Owner;
use crate::import::scene::graph::{Clip, Id, Material, Node};
use crate::import::scene::parts::value::Value;
use crate::script::scene::session::Session;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct TheScene;

pub(super) fn register(module: &mut Module) {
    Class::<TheScene>::new(module, "Scene")
        .named(|scene, _| &mut scene.name, |_| Owner::Scene)
        .get("path", |it, _| it.source.as_str().into())
        .get("nodes", |it, _| it.stage.settle().walk().collect())
        .get("roots", |it, _| it.stage.children(None).iter().copied().collect())
        .get("meshes", |it, _| attached(it, |node| node.mesh))
        .get("lights", |it, _| attached(it, |node| node.light))
        .get("cameras", |it, _| attached(it, |node| node.camera))
        .get("materials", |it, _| Id::all(&it.stage.scene.materials).collect())
        .get("clips", |it, _| it.stage.clips().collect())
        .get("bounds", |it, _| {
            let nodes: Vec<_> = it.stage.settle().walk().collect();
            bounds(it, &nodes)
        })
        .method("find", &[1], |it, _, [pattern, ..]| {
            Ok(it.stage.find(pattern.text()?).into_iter().collect())
        })
        .method("node", &[1], |it, _, [pattern, ..]| {
            Ok(it.stage.require(pattern.text()?)?[0].into())
        })
        .method("add_node", &[1], |it, _, [name, ..]| Ok(it.edit()?.add_node(name.text()?).into()))
        .method("add_material", &[1], |it, _, [name, ..]| {
            let material =
                Material { name: name.text()?.into(), metallic: 0.0, ..Material::default() };
            Ok(Id::push(&mut it.edit()?.scene.materials, material).into())
        })
        .finish();

    Class::<Id<Clip>>::new(module, "Clip")
        .named(|scene, id| &mut scene[id].name, Owner::Clip)
        .get("duration", |it, id| it.stage.scene[id].duration().into())
        .get("nodes", |it, id| {
            let nodes = it.stage.scene[id].channels.iter().map(|channel| channel.node);
            BTreeSet::from_iter(nodes).into_iter().collect()
        })
        .method("remove", &[0], |it, id, _| {
            it.edit()?.remove_clip(id);
            Ok(Value::Unit)
        })
        .finish();
}

/// What the nodes that are still in the scene hold, each once.
fn attached<T>(session: &mut Session, part: fn(&Node) -> Option<Id<T>>) -> Value
where
    Value: From<Id<T>>,
{
    let scene = session.stage.settle();
    BTreeSet::from_iter(scene.walk().filter_map(|node| part(&scene[node]))).into_iter().collect()
}
