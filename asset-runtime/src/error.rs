//! Why a game gets no handle, or no product.

use std::fmt;

use crate::{AssetPath, Kind, ParsePathError};

/// Why `assets::find` selected no asset.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum FindError {
    /// The text is not an asset path.
    Malformed(ParsePathError),
    /// The build has nothing of that source and label.
    Missing {
        /// What was asked for.
        path: AssetPath,
        /// An asset with a similar path.
        nearest: Option<AssetPath>,
    },
    /// The source ships, but not with these settings.
    Undeclared {
        /// What was asked for.
        path: AssetPath,
        /// The most similar asset of that source.
        nearest: AssetPath,
    },
    /// The asset exists, as another kind.
    WrongKind {
        /// The asset.
        path: AssetPath,
        /// What was asked for.
        expected: Kind,
        /// What it is.
        found: Kind,
    },
    /// A live build could not find out.
    Unavailable(LoadError),
}

impl fmt::Display for FindError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(error) => error.fmt(f),
            Self::Unavailable(error) => error.fmt(f),
            Self::Missing { path, nearest: None } => write!(f, "there is no asset `{path}`"),
            Self::Missing { path, nearest: Some(nearest) } => {
                write!(f, "there is no asset `{path}`; did you mean `{nearest}`?")
            }
            Self::Undeclared { path, nearest } => write!(
                f,
                "`{path}` is not built, but `{nearest}` is; to build it, add this to build.rhai: {}",
                path.declaration()
            ),
            Self::WrongKind { path, expected, found } => {
                write!(f, "`{path}` is of kind `{found:?}`, not `{expected:?}`")
            }
        }
    }
}

impl std::error::Error for FindError {}

/// Why there is no product for a handle: a live build cannot cook it, or its pack file is at fault.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LoadError(#[doc(hidden)] pub String);

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LoadError {}
