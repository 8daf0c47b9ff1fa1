//! The smallest sources of their kinds.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage, RgbaImage};
use serde_json::json;

/// A PNG of one colour.
pub fn png(width: u32, height: u32, color: [u8; 3]) -> Vec<u8> {
    as_png(RgbImage::from_pixel(width, height, Rgb(color)))
}

/// A 4x4 PNG of one colour, with alpha.
pub fn swatch(color: [u8; 4]) -> Vec<u8> {
    as_png(RgbaImage::from_pixel(4, 4, color.into()))
}

/// A PNG that no encoder shrinks.
pub fn noisy_png(width: u32, height: u32) -> Vec<u8> {
    as_png(RgbImage::from_raw(width, height, noise(1, (3 * width * height) as usize)).unwrap())
}

/// The bytes of an image file.
pub fn image_file(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The bytes of a PNG file.
pub fn as_png(picture: impl Into<DynamicImage>) -> Vec<u8> {
    image_file(picture, ImageFormat::Png)
}

/// Adds an EXIF segment that holds only an orientation.
pub fn oriented(jpeg: &[u8], orientation: u8) -> Vec<u8> {
    let tiff = [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation][..], &[0; 6]];
    [&jpeg[..2], b"\xFF\xE1\0\x22Exif\0\0", &tiff.concat(), &jpeg[2..]].concat()
}

/// A glTF of one triangle in the node `Hull`, whose colour comes from `image`. `wrap` is a
/// sampler's code, such as 10497 for repeating.
pub fn gltf(image: &str, wrap: u32) -> String {
    // The corners (0,0,0), (1,0,0) and (0,1,0), whose first two coordinates serve as UVs too.
    let buffer =
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    let accessor =
        |kind| json!({ "bufferView": 0, "componentType": 5126, "count": 3, "type": kind });
    let mut positions = accessor("VEC3");
    (positions["min"], positions["max"]) = (json!([0, 0, 0]), json!([1, 1, 0]));
    let primitive = json!({ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 });
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "Hull", "mesh": 0 }],
        "meshes": [{ "primitives": [primitive] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{ "wrapS": wrap, "wrapT": wrap }],
        "images": [{ "uri": image }],
        "accessors": [positions, accessor("VEC2")],
        "bufferViews": [{ "buffer": 0, "byteLength": 36, "byteStride": 12 }],
        "buffers": [{ "byteLength": 36, "uri": buffer }],
    })
    .to_string()
}

/// Bytes that no compressor shrinks, and that no other seed gives.
pub fn noise(seed: u64, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}
