//! Makes image files, and reads cooked textures with decoders that the pipeline does not use.

use std::io::Read;

use image::{Rgba, RgbaImage};
use ktx2::{Format, SupercompressionScheme};
use texture2ddecoder as blocks;

pub use crate::samples::{as_png as png, image_file as file};

/// A picture whose pixels are a function of their place.
pub fn paint([width, height]: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y)))
}

/// An opaque picture that grows red to the right and green downwards.
pub fn gradient([width, height]: [u32; 2]) -> RgbaImage {
    let ramp = |at: u32, side: u32| (64 + 32 * (2 * at + 1) / side) as u8;
    paint([width, height], |x, y| [ramp(x, width), ramp(y, height), 200, 255])
}

/// The bytes of one level of a KTX2 file, without supercompression.
pub fn level_bytes(ktx2: &[u8], level: u32) -> Vec<u8> {
    let reader = ktx2::Reader::new(ktx2).unwrap();
    let level = reader.levels().nth(level as usize).unwrap();
    let mut bytes = Vec::new();
    match reader.header().supercompression_scheme {
        None => bytes.extend(level.data),
        Some(scheme) => {
            assert_eq!(scheme, SupercompressionScheme::Zstandard);
            let mut frame = ruzstd::decoding::StreamingDecoder::new(level.data).unwrap();
            frame.read_to_end(&mut bytes).unwrap();
        }
    }
    assert_eq!(bytes.len() as u64, level.uncompressed_byte_length);
    bytes
}

/// The first picture of one level of an 8-bit or compressed KTX2 file.
pub fn level(ktx2: &[u8], level: u32) -> RgbaImage {
    pictures(ktx2, level).remove(0)
}

/// Every layer and face of one level of an 8-bit or compressed KTX2 file.
pub fn pictures(ktx2: &[u8], level: u32) -> Vec<RgbaImage> {
    let header = ktx2::Reader::new(ktx2).unwrap().header();
    let size = [header.pixel_width, header.pixel_height].map(|side| (side >> level).max(1));
    let count = (header.layer_count.max(1) * header.face_count) as usize;
    let bytes = level_bytes(ktx2, level);
    let each = bytes.chunks(bytes.len() / count);
    each.map(|bytes| decode(header.format.unwrap(), bytes, size)).collect()
}

/// One picture in an 8-bit or compressed format.
pub fn decode(format: Format, bytes: &[u8], [width, height]: [u32; 2]) -> RgbaImage {
    let (across, down) = (width as usize, height as usize);
    let mut texels = vec![0; across * down];
    let name = format!("{format:?}");
    let decoder = match name.split('_').collect::<Vec<_>>()[..] {
        ["R8G8B8A8", ..] => return RgbaImage::from_raw(width, height, bytes.to_vec()).unwrap(),
        ["BC1", ..] => blocks::decode_bc1a,
        ["BC3", ..] => blocks::decode_bc3,
        ["BC4", ..] => blocks::decode_bc4,
        ["BC5", ..] => blocks::decode_bc5,
        ["BC7", ..] => blocks::decode_bc7,
        ["ETC2", "R8G8B8", ..] => blocks::decode_etc2_rgb,
        ["ETC2", "R8G8B8A8", ..] => blocks::decode_etc2_rgba8,
        ["EAC", "R11G11", ..] => blocks::decode_eacrg,
        ["ASTC", "4x4", ..] => blocks::decode_astc_4_4,
        ["ASTC", "5x5", ..] => blocks::decode_astc_5_5,
        ["ASTC", "6x6", ..] => blocks::decode_astc_6_6,
        ["ASTC", "8x8", ..] => blocks::decode_astc_8_8,
        ["ASTC", "10x10", ..] => blocks::decode_astc_10_10,
        ["ASTC", "12x12", ..] => blocks::decode_astc_12_12,
        _ => panic!("there is no decoder for {name}"),
    };
    decoder(bytes, across, down, &mut texels).unwrap();
    paint([width, height], |x, y| {
        let [b, g, r, a] = texels[y as usize * across + x as usize].to_le_bytes();
        [r, g, b, a]
    })
}

/// The peak signal-to-noise ratio of the first `channels` of two pictures, in decibels.
pub fn psnr(a: &RgbaImage, b: &RgbaImage, channels: usize) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let squares = a.pixels().zip(b.pixels()).flat_map(|(a, b)| {
        (0..channels).map(|channel| u64::from(a[channel].abs_diff(b[channel])).pow(2))
    });
    let mean = squares.sum::<u64>() as f64 / (a.pixels().len() * channels) as f64;
    10.0 * (255.0 * 255.0 / mean).log10()
}

/// Panics unless every channel is within `tolerance` of the expected one.
#[track_caller]
pub fn assert_near(actual: Rgba<u8>, expected: [u8; 4], tolerance: u8) {
    let is_near = actual.0.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance);
    assert!(is_near, "{:?} is not within {tolerance} of {expected:?}", actual.0);
}

/// Panics unless `picture` shows all of a [`gradient`] and no more, in its first `channels`.
///
/// Coarse formats blur the ramps, but over a block or more they keep the means, which padding or
/// cropping would move.
#[track_caller]
pub fn assert_whole_gradient(picture: &RgbaImage, channels: usize, what: &str) {
    let quality = psnr(picture, &gradient(picture.dimensions().into()), channels);
    assert!(quality > 26.0, "{what}: {quality} dB");
    if picture.pixels().len() < 16 {
        return;
    }
    for channel in 0..channels.min(2) {
        let sum: f64 = picture.pixels().map(|pixel| f64::from(pixel[channel])).sum();
        let mean = sum / picture.pixels().len() as f64;
        // Half a step of BC1's five bits.
        assert!((mean - 96.0).abs() < 4.2, "{what}: channel {channel} has the mean {mean}");
    }
}
