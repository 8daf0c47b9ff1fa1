//! One reader for each scene format.

use super::SceneSettings;
use super::graph::Scene;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Inputs;
use crate::source_path::SourcePath;

/// Reads a scene in the format that its extension names, and applies `scale` and `up`.
pub(crate) fn read(
    path: &SourcePath,
    _bytes: &[u8],
    _settings: &SceneSettings,
    _inputs: &dyn Inputs,
) -> Result<Scene> {
    Err(Diagnostic::new(format!("`.{}` is not a scene format", path.extension())))
}
