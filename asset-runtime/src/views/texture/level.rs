//! One mip level of a texture.

#[cfg(feature = "zstd")]
use std::borrow::Cow;

use super::Texture;
use crate::layout::texture::Ktx2Level;

/// One mip level, with all of its layers and faces.
#[derive(Debug, Clone, Copy)]
pub struct TextureLevel<'a> {
    pub(super) texture: &'a Texture,
    pub(super) index: u32,
}

impl<'a> TextureLevel<'a> {
    /// The level's number, from 0 for the largest.
    pub fn index(self) -> u32 {
        self.index
    }

    /// The width in texels.
    pub fn width(self) -> u32 {
        (self.texture.width() >> self.index).max(1)
    }

    /// The height in texels.
    pub fn height(self) -> u32 {
        (self.texture.height() >> self.index).max(1)
    }

    /// The width and height rounded up to whole blocks, which is the extent of a copy to the GPU.
    pub fn physical_size(self) -> (u32, u32) {
        let (across, down) = self.texture.format().block_dimensions();
        (self.width().next_multiple_of(across), self.height().next_multiple_of(down))
    }

    /// The bytes in one row of blocks. Rows are not padded.
    pub fn bytes_per_row(self) -> u32 {
        self.texture.format().bytes_per_row(self.width())
    }

    /// The rows of blocks in one layer or face.
    pub fn rows(self) -> u32 {
        self.texture.format().rows(self.height())
    }

    /// The level as the file holds it: the blocks of a compressed format, aligned to their size,
    /// or else one Zstandard frame.
    ///
    /// # Panics
    ///
    /// If the texture [is a PNG file](Texture::is_png).
    pub fn bytes(self) -> &'a [u8] {
        let level = self.record();
        &self.texture.bytes()[level.offset as usize..][..level.length as usize]
    }

    fn record(self) -> &'a Ktx2Level {
        match self.texture.level_table() {
            Some(levels) => &levels[self.index as usize],
            None => panic!("{:?} is a PNG file: decode its `bytes()`", self.texture),
        }
    }
}

#[cfg(feature = "zstd")]
impl<'a> TextureLevel<'a> {
    /// The texels in [`Texture::format`]: each layer in turn, each face within it, rows from the
    /// top. Compressed blocks are borrowed in place. Other formats are decompressed by each call.
    ///
    /// # Panics
    ///
    /// If the texture [is a PNG file](Texture::is_png).
    pub fn pixels(self) -> Cow<'a, [u8]> {
        let mut pixels = self.stored_pixels();
        if self.texture.format() != self.texture.stored_format() {
            convert_to_half(pixels.to_mut(), self.texture.has_srgb_curve());
        }
        pixels
    }

    /// Like [`pixels`](Self::pixels), but in [`Texture::stored_format`]. Use it for the exact
    /// values of a 16-bit source, such as a height map.
    pub fn stored_pixels(self) -> Cow<'a, [u8]> {
        let (bytes, format) = (self.bytes(), self.texture.stored_format());
        if format.is_compressed() {
            return Cow::Borrowed(bytes);
        }
        let images = (self.texture.layers() * self.texture.faces()) as usize;
        let size = format.image_bytes(self.width(), self.height()) * images;
        // One wrong number must not ask for any amount of memory.
        assert_eq!(size as u64, self.record().uncompressed_length, "{:?}", self.texture);
        let mut pixels = vec![0; size];
        ruzstd::decoding::FrameDecoder::new()
            .decode_all(bytes, &mut pixels)
            .expect("the build writes each level as one Zstandard frame");
        Cow::Owned(pixels)
    }
}

/// Turns `Rgba16Unorm` texels into linear `Rgba16Float` ones.
#[cfg(feature = "zstd")]
fn convert_to_half(texels: &mut [u8], srgb: bool) {
    use crate::layout::texture::{half_from_f32, linear_from_srgb};

    for (index, sample) in texels.as_chunks_mut().0.iter_mut().enumerate() {
        let value = f32::from(u16::from_le_bytes(*sample)) / f32::from(u16::MAX);
        let is_alpha = index % 4 == 3;
        let linear = if srgb && !is_alpha { linear_from_srgb(value) } else { value };
        *sample = half_from_f32(linear).to_le_bytes();
    }
}
