//! BC1 to BC6H, by Intel's ISPC texture compressor.

use asset_runtime::TextureFormat;
use ctt_intel_texture_compressor::{Surface, bc1, bc3, bc4, bc5, bc6h};

use super::{Band, Codec, Quality};
use crate::Role;

fn surface<'a, S, const BYTES: usize>(band: &Band<'_, S>, data: &'a [u8]) -> Surface<'a, BYTES> {
    Surface::new(data, band.width, band.height, band.width * BYTES as u32)
}

pub(super) fn encode(codec: Codec, role: Role, band: Band<'_, u8>, out: &mut [u8]) {
    match codec.format {
        TextureFormat::Bc4RUnorm => {
            let reds: Vec<u8> = band.texels.iter().map(|texel| texel[0]).collect();
            bc4::compress_blocks_into(&surface(&band, &reds), out);
        }
        TextureFormat::Bc5RgUnorm => {
            let pairs =
                band.texels.iter().map(|&texel| (u32::from_le_bytes(texel) as u16).to_le_bytes());
            let pairs: Vec<[u8; 2]> = pairs.collect();
            bc5::compress_blocks_into(&surface(&band, pairs.as_flattened()), out);
        }
        TextureFormat::Bc1RgbaUnorm | TextureFormat::Bc1RgbaUnormSrgb => {
            bc1::compress_blocks_into(&surface(&band, band.texels.as_flattened()), out);
            // A cut-out texel turns black, which is right only where alpha is opacity.
            if role == Role::Color {
                cut_out(&band, out);
            }
        }
        _ => bc3::compress_blocks_into(&surface(&band, band.texels.as_flattened()), out),
    }
}

/// Takes the bits of unsigned 16-bit floats.
pub(super) fn encode_hdr(codec: Codec, band: Band<'_, u16>, out: &mut [u8]) {
    let settings = match codec.quality {
        Quality::Fast => bc6h::very_fast_settings(),
        Quality::Default => bc6h::basic_settings(),
        Quality::Best => bc6h::slow_settings(),
    };
    bc6h::compress_blocks_into(&settings, &surface(&band, bytemuck::cast_slice(band.texels)), out);
}

/// The encoder ignores alpha. This moves each block with transparent texels to BC1's other mode:
/// the lesser endpoint first, and indices for the two endpoints, their mean, and transparency.
fn cut_out(band: &Band<'_, u8>, blocks: &mut [u8]) {
    const TRANSPARENT: u32 = 3;
    let is_transparent = |texel: &[u8; 4]| texel[3] < 128;

    let width = band.width as usize;
    for (index, block) in blocks.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let corner = index / (width / 4) * 4 * width + index % (width / 4) * 4;
        let texels: [_; 16] = std::array::from_fn(|i| band.texels[corner + i / 4 * width + i % 4]);
        if !texels.iter().any(is_transparent) {
            continue;
        }
        let mut ends = [0, 2].map(|at| u16::from_le_bytes([block[at], block[at + 1]]));
        ends.sort_unstable();
        let [low, high] = ends.map(|rgb565| {
            let rgb565 = i32::from(rgb565);
            [(rgb565 >> 11) * 255 / 31, (rgb565 >> 5 & 63) * 255 / 63, (rgb565 & 31) * 255 / 31]
        });
        let palette = [low, high, std::array::from_fn(|i| (low[i] + high[i]) / 2)];
        let indices = texels.iter().rev().fold(0, |indices, texel| {
            let error = |&entry: &u32| -> i32 {
                (0..3).map(|i| (palette[entry as usize][i] - i32::from(texel[i])).pow(2)).sum()
            };
            let nearest = (0..TRANSPARENT).min_by_key(error).filter(|_| !is_transparent(texel));
            indices << 2 | nearest.unwrap_or(TRANSPARENT)
        });
        *block = (u64::from(indices) << 32 | u64::from(ends[1]) << 16 | u64::from(ends[0]))
            .to_le_bytes();
    }
}
