//! The header of a sound product.

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::SoundFormat;

#[derive(Debug, Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Header {
    pub frames: u64,
    pub sample_rate: u32,
    pub channels: u16,
    pub format: SoundFormat,
}
