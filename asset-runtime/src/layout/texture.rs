//! The fixed parts of a KTX 2.0 file: <https://registry.khronos.org/KTX/specs/2.0/ktxspec.v2.html>.

use bytemuck::{Pod, Zeroable};

/// The start of the file. One [`Ktx2Level`] follows for each level, the largest first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Ktx2Header {
    pub identifier: [u8; 12],
    pub vk_format: u32,
    pub type_size: u32,
    pub width: u32,
    pub height: u32,
    pub depth: u32,
    /// Zero unless the texture is an array.
    pub layers: u32,
    pub faces: u32,
    pub levels: u32,
    pub supercompression: u32,
    pub descriptor_offset: u32,
    pub descriptor_length: u32,
    pub metadata_offset: u32,
    pub metadata_length: u32,
    pub global_data: [u64; 2],
}

impl Ktx2Header {
    pub const IDENTIFIER: [u8; 12] = *b"\xABKTX 20\xBB\r\n\x1A\n";
    pub const ZSTANDARD: u32 = 2;
}

/// Where one level lies in the file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Ktx2Level {
    pub offset: u64,
    pub length: u64,
    pub uncompressed_length: u64,
}

/// Removes the sRGB curve from a value between 0 and 1.
///
/// The systems' maths libraries disagree in the last bit, which rounding from `f64` hides.
pub fn linear_from_srgb(value: f32) -> f32 {
    let value = f64::from(value);
    (if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }) as f32
}

/// The bits of the nearest finite 16-bit float. NaN gives zero.
pub fn half_from_f32(value: f32) -> u16 {
    const LARGEST: f32 = 65504.0;
    const SMALLEST_NORMAL: f32 = 1.0 / 16384.0;
    const SUBNORMAL_STEPS: f32 = 16_777_216.0;
    const BIAS_DIFFERENCE: u32 = (127 - 15) << 23;
    const DROPPED_BITS: u32 = 23 - 10;

    let sign = if value < 0.0 { 0x8000 } else { 0 };
    let magnitude = value.abs().clamp(0.0, LARGEST);
    if magnitude >= SMALLEST_NORMAL {
        let rounded = magnitude.to_bits() - BIAS_DIFFERENCE + (1 << (DROPPED_BITS - 1));
        sign | (rounded >> DROPPED_BITS) as u16
    } else {
        sign | (magnitude * SUBNORMAL_STEPS + 0.5) as u16
    }
}
