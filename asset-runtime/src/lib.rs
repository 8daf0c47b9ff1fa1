//! Typed handles to cooked game assets, and zero-copy views of their products.
//!
//! A game gets its [`Handle`]s from `asset_macros::include_assets!`. [`Handle::get`] returns a
//! view, such as [`Texture`] or [`Model`], that borrows the product in place.

mod catalog;
mod changes;
#[cfg(feature = "mint")]
mod convert;
#[cfg(feature = "serde")]
mod decode;
mod entry;
mod folder;
mod handle;
mod kind;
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

pub use catalog::FindError;
pub use changes::Changes;
#[cfg(feature = "mint")]
pub use convert::Convert;
#[cfg(feature = "serde")]
pub use decode::DataError;
pub use folder::Folder;
pub use handle::{AnyHandle, Handle};
pub use kind::{Asset, Kind};
#[cfg(feature = "pack-files")]
pub use pack_file::PackFile;
pub use path::{AssetPath, ParsePathError};
pub use product::LoadError;
pub use views::*;

/// What generated code and the other crates of the pipeline use. It has no stable interface.
#[doc(hidden)]
pub mod internal {
    pub use crate::catalog::{Catalog, Listed, check_kind, lookup, nearest, select};
    pub use crate::changes::changes;
    #[cfg(feature = "serde")]
    pub use crate::decode::decode;
    pub use crate::entry::{Entry, Link, Symbol};
    pub use crate::folder::natural_order;
    #[cfg(feature = "serde")]
    pub use crate::serialize::collect_handles;
    pub use bytemuck;
}
