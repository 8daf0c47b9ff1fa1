//! Checks data against a serde type that the build script registered.
#![cfg_attr(not(any(feature = "data", feature = "scene")), expect(dead_code))]

use std::any::type_name;
use std::collections::BTreeSet;

use asset_runtime::internal::{collect_handles, decode};
use asset_runtime::{DataError, DataFormat};
use serde::de::DeserializeOwned;

use super::Reference;
use crate::diagnostic::{Diagnostic, Result};

/// A Rust type, as a check.
#[derive(Clone, Copy)]
pub(crate) struct Schema {
    name: &'static str,
    read: fn(DataFormat, &str) -> Result<(), DataError>,
}

impl Schema {
    pub fn of<T: DeserializeOwned>() -> Self {
        Self { name: type_name::<T>(), read: |format, text| decode::<T>(format, text).map(drop) }
    }

    /// Checks that a script's value reads as the type, and returns the handles that it holds.
    #[cfg(feature = "scene")]
    pub fn check_json(&self, text: &str) -> Result<Vec<Reference>> {
        self.check(DataFormat::Json, text).map_err(|error| self.explain(&error))
    }

    /// Reads `text` as the game will, and returns the handles that it holds.
    pub(super) fn check(
        &self,
        format: DataFormat,
        text: &str,
    ) -> Result<Vec<Reference>, DataError> {
        let (result, handles) = collect_handles(|| (self.read)(format, text));
        result?;
        let handles = BTreeSet::from_iter(handles).into_iter();
        Ok(handles
            .map(|(path, kind)| Reference::Named { path, kind: Some(kind), mention: None })
            .collect())
    }

    /// The cause and the remedy. Only the caller knows the line.
    pub(super) fn explain(&self, error: &DataError) -> Diagnostic {
        // `alloc::vec::Vec<build_script_build::Item>` is `Vec<Item>` to its author.
        let parts = self.name.split_inclusive(['<', '(', '[', ' ']);
        let name: String = parts.filter_map(|part| part.rsplit("::").next()).collect();
        Diagnostic::new(error.message())
            .hint(format!("the value must read as `{name}`, which build.rs registers for it"))
    }
}
