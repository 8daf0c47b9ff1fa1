//! Typed handles to cooked game assets, and zero-copy views of their products.
//!
//! A game gets its [`Handle`]s from `asset_macros::include_assets!`. [`Handle::get`] returns a
//! view, such as [`Texture`] or [`Model`], that borrows the product in place.
//!
//! ```
//! use asset_runtime::{Handle, Model};
//!
//! // Call it with a constant, such as `assets::props::BARREL_GLB`.
//! fn describe(handle: Handle<Model>) {
//!     let model = handle.get();
//!     println!("{handle} lies within {:?}", model.bounds());
//!     for material in model.materials() {
//!         if let Some(slot) = material.base_color_texture() {
//!             println!("{} is {} pixels wide", slot.texture, slot.texture.get().width());
//!         }
//!     }
//! }
//! ```
//!
//! # Features
//!
//! | Feature | Effect |
//! | --- | --- |
//! | `dev` | Cooks assets on first use, and reloads them when they are saved: see [`Changes`] |
//! | `release` | Seals the build, even when another crate turns on `dev` |
//! | `pack-files` | Keeps the products in files beside the executable, not in it |
//! | `serde` (default) | Serialises handles and paths, and reads [`Data`] and components |
//! | `ron` (default) | Reads RON data |
//! | `zstd` (default) | Reads the pixels of lossless textures |
//! | `wgpu` | Puts a texture, a mesh or a shader on a wgpu device |
//! | `mint` | Turns vectors, rotations and matrices into the types of glam, nalgebra and others |

mod catalog;
mod changes;
#[cfg(feature = "mint")]
mod convert;
#[cfg(feature = "serde")]
mod decode;
mod entry;
mod error;
mod folder;
mod handle;
mod kind;
mod nearest;
#[cfg(feature = "pack-files")]
mod pack_file;
mod path;
mod product;
#[cfg(feature = "serde")]
mod serialize;
mod views;

#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod index;
#[doc(hidden)]
pub mod layout;
#[cfg(live)]
pub mod live;
#[cfg(any(live, feature = "tools"))]
#[doc(hidden)]
pub mod wire;

pub use changes::Changes;
#[cfg(feature = "mint")]
pub use convert::Convert;
#[cfg(feature = "serde")]
pub use decode::DataError;
pub use error::{FindError, LoadError};
pub use folder::Folder;
pub use handle::{AnyHandle, Handle};
pub use kind::{Asset, Kind};
#[cfg(feature = "pack-files")]
pub use pack_file::PackFile;
pub use path::{AssetPath, ParsePathError};
pub use views::*;

/// What generated code and the other crates of the pipeline use. It has no stable interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::catalog::{Catalog, Listed, check_kind, lookup, select};
    pub use crate::changes::changes;
    #[cfg(feature = "serde")]
    pub use crate::decode::decode;
    pub use crate::entry::{Entry, Link, Symbol};
    pub use crate::folder::natural_order;
    pub use crate::nearest::nearest;
    #[cfg(feature = "serde")]
    pub use crate::serialize::collect_handles;
    pub use bytemuck;
}
