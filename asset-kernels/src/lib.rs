//! The loops of `asset-build` that go over every pixel or vertex. Games do not use this crate.
//!
//! Cargo does not optimise build scripts, and optimising all of `asset-build` takes minutes. A game
//! optimises this crate instead. Generic code is compiled, and so optimised or not, by its caller.
//! So the functions that `asset-build` calls for whole pictures and meshes are not generic. And
//! each large sort has a closure of its own, or rustc would reuse a library's unoptimised copy of it.
//!
//! Arrays come in and arrays go out: nothing here knows of paths, settings, scenes or scripts.

#[cfg(feature = "image")]
pub mod image;
#[cfg(feature = "mesh")]
pub mod mesh;

use serde::{Deserialize, Serialize};

/// What a texture's numbers mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Colour, encoded as sRGB, with its opacity in alpha.
    Color,
    /// The same colour, with an alpha that is unused or is any other number.
    ColorData,
    /// Tangent-space directions.
    Normal,
    /// Any other numbers.
    Data,
}

impl Role {
    /// Whether red, green and blue are a colour.
    pub fn has_color(self) -> bool {
        matches!(self, Self::Color | Self::ColorData)
    }
}
