//! The loops of `asset-build` that go over every pixel or vertex. Games do not use this crate.
//!
//! Cargo does not optimise build scripts, and optimising all of `asset-build` takes minutes. A game
//! optimises this crate instead. Generic code is compiled, and so optimised or not, by its caller.
//! So the functions that `asset-build` calls for whole pictures and meshes are not generic.
//!
//! Arrays come in and arrays go out: nothing here knows of paths, settings, scenes or scripts.

#[cfg(feature = "image")]
pub mod image;
#[cfg(feature = "mesh")]
pub mod mesh;

use serde::{Deserialize, Serialize};

/// What a texture's numbers mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Colour, encoded as sRGB.
    Color,
    /// Tangent-space directions.
    Normal,
    /// Any other numbers.
    Data,
}
