//! Images in scripts.

use rhai::{Dynamic, Module};

use crate::diagnostic::Result;
use crate::source_path::SourcePath;

pub(super) fn register(_module: &mut Module) {}

/// The file that the extension of `path` names, or `None` if the value is no image.
pub(super) fn encode(_value: &Dynamic, _path: &SourcePath) -> Option<Result<Vec<u8>>> {
    None
}
