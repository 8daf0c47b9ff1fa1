//! `manifest` and `out`, with their groups and entities.

use asset_runtime::Kind;
use rhai::Module;

use super::class::Class;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::Id;
use crate::import::scene::parts::manifest::{Content, Group};
use crate::import::scene::parts::prefab::Entity;
use crate::import::scene::parts::value::{EntityId, Options, Value};
use crate::script::scene::session::Session;
use crate::script::{Limits, script_path};
use crate::settings::Value as _;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct TheManifest;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Out;

pub(super) fn register(module: &mut Module) {
    register_manifest(module);
    register_group(module);
    register_entity(module);
}

fn register_manifest(module: &mut Module) {
    Class::<TheManifest>::new(module, "Manifest")
        .get("groups", |it, _| it.manifest.groups().collect())
        .get("model", |it, _| it.manifest.model().into())
        .method("mesh", &[2, 3], |it, _, [label, nodes, options]| {
            add(it, &label, |it| it.mesh(&nodes, Options::or_none(options)?))
        })
        .method("collider", &[2, 3], |it, _, [label, nodes, options]| {
            add(it, &label, |it| it.collider(&nodes, Options::or_none(options)?))
        })
        .method("prefab", &[1], |it, _, [label, ..]| {
            add(it, &label, |_| Ok(Content::Prefab(Default::default())))
        })
        .method("clip", &[2], |it, _, [label, clip, _]| add(it, &label, |it| it.clip(&clip)))
        .method("data", &[2], |it, _, [label, value, _]| add(it, &label, |it| it.data(value)))
        .method("get", &[1], |it, _, [label, ..]| Ok(it.manifest.get(label.text()?).into()))
        .method("contains", &[1], |it, _, [label, ..]| {
            Ok(it.manifest.get(label.text()?).is_some().into())
        })
        .method("free_label", &[1], |it, _, [name, ..]| {
            Ok(it.manifest.free_label(name.text()?).into())
        })
        .method("script", &[1, 2], |it, _, [path, options, _]| {
            it.check_in_time("add a script")?;
            let mut options = Options::or_none(options)?;
            let limits = read_limits(&mut options, it.limits)?;
            options.finish()?;
            let folder = it.caller.file.clone().unwrap_or_default().folder();
            it.queue(script_path(&folder, path.text()?)?, limits);
            Ok(Value::Unit)
        })
        .method("skip_default", &[0], |it, _, _| remove(it, it.manifest.model()))
        .finish();

    Class::<Out>::new(module, "Out")
        .method("data", &[2], |it, _, [label, value, _]| add(it, &label, |it| it.data(value)))
        .method("text", &[2], |it, _, [label, text, _]| {
            add(it, &label, |_| Ok(Content::File(Kind::Text, text.text()?.into())))
        })
        .method("bytes", &[2], |it, _, [label, bytes, _]| {
            add(it, &label, |_| {
                let bytes = bytes.list()?.iter().map(|byte| Ok(byte.count(0..=255)? as u8));
                Ok(Content::File(Kind::Bytes, bytes.collect::<Result<_>>()?))
            })
        })
        .finish();
}

fn register_group(module: &mut Module) {
    Class::<Id<Group>>::new(module, "Group")
        .shown_as(|it, id| it.manifest[id].label.clone())
        .get("label", |it, id| it.manifest[id].label.as_str().into())
        .get("kind", |it, id| it.manifest[id].content.kind().name().into())
        .get("nodes", |it, id| match &it.manifest[id].content {
            Content::Mesh(mesh) => mesh.nodes.nodes().iter().copied().collect(),
            Content::Collider(it) => {
                it.pieces.iter().flat_map(|it| it.nodes.nodes()).copied().collect()
            }
            _ => Value::Unit,
        })
        .field(
            "lods",
            |it, id| match &it.manifest[id].content {
                Content::Mesh(mesh) => mesh.detail.lods.iter().copied().collect(),
                _ => Value::Unit,
            },
            |it, id, lods| set(it, id, Value::map([("lods", lods)])),
        )
        .field(
            "shape",
            |it, id| match &it.manifest[id].content {
                Content::Collider(collider) => collider.shape().map(|shape| shape.spell()).into(),
                _ => Value::Unit,
            },
            |it, id, shape| set(it, id, Value::map([("shape", shape)])),
        )
        .field(
            "value",
            |it, id| match &it.manifest[id].content {
                Content::Data(value) => value.clone(),
                _ => Value::Unit,
            },
            |it, id, value| {
                it.manifest.check_kind(id, Kind::Data)?;
                it.manifest[id].content = it.data(value)?;
                Ok(())
            },
        )
        .get("clip", |it, id| match it.manifest[id].content {
            Content::Clip(clip) => clip.into(),
            _ => Value::Unit,
        })
        .get("entities", |it, id| match &it.manifest[id].content {
            Content::Prefab(prefab) => {
                Id::all(&prefab.entities).map(|entity| (id, entity)).collect()
            }
            _ => Value::Unit,
        })
        .method("set", &[1], |it, id, [options, ..]| set(it, id, options).map(|()| id.into()))
        .method("add", &[1, 2], |it, id, [nodes, options, _]| {
            it.manifest.check_kind(id, Kind::Collider)?;
            if let Content::Collider(collider) = &mut it.manifest[id].content {
                collider.add(&nodes, Options::or_none(options)?, &mut it.stage)?;
            }
            Ok(id.into())
        })
        .method("entity", &[1, 2], |it, id, [subject, options, _]| {
            it.add_entity(id, &subject, Options::or_none(options)?).map(Value::from)
        })
        .method("remove", &[0], |it, id, _| remove(it, id))
        .finish();
}

