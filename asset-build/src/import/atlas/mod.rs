//! Packs images into pages.

use super::slot::{Filter, Wrap};
use super::{Content, Imported};
use crate::diagnostic::{Diagnostic, Result};
use crate::settings::settings;
use crate::source_path::SourcePath;
use crate::target::System;

settings! {
    pub(crate) struct AtlasSettings {
        filter: Filter = Filter::Linear,
        wrap: Wrap = Wrap::Clamp,
    }
}

/// Gives the atlas with no label, its pages, and a sprite labelled with each member's path.
/// `members` are in natural order.
pub(crate) fn import(
    _members: &[(SourcePath, Content)],
    _settings: &AtlasSettings,
    _system: System,
) -> Result<Imported> {
    Err(Diagnostic::new("atlases are not cooked yet"))
}
