//! Rasters to the bytes of a GPU format.

#[cfg(feature = "mobile")]
mod astc;
mod bc;
mod bc7;
#[cfg(feature = "mobile")]
mod etc2;

use std::borrow::Cow;

use asset_runtime::TextureFormat;
use asset_runtime::layout::texture::half_from_f32;
use serde::Serialize;

use super::threads::for_each_chunk;
use super::{Image, Raster, Sample};
use crate::Role;

/// How long an encoder may search.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// As briefly as it can.
    Fast,
    /// For as long as that clearly pays.
    Default,
    /// Several times as long, for a little more.
    Best,
}

/// The encoder of one format.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Codec {
    format: TextureFormat,
    quality: Quality,
}

/// Whole blocks of texels, which one task encodes.
struct Band<'a, S> {
    texels: &'a [[S; 4]],
    width: u32,
    height: u32,
}

impl Codec {
    /// `None` for ASTC and ETC2, unless the `mobile` feature is on.
    pub fn new(format: TextureFormat, quality: Quality) -> Option<Self> {
        let is_mobile = matches!(format, TextureFormat::Astc { .. }) || is_etc2(format);
        (cfg!(feature = "mobile") || !is_mobile).then_some(Self { format, quality })
    }

    /// Builds the tables of a format's encoder ahead of time. BC7's take as long as decoding a
    /// picture.
    pub fn prepare(format: TextureFormat) {
        if format.with_srgb(false) == TextureFormat::Bc7RgbaUnorm {
            bc7::prepare();
        }
    }

    pub(super) fn encode(self, image: &Image, role: Role) -> Vec<u8> {
        match self.format {
            TextureFormat::Rgba16Unorm => image.as_raster::<u16>(role).bytes().to_vec(),
            TextureFormat::Rgba16Float => halves(&image.as_raster(role), f32::MIN).bytes().to_vec(),
            TextureFormat::Bc6hRgbUfloat => self
                .in_bands(&halves(&image.as_raster(role), 0.0), &|band, out| {
                    bc::encode_hdr(self, band, out)
                }),
            _ => self.encode_bytes(&image.as_raster(role), role),
        }
    }

    fn encode_bytes(self, raster: &Raster<u8>, role: Role) -> Vec<u8> {
        match self.format.with_srgb(false) {
            TextureFormat::Rgba8Unorm => raster.bytes().to_vec(),
            TextureFormat::Bc7RgbaUnorm => {
                self.in_bands(raster, &|band, out| bc7::encode(self.quality, band, out))
            }
            #[cfg(feature = "mobile")]
            TextureFormat::Astc { .. } => {
                self.in_bands(raster, &|band, out| astc::encode(self, band, out))
            }
            #[cfg(feature = "mobile")]
            format if is_etc2(format) => {
                self.in_bands(raster, &|band, out| etc2::encode(self, band, out))
            }
            _ => self.in_bands(raster, &|band, out| bc::encode(self, role, band, out)),
        }
    }

    /// Encodes in parallel. The bands depend on the size alone, so any number of threads gives the
    /// same bytes.
    fn in_bands<S: Sample>(
        self,
        raster: &Raster<S>,
        encode: &(dyn Fn(Band<'_, S>, &mut [u8]) + Sync),
    ) -> Vec<u8> {
        // BC7 ranks the blocks of a band. The slow encoders share work better in small ones.
        let is_bc7 = self.format.with_srgb(false) == TextureFormat::Bc7RgbaUnorm;
        let band_blocks: u32 = if is_bc7 { 4096 } else { 1024 };
        let (across, down) = self.format.block_dimensions();
        let width = raster.width.next_multiple_of(across);
        let row_bytes = self.format.bytes_per_row(width) as usize;
        let block_rows = band_blocks.div_ceil(width / across);
        let mut blocks = vec![0; self.format.image_bytes(raster.width, raster.height)];
        for_each_chunk(&mut blocks, block_rows as usize * row_bytes, &|index, out| {
            let top = index as u32 * block_rows * down;
            let height = (out.len() / row_bytes) as u32 * down;
            let texels = &padded_rows(raster, top, [width, height], (across, down));
            encode(Band { texels, width, height }, out);
        });
        blocks
    }
}

fn is_etc2(format: TextureFormat) -> bool {
    use TextureFormat::{EacRg11Unorm, Etc2Rgb8Unorm, Etc2Rgba8Unorm};
    matches!(format.with_srgb(false), Etc2Rgb8Unorm | Etc2Rgba8Unorm | EacRg11Unorm)
}

/// Rows from `top` on, filled out to whole blocks.
fn padded_rows<S: Sample>(
    raster: &Raster<S>,
    top: u32,
    [width, height]: [u32; 2],
    (across, down): (u32, u32),
) -> Cow<'_, [[S; 4]]> {
    let count = width as usize * height as usize;
    if width == raster.width && top + height <= raster.height {
        return Cow::Borrowed(&raster.texels[top as usize * width as usize..][..count]);
    }
    let mut texels = Vec::with_capacity(count);
    for y in top..top + height {
        let row = raster.row(mirrored(y, raster.height, down));
        texels.extend_from_slice(row);
        texels
            .extend((raster.width..width).map(|x| row[mirrored(x, raster.width, across) as usize]));
    }
    Cow::Owned(texels)
}

/// Fills the last block with mirror images of its visible part. Repeating only the edge would have
/// the encoder favour that, and tint the smallest levels.
fn mirrored(at: u32, length: u32, block: u32) -> u32 {
    if at < length {
        return at;
    }
    let visible = length % block;
    let phase = at % block % (2 * visible);
    length - visible + phase.min(2 * visible - 1 - phase)
}

/// The bits of 16-bit floats, none below `floor`.
fn halves(raster: &Raster<f32>, floor: f32) -> Raster<u16> {
    raster.map(|texel| texel.map(|value| half_from_f32(value.max(floor))))
}
