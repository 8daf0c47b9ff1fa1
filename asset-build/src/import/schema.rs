//! Checks data against a serde type that the build script registered.

use asset_runtime::internal::collect_handles;
use serde::de::DeserializeOwned;

use super::Reference;
use crate::diagnostic::{Diagnostic, Result};

/// A Rust type, as a check.
#[derive(Clone, Copy)]
pub(crate) struct Schema {
    json: fn(&str) -> Result<()>,
}

impl Schema {
    pub fn of<T: DeserializeOwned>() -> Self {
        Self { json: |text| serde_json::from_str::<T>(text).map(drop).map_err(Diagnostic::new) }
    }

    /// Checks that the text reads as the type, and returns the handles that it holds.
    pub fn check_json(&self, text: &str) -> Result<Vec<Reference>> {
        let (result, handles) = collect_handles(|| (self.json)(text));
        result?;
        Ok(handles
            .into_iter()
            .map(|(path, kind)| Reference::Named { path, kind: Some(kind) })
            .collect())
    }
}
