//! Reads `.asset.toml` files.

use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::layer::{Layer, Scope, Written};
use crate::diagnostic::{Diagnostic, Result, line_of};
use crate::engine::Step;
use crate::script::Origin;
use crate::source_path::SourcePath;

/// The keys that a scene's step reads for itself.
const SCENE_KEYS: [&str; 2] = ["script", "groups"];

pub(super) struct Sidecar {
    pub path: SourcePath,
    pub layer: Arc<Layer>,
    /// What makes the file an asset of its own.
    pub source: Option<(String, Origin)>,
    /// Where the file has a key that only a scene's sidecar may have.
    pub scene_key: Option<(&'static str, Origin)>,
}

impl Sidecar {
    pub fn read(step: &Step, path: &SourcePath) -> Result<Self> {
        let text = step.read_text(path)?;
        let at = |offset| Origin { file: Some(path.clone()), line: Some(line_of(&text, offset)) };
        let table = DeTable::parse(&text).map_err(|error| {
            let fault = Diagnostic::new(error.message()).hint(
                "write each setting as `key = value`, with text in quotes; in a path, use `/`",
            );
            at(error.span().map_or(0, |span| span.start)).blame(fault).unmask_lookalike(&text)
        })?;

        let (mut layer, mut source, mut scene_key) = (Layer::new(Scope::OneSource), None, None);
        for (key, value) in table.get_ref() {
            let origin = at(key.span().start);
            match (&**key.get_ref(), value.get_ref()) {
                ("source", DeValue::String(text)) => source = Some((text.to_string(), origin)),
                ("source", _) => {
                    return Err(origin.blame(
                        Diagnostic::new("`source` is not text").hint("give a path in quotes"),
                    ));
                }
                (key, value) => match SCENE_KEYS.into_iter().find(|other| *other == key) {
                    Some(key) => scene_key = Some((key, origin)),
                    None => layer
                        .add(key, written(value), &origin)
                        .map_err(|error| origin.blame(error))?,
                },
            }
        }
        Ok(Self { path: path.clone(), layer: Arc::new(layer), source, scene_key })
    }
}

fn written(value: &DeValue) -> Written {
    match value {
        DeValue::String(text) => Written::Text(text.to_string()),
        DeValue::Integer(number) => Written::Text(
            i64::from_str_radix(number.as_str(), number.radix())
                .map_or_else(|_| number.to_string(), |number| number.to_string()),
        ),
        DeValue::Float(number) => Written::Text(number.as_str().into()),
        DeValue::Boolean(flag) => Written::Text(flag.to_string()),
        DeValue::Datetime(time) => Written::Text(time.to_string()),
        DeValue::Array(items) => {
            Written::List(items.iter().map(|item| written(item.get_ref())).collect())
        }
        DeValue::Table(entries) => Written::Table(
            entries
                .iter()
                .map(|(key, item)| (key.get_ref().to_string(), written(item.get_ref())))
                .collect(),
        ),
    }
}
