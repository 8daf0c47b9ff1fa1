//! The work on pixels. Each joined image is a PNG file, as large as the larger of its layers.

use asset_kernels::image::{FileFormat, Image, Layers, Quality};

use super::Files;
use crate::diagnostic::Result;
use crate::import::slot::Role;
use crate::import::texture::explain;

const JOINED: FileFormat = FileFormat::Png(Quality::Fast);

pub(super) fn color_with_alpha(files: Files) -> Result<Vec<u8>> {
    let (layers, [_, inverted]) = decode(files, [Role::ColorData, Role::Data])?;
    Ok(layers.color_with_alpha(inverted).encode(JOINED, Role::Data)?)
}

pub(super) fn metallic_roughness(files: Files) -> Result<Vec<u8>> {
    let (layers, [is_gloss, _]) = decode(files, [Role::Data; 2])?;
    Ok(layers.metallic_roughness(is_gloss).encode(JOINED, Role::Data)?)
}

pub(super) fn is_grey(file: &[u8]) -> Result<bool> {
    Ok(!Image::decode(file, true).map_err(explain)?.is_mostly_blue())
}

/// Also tells whether each layer is inverted.
fn decode(files: Files, roles: [Role; 2]) -> Result<(Layers, [bool; 2])> {
    let (mut images, mut inverted) = ([None, None], [false; 2]);
    for (index, file) in files.into_iter().enumerate() {
        if let Some((bytes, is_inverted)) = file {
            images[index] = Some(Image::decode(&bytes, true).map_err(explain)?);
            inverted[index] = is_inverted;
        }
    }
    Ok((Layers::new(images, roles).map_err(explain)?, inverted))
}
