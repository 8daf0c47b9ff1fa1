//! Images to GPU textures.

mod codec;
mod cook;
mod cooked;
mod coverage;
pub(crate) mod image;
mod settings;
mod shape;

pub(crate) use cook::cook;
pub(crate) use cooked::MAX_SIDE;
pub(crate) use image::is_rotated;
pub(crate) use settings::{Encoding, Format, GpuFamily, Levels, Quality, TextureSettings};

use self::image::{Image, with_raster};
use self::settings::Storage;
use super::{Product, missing_feature};
use crate::diagnostic::Result;

pub(crate) fn import(bytes: &[u8], encoding: &Encoding) -> Result<Product> {
    if let Some(file) = cooked::read(bytes) {
        return file?.pass_through(encoding);
    }
    let likely_format = encoding.storage.blocks(encoding.role, || true);
    let decode = || Image::decode(bytes, encoding.orient);
    let image = rayon::join(decode, || likely_format.map(codec::prepare)).0?;
    if is_finished_png(bytes, &image, encoding)? {
        return Ok(cook::png_product(bytes.to_vec()));
    }
    with_raster!(image, raster => cook(raster, encoding))
}

/// Whether the source is already the PNG file that is asked for. It may have been optimised.
fn is_finished_png(bytes: &[u8], image: &Image, encoding: &Encoding) -> Result<bool> {
    Ok(encoding.storage == Storage::Named(Format::Png)
        && bytes.starts_with(b"\x89PNG")
        && !encoding.premultiply
        && !is_rotated(bytes)
        && cook::fitted_size(image.size(), 1, encoding)? == image.size())
}
