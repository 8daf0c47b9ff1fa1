//! The JSON Schema of `.asset.toml`, in draft 7, which every TOML editor reads.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json, json};

use crate::plan::recipe::{Importer, KIND, Recipe};
use crate::settings::{Description, Form, NONE, Value};

pub(super) fn sidecar() -> Json {
    let mut properties = settings();
    let mut kind = clearable(&Importer::FORM);
    kind["description"] = "How the source is imported. By default, its extension decides.".into();
    properties.insert(KIND.into(), kind);
    let source = "Makes this file an asset of its own, from the source at this path.";
    properties.insert("source".into(), json!({ "description": source, "type": "string" }));
    #[cfg(feature = "scene")]
    properties.extend([("script".into(), scripts()), ("groups".into(), groups())]);
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": ".asset.toml",
        "type": "object",
        "properties": properties,
        "additionalProperties": false,
    })
}

/// A schema cannot see the source's name, so it offers the settings of all kinds.
fn settings() -> Map<String, Json> {
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    for importer in Importer::WITH_SETTINGS {
        for setting in Recipe::new(importer).iter().flat_map(Recipe::describe) {
            by_key.entry(setting.key).or_default().push((importer, setting));
        }
    }
    by_key.into_iter().map(|(key, kinds)| (key.into(), setting(&kinds))).collect()
}

/// The kinds that share a key give it the same values, but each has its own default.
fn setting(kinds: &[(Importer, Description)]) -> Json {
    let (_, first) = &kinds[0];
    let mut schema = clearable(&first.form);
    let paragraphs = kinds.iter().map(|(importer, Description { doc, value, .. })| {
        let default = if value.is_null() { NONE.into() } else { value.to_string() };
        format!("{}: {doc} Default: {default}.", importer.spell())
    });
    schema["description"] = paragraphs.collect::<Vec<_>>().join("\n\n").into();
    if !first.value.is_null() && kinds.iter().all(|(_, other)| other.value == first.value) {
        schema["default"] = first.value.clone();
    }
    schema
}

fn clearable(form: &Form) -> Json {
    json!({ "anyOf": [values(form), { "enum": [NONE] }] })
}

fn values(form: &Form) -> Json {
    match form {
        Form::Flag => json!({ "type": "boolean" }),
        Form::Whole { least } => json!({ "type": "integer", "minimum": least }),
        Form::Number => json!({ "type": "number" }),
        Form::Text => json!({ "type": ["string", "number", "boolean"] }),
        Form::Choice(words) => json!({ "enum": words }),
        Form::List(item) => one_or_many(&values(item)),
        Form::Table(entry) => json!({ "type": "object", "additionalProperties": values(entry) }),
    }
}

fn one_or_many(item: &Json) -> Json {
    json!({ "anyOf": [item, { "type": "array", "items": item }] })
}

#[cfg(feature = "scene")]
fn scripts() -> Json {
    let path = json!({ "type": "string" });
    let mut properties = json!({ "path": path });
    for limit in crate::script::Limits::KEYS {
        properties[limit] = json!({ "type": "number", "exclusiveMinimum": 0 });
    }
    let with_limits = json!({
        "type": "object",
        "properties": properties,
        "required": ["path"],
        "additionalProperties": false,
    });
    let mut schema = one_or_many(&json!({ "anyOf": [path, with_limits] }));
    schema["description"] =
        "The scene's scripts: paths from this file, or stock scripts such as `std/props`.".into();
    schema
}

/// The build checks a group's options, since they depend on its kind and on the scene.
#[cfg(feature = "scene")]
fn groups() -> Json {
    json!({
        "description": "The parts that the scene gives, by label.",
        "type": "object",
        "additionalProperties": {
            "type": "object",
            "properties": {
                "kind": values(&crate::script::scene::GroupKind::FORM),
                "nodes": { "description": "The nodes of a mesh or a collider." },
                "clip": { "description": "The name of a clip." },
                "value": { "description": "The content of a group of data." },
                "entities": { "description": "The entities of a prefab.", "type": "array" },
            },
            "required": ["kind"],
        },
    })
}
