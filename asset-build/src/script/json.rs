//! Carries plain data across the script boundary.

use asset_runtime::AssetPath;
use rhai::{Array, Dynamic, Map};
use serde_json::Value;

use super::budget::check_memory;
use crate::diagnostic::{Diagnostic, Result};

/// How deeply a script's values may nest. It is what `serde_json` reads back.
pub(super) const MAX_DEPTH: usize = 120;

/// An asset becomes its path.
pub(super) fn to_json(value: &Dynamic) -> Result<Value> {
    convert(value, 0)
}

fn convert(value: &Dynamic, depth: usize) -> Result<Value> {
    if depth > MAX_DEPTH {
        return Err(Diagnostic::new(format!("the data nests more than {MAX_DEPTH} levels deep"))
            .hint("flatten it"));
    }
    // Any number of items may share one text, and each gets a copy here.
    check_memory(0)?;
    Ok(if value.is_unit() {
        Value::Null
    } else if let Ok(flag) = value.as_bool() {
        flag.into()
    } else if let Ok(number) = value.as_int() {
        number.into()
    } else if let Ok(number) = value.as_float() {
        serde_json::Number::from_f64(number).map(Value::Number).ok_or_else(|| {
            Diagnostic::new(format!("data cannot hold `{number}`"))
                .hint("look for a division by zero")
        })?
    } else if value.is_string() || value.is_char() {
        value.to_string().into()
    } else if let Ok(blob) = value.as_blob_ref() {
        check_memory((blob.len() * size_of::<Value>()) as u64)?;
        blob.as_slice().into()
    } else if let Ok(array) = value.as_array_ref() {
        array.iter().map(|item| convert(item, depth + 1)).collect::<Result<_>>()?
    } else if let Ok(map) = value.as_map_ref() {
        let entry = |(key, item): (&_, _)| Ok((format!("{key}"), convert(item, depth + 1)?));
        Value::Object(map.iter().map(entry).collect::<Result<_>>()?)
    } else if let Some(path) = value.read_lock::<AssetPath>() {
        path.as_str().into()
    } else {
        let name = value.type_name().rsplit("::").next().unwrap_or_default();
        return Err(Diagnostic::new(format!("a value of type `{name}` is not data"))
            .hint("use numbers, text, true or false, arrays and maps"));
    })
}

pub(super) fn from_json(value: &Value) -> Dynamic {
    match value {
        Value::Null => Dynamic::UNIT,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => number
            .as_i64()
            .map_or_else(|| number.as_f64().unwrap_or_default().into(), Dynamic::from),
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(from_json).collect::<Array>().into(),
        Value::Object(map) => {
            map.iter().map(|(key, item)| (key.into(), from_json(item))).collect::<Map>().into()
        }
    }
}
