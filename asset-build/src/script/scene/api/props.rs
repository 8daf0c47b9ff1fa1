//! `props`: user-defined properties, which read and write like a map.

use rhai::{Dynamic, FuncRegistration, Module};

use super::Handle;
use super::class::{Class, pure};
use super::convert::from_script;
use crate::diagnostic::Result;
use crate::import::scene::graph::{Camera, Clip, Id, Light, Material, Mesh, Node, Props, Scene};
use crate::import::scene::parts::value::Value;
use crate::script::ScriptResult;
use crate::script::json::from_json;
use crate::script::scene::session::Session;

/// Whose properties are meant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Scene,
    Node(Id<Node>),
    Mesh(Id<Mesh>),
    Material(Id<Material>),
    Light(Id<Light>),
    Camera(Id<Camera>),
    Clip(Id<Clip>),
}

impl Owner {
    fn within(self, scene: &mut Scene) -> &mut Props {
        match self {
            Self::Scene => &mut scene.props,
            Self::Node(id) => &mut scene[id].props,
            Self::Mesh(id) => &mut scene[id].props,
            Self::Material(id) => &mut scene[id].props,
            Self::Light(id) => &mut scene[id].props,
            Self::Camera(id) => &mut scene[id].props,
            Self::Clip(id) => &mut scene[id].props,
        }
    }
}

pub(super) fn register(module: &mut Module) {
    Class::<Owner>::new(module, "Props")
        .shown_as(|it, id| serde_json::Value::Object(read(it, id).clone()).to_string())
        // Rhai gives every value a `tag` of its own, which would hide the artist's.
        .field(
            "tag",
            |it, id| read(it, id).get("tag").into(),
            |it, id, tag| set(it, id, "tag", tag),
        )
        .method("keys", &[0], |it, id, _| Ok(read(it, id).keys().cloned().collect()))
        .method("values", &[0], |it, id, _| Ok(read(it, id).values().collect()))
        .method("len", &[0], |it, id, _| Ok(read(it, id).len().into()))
        .method("is_empty", &[0], |it, id, _| Ok(read(it, id).is_empty().into()))
        .method("to_map", &[0], |it, id, _| Ok(get_all(it, id)))
        .method("get", &[1], |it, id, [key, ..]| Ok(read(it, id).get(key.text()?).into()))
        .method("set", &[2], |it, id, [key, value, _]| {
            set(it, id, key.text()?, value).map(Value::from)
        })
        .method("remove", &[1], |it, id, [key, ..]| {
            Ok(id.within(&mut it.edit()?.scene).remove(key.text()?).as_ref().into())
        })
        .method("clear", &[0], |it, id, _| set_all(it, id, Value::map([])).map(Value::from))
        .finish();

    // Scripts ask these two of every node, so they skip the conversions.
    let get = |it: &mut Handle<Owner>, key: &str| {
        read(&mut it.session.lock(), it.id).get(key).map(from_json).unwrap_or_default()
    };
    FuncRegistration::new_index_getter().set_into_module(module, get);
    let contains =
        |it: &mut Handle<Owner>, key: &str| read(&mut it.session.lock(), it.id).contains_key(key);
    pure(FuncRegistration::new("contains")).set_into_module(module, contains);

    let put = |it: &mut Handle<Owner>, key: &str, value: Dynamic| -> ScriptResult<()> {
        let value = from_script(&value)?;
        Ok(set(&mut it.session.lock(), it.id, key, value)?)
    };
    pure(FuncRegistration::new_index_setter()).set_into_module(module, put);
}

fn read(session: &mut Session, owner: Owner) -> &Props {
    owner.within(&mut session.stage.scene)
}

/// Setting a key to nothing removes it.
fn set(session: &mut Session, owner: Owner, key: &str, value: Value) -> Result<()> {
    if value == read(session, owner).get(key).into() {
        return Ok(());
    }
    let props = owner.within(&mut session.edit()?.scene);
    match plain(&value)? {
        serde_json::Value::Null => props.remove(key),
        value => props.insert(key.into(), value),
    };
    Ok(())
}

pub(super) fn get_all(session: &mut Session, owner: Owner) -> Value {
    read(session, owner).into()
}

pub(super) fn set_all(session: &mut Session, owner: Owner, value: Value) -> Result<()> {
    let serde_json::Value::Object(props) = plain(&value)? else {
        return Err(value.expected("a map"));
    };
    *owner.within(&mut session.edit()?.scene) = props;
    Ok(())
}

fn plain(value: &Value) -> Result<serde_json::Value> {
    value.json(&mut |handle| Err(handle.not_data()))
}
