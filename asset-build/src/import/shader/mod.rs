//! Checks, compiles and reflects shaders.

use serde::Serialize;

use super::{Inputs, Product};
use crate::diagnostic::{Diagnostic, Result};
use crate::settings::{Table, settings};
use crate::source_path::SourcePath;
use crate::target::System;

settings! {
    pub(crate) struct ShaderSettings {
        defines: Table<String> = Table::default(),
    }
}

/// All that shapes a shader's product, with the target's choices made.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Compilation;

impl ShaderSettings {
    pub fn compilation(&self, _system: System) -> Compilation {
        Compilation
    }
}

/// Gives no product for a file that only serves as an include.
pub(crate) fn import(
    _path: &SourcePath,
    _bytes: &[u8],
    _compilation: &Compilation,
    _inputs: &dyn Inputs,
) -> Result<Option<Product>> {
    Err(Diagnostic::new("shaders are not cooked yet"))
}
