//! ASTC, by Arm's astcenc.

use std::cell::RefCell;

use ctt_astcenc::bindings::{astcenc_image, astcenc_type_ASTCENC_TYPE_U8};
use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle, config_init};

use super::{Band, Codec, Quality};

thread_local! {
    /// A context builds tables for longer than a band takes, so each thread keeps those it has used.
    static CONTEXTS: RefCell<Vec<(Codec, Context)>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn encode(codec: Codec, band: Band<'_, u8>, out: &mut [u8]) {
    // The encoder only reads through this pointer.
    let mut slices = [band.texels.as_ptr().cast_mut().cast()];
    let mut image = astcenc_image {
        dim_x: band.width,
        dim_y: band.height,
        dim_z: 1,
        data_type: astcenc_type_ASTCENC_TYPE_U8,
        data: slices.as_mut_ptr(),
    };
    CONTEXTS.with_borrow_mut(|contexts| {
        let index = contexts.iter().position(|(known, _)| *known == codec).unwrap_or_else(|| {
            contexts.push((codec, context(codec)));
            contexts.len() - 1
        });
        let encoded = contexts[index].1.compress(&mut image, Swizzle::IDENTITY, out);
        encoded.expect("a band and its output hold the same blocks");
    });
}

fn context(codec: Codec) -> Context {
    let profile = if codec.format.is_srgb() { Profile::LdrSrgb } else { Profile::Ldr };
    let preset = match codec.quality {
        Quality::Fast => Preset::Fast,
        Quality::Default => Preset::Medium,
        Quality::Best => Preset::Thorough,
    };
    let (across, down) = codec.format.block_dimensions();
    config_init(profile, across, down, 1, preset, Flags::SELF_DECOMPRESS_ONLY)
        .and_then(|config| Context::new(&config))
        .expect("the encoder takes every block size and preset")
}