fn register_entity(module: &mut Module) {
    type Get = fn(&Entity) -> Value;
    let options: [(&str, Get); 5] = [
        ("name", |it| it.name.as_str().into()),
        ("transform", |it| it.transform.into()),
        ("mesh", |it| it.mesh.clone().into()),
        ("model", |it| it.model.clone().into()),
        ("collider", |it| it.collider.clone().into()),
    ];
    let mut class = Class::<EntityId>::new(module, "Entity")
        .shown_as(|it, id| it.manifest[id].name.clone())
        .get("node", |it, id| it.manifest[id].node.into())
        .get("parent", |it, id| it.manifest[id].parent.map(|parent| (id.0, parent)).into())
        .field("components", components, set_components)
        .method("component", &[1, 2], |it, id, [name, value, _]| {
            it.put_component(id, name.text()?, value).map(|()| id.into())
        })
        .method("entity", &[1, 2], |it, id, [subject, options, _]| {
            let options = Options::or_none(options)?.with("parent", id.into());
            it.add_entity(id.0, &subject, options).map(Value::from)
        });
    for (key, get) in options {
        class = class.field(
            key,
            move |it, id| get(&it.manifest[id]),
            move |it, id, value| it.edit_entity(id, Options::default().with(key, value)),
        );
    }
    class.finish();
}

/// Reads `time_limit` and `memory_limit`. What is absent stays as in `limits`.
pub(in crate::script::scene) fn read_limits(
    options: &mut Options,
    mut limits: Limits,
) -> Result<Limits> {
    for key in Limits::KEYS {
        options.take(key, |value| limits.set(key, value.float()?))?;
    }
    Ok(limits)
}

fn add(
    session: &mut Session,
    label: &Value,
    content: impl FnOnce(&mut Session) -> Result<Content>,
) -> Result<Value> {
    let label = label.text().map_err(|error| error.context("the label"))?;
    let content =
        content(session).map_err(|error| error.context(format_args!("group `{label}`")))?;
    session.add(label, content).map(Value::from)
}

fn remove(session: &mut Session, group: Id<Group>) -> Result<Value> {
    if group == session.manifest.model() {
        session.check_in_time("skip the default step")?;
    }
    session.manifest.remove(group);
    Ok(Value::Unit)
}

/// A script may catch the error, so a group changes only if all of the options are right.
fn set(session: &mut Session, group: Id<Group>, options: Value) -> Result<()> {
    let (Group { label, content }, stage) = (&mut session.manifest[group], &mut session.stage);
    let options = Options::new(options)?;
    *content = match content {
        Content::Mesh(mesh) => Content::Mesh(mesh.clone().with(options, stage)?),
        Content::Collider(collider) => Content::Collider(collider.clone().with(options, stage)?),
        _ => return Err(Diagnostic::new(format!("`{label}` is neither a mesh nor a collider"))),
    };
    Ok(())
}

fn components(session: &mut Session, id: EntityId) -> Value {
    let components = session.manifest[id].components.iter();
    Value::Map(components.map(|it| (it.name.clone(), it.value.clone())).collect())
}

/// Components that stay keep their order.
fn set_components(session: &mut Session, id: EntityId, value: Value) -> Result<()> {
    let Value::Map(values) = value else { return Err(value.expected("a map")) };
    let checked = values.iter().map(|(name, value)| session.component(id, name, value.clone()));
    let checked = checked.collect::<Result<Vec<_>>>()?;
    let entity = &mut session.manifest[id];
    entity.components.retain(|component| values.contains_key(&component.name));
    checked.into_iter().for_each(|component| entity.put(component));
    Ok(())
}
