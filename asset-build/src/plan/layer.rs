//! One layer of settings, as a user wrote it. It may set only some keys.

use std::sync::Arc;

use super::recipe::{Importer, KIND, Recipe};
use crate::diagnostic::{Diagnostic, Result};
use crate::script::Origin;
use crate::settings::{NONE, Value, unknown_key};

#[derive(Debug)]
pub(crate) struct Layer {
    pub scope: Scope,
    pub settings: Vec<Setting>,
}

/// What a layer was written for, which decides what becomes of a key that a kind does not have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// The key is passed over.
    AnyKind,
    /// The key is an error.
    OneSource,
}

#[derive(Debug)]
pub(crate) struct Setting {
    pub key: String,
    pub value: String,
    pub origin: Origin,
}

/// A value in the shape that Rhai and TOML share.
pub(crate) enum Written {
    Text(String),
    List(Vec<Written>),
    Table(Vec<(String, Written)>),
}

impl Layer {
    pub fn new(scope: Scope) -> Self {
        Self { scope, settings: Vec::new() }
    }

    /// A layer that no file holds.
    pub fn of<K: Into<String>, V: Into<String>>(
        scope: Scope,
        pairs: impl IntoIterator<Item = (K, V)>,
    ) -> Arc<Self> {
        let setting = |(key, value): (K, V)| Setting {
            key: key.into(),
            value: value.into(),
            origin: Origin::default(),
        };
        Arc::new(Self { scope, settings: pairs.into_iter().map(setting).collect() })
    }

    pub fn add(&mut self, key: &str, value: Written, origin: &Origin) -> Result<()> {
        let text = |item| match item {
            Written::Text(text) => Ok(text),
            _ => Err(Diagnostic::new(format!("setting `{key}` holds a list or table in a list"))
                .hint("list single values")),
        };
        let value = match value {
            Written::Text(text) => text,
            Written::List(items) => {
                items.into_iter().map(text).collect::<Result<Vec<_>>>()?.join(",")
            }
            Written::Table(entries) => {
                return entries.into_iter().try_for_each(|(entry, value)| {
                    self.add(&format!("{key}.{entry}"), value, origin)
                });
            }
        };
        let setting = Setting { key: key.into(), value, origin: origin.clone() };
        // Checked now, so that a mistake shows even while the pattern matches nothing of its kind.
        if self.scope == Scope::AnyKind {
            setting.check_against_all_kinds()?;
        }
        self.settings.push(setting);
        Ok(())
    }
}

impl Setting {
    /// The key without the name of a table's entry.
    pub fn field(&self) -> &str {
        field_of(&self.key)
    }

    fn check_against_all_kinds(&self) -> Result<()> {
        if self.key == KIND {
            return Option::<Importer>::parse(&self.value)
                .map(drop)
                .map_err(|error| error.context("setting `kind`"));
        }
        let mut known = vec![KIND];
        let mut fault = None;
        for mut recipe in Recipe::all() {
            known.extend(recipe.keys());
            if recipe.keys().contains(&self.field()) {
                match recipe.set(&self.key, &self.value) {
                    Err(error) if self.value != NONE => drop(fault.get_or_insert(error)),
                    _ => return Ok(()),
                }
            }
        }
        known.sort_unstable();
        known.dedup();
        Err(fault.unwrap_or_else(|| unknown_key(&self.key, &known)))
    }
}

pub(crate) fn field_of(key: &str) -> &str {
    key.split_once('.').map_or(key, |(field, _)| field)
}
