//! The name of an input file, the same on every host.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::{Diagnostic, Result};

const SIDECAR_SUFFIX: &str = ".asset.toml";

/// In bytes. No system opens a longer path, and each folder becomes a module within a module.
const MAX_LENGTH: usize = 4096;

/// A path relative to the root: `/` between names, accents composed (NFC), and no `.` or `..`.
/// A mounted folder appears under its name. The root itself is the empty path.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct SourcePath(Arc<str>);

impl SourcePath {
    /// Reads a path that a user wrote relative to the root.
    pub fn parse(text: &str) -> Result<Self> {
        Self::default().join(text)
    }

    /// Follows a path that a user wrote relative to this folder, or to the root with a leading
    /// slash. Either slash separates.
    pub fn join(&self, text: &str) -> Result<Self> {
        if text.len() > MAX_LENGTH {
            let error = format!("the path `{text:.40}…` is longer than {MAX_LENGTH} bytes");
            return Err(Diagnostic::new(error).hint("shorten it"));
        }
        let start = if text.starts_with(['/', '\\']) { "" } else { self.as_str() };
        let mut names: Vec<&str> = start.split('/').filter(|name| !name.is_empty()).collect();
        for name in text.split(['/', '\\']) {
            match name {
                "" | "." => {}
                ".." => drop(names.pop().ok_or_else(|| outside_roots(text))?),
                _ => names.push(name),
            }
        }
        Ok(Self::composed(&names.join("/")))
    }

    /// The entry of this folder called `name`, whatever characters that holds.
    pub fn child(&self, name: &str) -> Self {
        let separator = if self.0.is_empty() { "" } else { "/" };
        Self::composed(&[self.as_str(), separator, name].concat())
    }

    /// This path with more text at its end.
    pub fn with_suffix(&self, suffix: &str) -> Self {
        Self::composed(&[self.as_str(), suffix].concat())
    }

    /// Takes text that already has the right separators, such as the source of an asset path.
    pub fn composed(text: &str) -> Self {
        Self(if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() })
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The folder that holds this path.
    pub fn folder(&self) -> Self {
        Self(self.0.rsplit_once('/').map_or("", |(folder, _)| folder).into())
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    /// The file name up to its last dot.
    pub fn stem(&self) -> &str {
        self.split_name().0
    }

    /// The file name after its last dot, in lower case.
    pub fn extension(&self) -> Cow<'_, str> {
        lower_case(self.split_name().1)
    }

    /// The name that this file speaks for, if it is a sidecar.
    pub fn sidecar_subject(&self) -> Option<Self> {
        let (subject, suffix) =
            self.0.split_at_checked(self.0.len().checked_sub(SIDECAR_SUFFIX.len())?)?;
        suffix.eq_ignore_ascii_case(SIDECAR_SUFFIX).then(|| Self(subject.into()))
    }

    fn split_name(&self) -> (&str, &str) {
        let name = self.file_name();
        name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
    }
}

/// Most names are in lower case already, and each is looked at many times.
pub(crate) fn lower_case(text: &str) -> Cow<'_, str> {
    let is_lower = text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_lower { text.into() } else { text.to_lowercase().into() }
}

pub(crate) fn outside_roots(path: &str) -> Diagnostic {
    Diagnostic::new(format!("`{path}` lies outside the asset folders")).hint(
        "move it inside, or add its folder in build.rs with `Build::new().mount(name, folder)`",
    )
}

impl Borrow<str> for SourcePath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for SourcePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for SourcePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}
