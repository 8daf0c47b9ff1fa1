//! Carries values, and the handles in them, across the script boundary.

use asset_runtime::AssetPath;
use rhai::{Array, Dynamic, Map};

use super::props::{self, Owner};
use super::{Handle, handle};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::{Camera, Clip, Id, Light, Material, Mesh, Node};
use crate::import::scene::parts::manifest::Group;
use crate::import::scene::parts::value::{EntityId, Item, PrimitiveId, Value, for_items};
use crate::script::budget::check_memory;
use crate::script::scene::session::Shared;

macro_rules! convert_items {
    ($($variant:ident($id:ty) $noun:literal,)*) => {
        fn item_to_script(item: Item, session: &Shared) -> Dynamic {
            match item {
                $(Item::$variant(id) => handle(session, id),)*
            }
        }

        pub(super) fn item_from_script(value: &Dynamic) -> Option<Item> {
            None$(.or_else(|| Some(Item::$variant(value.read_lock::<Handle<$id>>()?.id))))*
        }
    };
}
for_items!(convert_items);

pub(super) fn to_script(value: Value, session: &Shared) -> Dynamic {
    match value {
        Value::Unit => Dynamic::UNIT,
        Value::Bool(flag) => flag.into(),
        Value::Int(number) => number.into(),
        Value::Float(number) => number.into(),
        Value::Text(text) => text.into(),
        Value::List(items) => {
            items.into_iter().map(|item| to_script(item, session)).collect::<Array>().into()
        }
        Value::Map(entries) => {
            let entries = entries.into_iter().map(|(key, it)| (key.into(), to_script(it, session)));
            entries.collect::<Map>().into()
        }
        Value::Item(item) => item_to_script(item, session),
        Value::Asset(path) => Dynamic::from(path),
    }
}

/// The session must not be locked, since `props` become a map of what they hold now.
pub(super) fn from_script(value: &Dynamic) -> Result<Value> {
    nested(value, 0)
}

fn nested(value: &Dynamic, depth: usize) -> Result<Value> {
    // Any number of items may share one text, and each gets a copy here.
    check_memory(0)?;
    let inner = |item| nested(item, Value::deeper(depth)?);
    let scalar = (value.as_unit().map(Value::from))
        .or_else(|_| value.as_bool().map(Value::Bool))
        .or_else(|_| value.as_int().map(Value::Int))
        .or_else(|_| value.as_float().map(Value::Float))
        .or_else(|_| value.as_char().map(|letter| Value::Text(letter.into())))
        .or_else(|_| value.as_immutable_string_ref().map(|text| text.as_str().into()));
    if let Ok(scalar) = scalar {
        Ok(scalar)
    } else if let Ok(items) = value.as_array_ref() {
        items.iter().map(inner).collect::<Result<_>>().map(Value::List)
    } else if let Ok(entries) = value.as_map_ref() {
        let entries = entries.iter().map(|(key, item)| Ok((key.as_str().into(), inner(item)?)));
        entries.collect::<Result<_>>().map(Value::Map)
    } else if let Ok(bytes) = value.as_blob_ref() {
        check_memory((bytes.len() * size_of::<Value>()) as u64)?;
        Ok(bytes.iter().map(|&byte| usize::from(byte)).collect())
    } else if let Some(item) = item_from_script(value) {
        Ok(Value::Item(item))
    } else if let Some(props) = value.read_lock::<Handle<Owner>>() {
        Ok(props::get_all(&mut props.session.lock(), props.id))
    } else if let Some(path) = value.read_lock::<AssetPath>() {
        Ok(Value::Asset(path.clone()))
    } else {
        Err(Diagnostic::new("a value here is neither data nor a part of the scene").hint(
            "use numbers, text, true or false, arrays, maps, nodes, groups and `asset(path)`",
        ))
    }
}
