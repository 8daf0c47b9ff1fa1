//! BC7, by Binomial's bc7e.

use ctt_bc7enc_rdo as bc7e;

use super::Codec;
use crate::import::texture::Quality;
use crate::import::texture::image::Raster;

pub(super) fn encode(codec: Codec, raster: &Raster<u8>) -> Vec<u8> {
    let params = match codec.quality {
        Quality::Fast => bc7e::params_init_ultrafast(false),
        Quality::Default => bc7e::params_init_veryfast(false),
        Quality::Best => bc7e::params_init_slow(false),
    };
    codec.in_bands(raster, &|band, out| {
        let width = band.width as usize;
        let mut tiles = Vec::with_capacity(band.texels.len());
        for rows in band.texels.chunks(4 * width) {
            for x in (0..width).step_by(4) {
                for y in 0..4 {
                    tiles.extend(
                        rows[y * width + x..][..4].iter().map(|&texel| u32::from_ne_bytes(texel)),
                    );
                }
            }
        }
        let blocks = bc7e::compress_blocks_alloc(tiles.len() / 16, &tiles, &params);
        out.copy_from_slice(bytemuck::cast_slice(&blocks));
    })
}
