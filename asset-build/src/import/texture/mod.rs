//! Images to GPU textures.

mod cook;
mod cooked;
mod fault;
mod settings;
mod shape;

pub(crate) use asset_kernels::image::Quality;
use asset_kernels::image::{Codec, Header, Image};

pub(crate) use cook::cook;
pub(crate) use cooked::MAX_SIDE;
pub(crate) use fault::explain;
pub(crate) use settings::{Encoding, Format, GpuFamily, Levels, TextureSettings};

use self::settings::Storage;
use super::Product;
use crate::diagnostic::Result;

pub(crate) fn import(bytes: &[u8], encoding: &Encoding) -> Result<Product> {
    if let Some(file) = cooked::read(bytes) {
        return file?.pass_through(encoding);
    }
    let likely_format = encoding.storage.blocks(encoding.role, || true);
    let decode = || Image::decode(bytes, encoding.orient);
    let image = rayon::join(decode, || likely_format.map(Codec::prepare)).0.map_err(explain)?;
    if is_finished_png(bytes, &image, encoding)? {
        return Ok(cook::png_product(bytes.to_vec()));
    }
    cook(image, encoding)
}

/// Whether the file's EXIF data turns or flips the picture.
pub(crate) fn is_rotated(bytes: &[u8]) -> bool {
    Header::read(bytes).is_some_and(|header| header.is_rotated)
}

/// Whether the meaning of alpha may change the product. It may for a file that cannot be read now.
pub(crate) fn uses_alpha(bytes: &[u8]) -> bool {
    if let Some(file) = cooked::read(bytes) {
        return file.ok().is_none_or(|file| file.uses_alpha());
    }
    Header::read(bytes).is_some_and(|header| header.has_alpha)
        && !Image::decode(bytes, false).is_ok_and(|image| image.is_opaque())
}

/// Whether the source is already the PNG file that is asked for. It may have been optimised.
fn is_finished_png(bytes: &[u8], image: &Image, encoding: &Encoding) -> Result<bool> {
    Ok(encoding.storage == Storage::Named(Format::Png)
        && bytes.starts_with(b"\x89PNG")
        && !encoding.premultiply
        && !is_rotated(bytes)
        && cook::fitted_size(image.size(), 1, encoding)? == image.size())
}
