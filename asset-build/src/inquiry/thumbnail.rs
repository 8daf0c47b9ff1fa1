//! Small pictures of assets, for the report.

use std::path::PathBuf;
use std::sync::Arc;

use asset_kernels::image::{Depth, FileFormat, Image, Kernel, Quality};
use asset_runtime::Kind;

use crate::cook::{Asset, import};
use crate::diagnostic::Result;
use crate::digest::Digest;
use crate::engine::World;
use crate::import::slot::Role;
use crate::import::texture::explain;
use crate::plan::source::Input;

/// Texels on the longer side.
pub(super) const SIDE: u32 = 96;

/// A PNG file in the cache. A source that only a GPU can decode has none.
pub(super) fn of(world: &World, asset: &Asset) -> Option<PathBuf> {
    if !matches!(asset.kind, Kind::Texture | Kind::Sprite | Kind::Model | Kind::Mesh) {
        return None;
    }
    let product = asset.product.as_ref()?;
    let draw = || -> Result<Option<Image>> {
        let source = match (asset.kind, &asset.job.source.input) {
            (Kind::Texture, Input::Atlas(_)) => None,
            (Kind::Texture, input) => Some(import::read(world, input)?),
            (Kind::Sprite, _) => world.files.read(&asset.source()).transpose()?,
            #[cfg(feature = "scene")]
            (Kind::Model | Kind::Mesh, _) => {
                return Ok(Some(super::clay::draw(&world.cache.get(product.blob)?)));
            }
            _ => None,
        };
        source.map(|bytes| Image::decode(&bytes, true).map_err(explain)).transpose()
    };
    // A sprite's product holds only its place, and its page holds the pixels.
    let member = world.files.digest(&asset.source());
    let key =
        Digest::of(&("thumbnail", product.blob, member.filter(|_| asset.kind == Kind::Sprite)));
    let png: Option<Vec<u8>> = world.remember(key, || draw()?.map(shrink).transpose()).ok()?;
    Some(world.cache.location(world.cache.put(Arc::new(png?))))
}

fn shrink(picture: Image) -> Result<Vec<u8>> {
    let picture = picture.into_depth(Depth::Eight, Role::Color);
    let longer = picture.size().into_iter().fold(SIDE, u32::max);
    let size = picture.size().map(|side| (side * SIDE / longer).max(1));
    let small = picture.resized(size, Kernel::Area, Role::Color);
    Ok(small.encode(FileFormat::Png(Quality::Default), Role::Color)?)
}
