//! The binary tables inside products. `asset-build` writes these types and the views read them,
//! so each layout is stated once. All numbers are little-endian.

pub mod atlas;
pub mod clip;
pub mod collider;
pub mod data;
pub mod model;
#[cfg(any(feature = "pack-files", feature = "tools"))]
pub mod pack_file;
pub mod prefab;
pub mod shader;
pub mod sound;
mod span;
pub mod texture;

pub use span::{Span, Str, Writer, header};
