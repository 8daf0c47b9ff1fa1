//! Carries values between RON and scripts, which have no types to tell a struct from an enum.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diagnostic::{Diagnostic, Result};

/// The parser drops names unless serde buffers the value, as it does for an untagged enum. Then
/// `Fire` is `"Fire"` and `Heal(3)` is `{"Heal": 3}`, as they would be in JSON.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Untyped {
    Json(Value),
    List(Vec<Untyped>),
    Map(BTreeMap<Key, Untyped>),
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
enum Key {
    Number(i64),
    Text(String),
}

/// Takes text that is known to be RON.
pub(super) fn parse(text: &str) -> Result<Value> {
    let value: Untyped = ron::from_str(text).map_err(|_| {
        Diagnostic::new("a script cannot hold this value")
            .hint("use only text and whole numbers as keys, and no byte strings")
    })?;
    Ok(serde_json::to_value(value)?)
}

pub(super) fn write(value: &Value) -> Result<String> {
    Ok(format!("#![enable(implicit_some)]\n{}\n", spell(value)?))
}

/// A map whose keys could all be fields is a struct.
fn spell(value: &Value) -> Result<String> {
    let is_field = |key: &String| {
        key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let list = |items: Result<Vec<String>>| items.map(|items| items.join(", "));
    Ok(match value {
        Value::Null => "None".into(),
        Value::Array(items) => format!("[{}]", list(items.iter().map(spell).collect())?),
        Value::Object(map) if !map.is_empty() && map.keys().all(is_field) => {
            let fields = map.iter().map(|(key, value)| Ok(format!("{key}: {}", spell(value)?)));
            format!("({})", list(fields.collect())?)
        }
        Value::Object(map) => {
            let entries = map
                .iter()
                .map(|(key, value)| Ok(format!("{}: {}", ron::to_string(key)?, spell(value)?)));
            format!("{{{}}}", list(entries.collect())?)
        }
        scalar => ron::to_string(scalar)?,
    })
}
