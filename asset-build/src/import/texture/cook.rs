//! Pictures to a product: the choice of format, the size, the mips and the encoding.

use asset_kernels::image::{Chain, Codec, Depth, FileFormat, Filtering, Image};
use asset_runtime::{AstcBlock, AstcChannel, Kind, TextureFormat};
use rayon::prelude::*;

use super::cooked::{Cooked, MAX_SIDE};
use super::settings::{Encoding, Format, GpuFamily, Shape, Storage};
use super::shape;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::slot::Role;
use crate::import::{Product, missing_feature};

impl Storage {
    /// The compressed format for pictures within the usual range, if this is one.
    pub(super) fn blocks(self, role: Role, is_opaque: impl Fn() -> bool) -> Option<TextureFormat> {
        let astc = |block| TextureFormat::Astc { block, channel: AstcChannel::Unorm };
        let format = match self {
            Self::Gpu(GpuFamily::Any)
            | Self::Named(Format::Lossless | Format::Png | Format::Gpu) => {
                return None;
            }
            Self::Gpu(GpuFamily::Desktop) if role == Role::Normal => TextureFormat::Bc5RgUnorm,
            Self::Gpu(GpuFamily::Desktop) | Self::Named(Format::Bc7) => TextureFormat::Bc7RgbaUnorm,
            Self::Gpu(GpuFamily::Mobile) | Self::Named(Format::Astc4x4) => astc(AstcBlock::B4x4),
            Self::Named(Format::Bc1) => TextureFormat::Bc1RgbaUnorm,
            Self::Named(Format::Bc3) => TextureFormat::Bc3RgbaUnorm,
            Self::Named(Format::Bc4) => TextureFormat::Bc4RUnorm,
            Self::Named(Format::Bc5) => TextureFormat::Bc5RgUnorm,
            Self::Named(Format::Bc6h) => TextureFormat::Bc6hRgbUfloat,
            Self::Named(Format::Astc5x5) => astc(AstcBlock::B5x5),
            Self::Named(Format::Astc6x6) => astc(AstcBlock::B6x6),
            Self::Named(Format::Astc8x8) => astc(AstcBlock::B8x8),
            Self::Named(Format::Astc10x10) => astc(AstcBlock::B10x10),
            Self::Named(Format::Astc12x12) => astc(AstcBlock::B12x12),
            Self::Named(Format::Etc2) if role == Role::Normal => TextureFormat::EacRg11Unorm,
            Self::Named(Format::Etc2) if is_opaque() => TextureFormat::Etc2Rgb8Unorm,
            Self::Named(Format::Etc2) => TextureFormat::Etc2Rgba8Unorm,
        };
        Some(format.with_srgb(role.has_color()))
    }

    /// The side of the blocks that pictures may be stored in.
    pub fn block_side(self, role: Role) -> u32 {
        self.blocks(role, || true).map_or(1, |format| format.block_dimensions().0)
    }
}

fn choose_format(image: &Image, encoding: &Encoding) -> TextureFormat {
    let (storage, role) = (encoding.storage, encoding.role);
    let plain = match image.depth() {
        Depth::Eight => TextureFormat::Rgba8Unorm.with_srgb(role.has_color()),
        Depth::Sixteen if storage == Storage::Named(Format::Lossless) => TextureFormat::Rgba16Unorm,
        _ => TextureFormat::Rgba16Float,
    };
    match storage {
        // Floats keep their range. BC6H has no alpha and no sign, and few phones read HDR ASTC.
        Storage::Gpu(family) if image.depth() == Depth::Float && role != Role::Normal => {
            let fits = || image.is_opaque() && (role.has_color() || !image.has_negatives());
            if family == GpuFamily::Desktop && fits() {
                TextureFormat::Bc6hRgbUfloat
            } else {
                plain
            }
        }
        _ => storage.blocks(role, || image.is_opaque()).unwrap_or(plain),
    }
}

/// The size within `max_size` and in whole blocks that is nearest to the source's proportions.
///
/// wgpu takes only whole blocks at level 0. Padding would move the picture's edge away from UV 1,
/// so the picture is stretched instead.
pub(super) fn fitted_size(source: [u32; 2], block: u32, encoding: &Encoding) -> Result<[u32; 2]> {
    let longer = source[0].max(source[1]);
    let limit = encoding.max_size.map_or(u32::MAX, u32::from);
    if longer.min(limit) > MAX_SIDE {
        let cause = format!("a texture of {}x{} is too large for GPUs", source[0], source[1]);
        return Err(Diagnostic::new(cause).hint(format!("set `max_size` to {MAX_SIDE} or less")));
    }
    let scale = f64::from(longer.min(limit)) / f64::from(longer);
    let most = limit.min(MAX_SIDE) / block * block;
    Ok(source.map(|side| {
        let scaled = (f64::from(side) * scale).round() as u32;
        scaled.next_multiple_of(block).min(most).max(block)
    }))
}

pub(crate) fn cook(image: Image, encoding: &Encoding) -> Result<Product> {
    let format = choose_format(&image, encoding);
    let codec = Codec::new(format, encoding.quality)
        .ok_or_else(|| missing_feature("encoding ASTC or ETC2", "mobile"))?;
    // These hold plain numbers, so the curve of colour has no meaning for them.
    let role = match format {
        TextureFormat::Bc4RUnorm | TextureFormat::Bc5RgUnorm if encoding.role.has_color() => {
            Role::Data
        }
        _ => encoding.role,
    };
    let Encoding { pixel_art, premultiply, alpha_cutoff, .. } = *encoding;
    let filtering = Filtering { role, pixel_art, premultiply, alpha_cutoff };

    let mut pictures = shape::cut(image, &Encoding { role, ..encoding.clone() })?;
    let size = fitted_size(pictures[0].size(), format.block_dimensions().0, encoding)?;
    if encoding.storage == Storage::Named(Format::Png) {
        let picture = Chain::new(pictures.remove(0), size, filtering).into_top();
        return Ok(png_product(picture.encode(FileFormat::Png(encoding.quality), role)?));
    }

    let layers = if encoding.shape == Shape::Array { pictures.len() as u32 } else { 0 };
    let count = encoding.levels.count(size);
    let encode = |picture| Chain::new(picture, size, filtering).encode(count, codec);
    let chains: Vec<Vec<Vec<u8>>> = pictures.into_par_iter().map(encode).collect();
    let levels = chains.into_iter().reduce(|mut levels, chain| {
        levels.iter_mut().zip(chain).for_each(|(level, picture)| level.extend(picture));
        levels
    });
    let cooked = Cooked {
        format,
        size,
        layers,
        faces: if encoding.shape == Shape::Cube { 6 } else { 1 },
        srgb: format.is_srgb() || (format == TextureFormat::Rgba16Unorm && role.has_color()),
        premultiplied: premultiply,
        levels: levels.unwrap_or_default(),
    };
    cooked.into_product(encoding.quality)
}

pub(super) fn png_product(file: Vec<u8>) -> Product {
    Product { extension: Some("png"), ..Product::new(Kind::Texture, file) }
}
