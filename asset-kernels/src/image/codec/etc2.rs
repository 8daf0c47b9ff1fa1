//! ETC2 and EAC, by Bartosz Taudul's etcpak.

use asset_runtime::TextureFormat;
use ctt_etcpak::{Surface, eac_rg, etc2_rgb, etc2_rgba};

use super::{Band, Codec};

pub(super) fn encode(codec: Codec, band: Band<'_, u8>, out: &mut [u8]) {
    // The encoder reads and writes whole words, so both buffers are aligned for them.
    let bgra = band.texels.iter().map(|&[r, g, b, a]| u32::from_ne_bytes([b, g, r, a]));
    let bgra: Vec<u32> = bgra.collect();
    let mut words = vec![0_u64; out.len() / 8];
    let blocks = bytemuck::cast_slice_mut(&mut words);

    let surface = Surface::new(bytemuck::cast_slice(&bgra), band.width, band.height);
    // Trying every mode in place of a guess gives no better pictures, so `quality` has no say.
    let guess_mode = true;
    match codec.format.with_srgb(false) {
        TextureFormat::Etc2Rgb8Unorm => {
            etc2_rgb::compress_blocks_into(&surface, guess_mode, blocks)
        }
        TextureFormat::Etc2Rgba8Unorm => {
            etc2_rgba::compress_blocks_into(&surface, guess_mode, blocks)
        }
        _ => eac_rg::compress_blocks_into(&surface, blocks),
    }
    out.copy_from_slice(blocks);
}
