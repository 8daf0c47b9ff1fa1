//! Stands in for the work on pixels, in a build that cannot decode images.

use super::Files;
use crate::diagnostic::{Diagnostic, Result};

pub(super) fn color_with_alpha(_: Files) -> Result<Vec<u8>> {
    Err(unavailable())
}

pub(super) fn metallic_roughness(_: Files) -> Result<Vec<u8>> {
    Err(unavailable())
}

pub(super) fn is_grey(_: &[u8]) -> Result<bool> {
    Err(unavailable())
}

fn unavailable() -> Diagnostic {
    crate::import::missing_feature("reading images", "texture")
}
