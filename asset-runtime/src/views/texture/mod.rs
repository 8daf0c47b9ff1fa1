//! The view of a texture product.

mod format;
mod level;
mod sampler;
#[cfg(feature = "wgpu")]
mod upload;

pub use format::{AstcBlock, AstcChannel, TextureFormat};
pub use level::TextureLevel;
pub use sampler::{Filter, Sampler, Wrap};

use crate::Parts;
use crate::layout::texture::{Ktx2Header, Ktx2Level};
use crate::product::Product;

/// A picture, a cube map or an array of pictures, ready for the GPU.
///
/// The first texel is the top left one. The width and height of a compressed texture are whole
/// blocks, and UVs from 0 to 1 cover exactly the picture.
#[derive(Debug, Clone)]
pub struct Texture(pub(crate) Product);

/// Offsets in a KTX2 data format descriptor.
const TRANSFER_FUNCTION: usize = 14;
const FLAGS: usize = 15;

/// Offsets in a PNG file.
const PNG_WIDTH: usize = 16;
const PNG_HEIGHT: usize = 20;

impl Texture {
    /// The whole file: KTX2, unless it [is a PNG file](Self::is_png).
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    /// Whether the texture has `format = "png"`. Such a file is for another library's loader,
    /// which takes [`bytes`](Self::bytes): this view tells its size and sampler, but has no pixels.
    pub fn is_png(&self) -> bool {
        self.header().is_none()
    }

    /// The format of [`TextureLevel::pixels`], which is the one to create the GPU's texture with.
    pub fn format(&self) -> TextureFormat {
        match self.stored_format() {
            // This has no sRGB twin, and browsers and many phones cannot sample it.
            TextureFormat::Rgba16Unorm => TextureFormat::Rgba16Float,
            format => format,
        }
    }

    /// The format in the file. It differs from [`format`](Self::format) only for a lossless 16-bit
    /// source, whose exact values are stored as `Rgba16Unorm` and uploaded as linear `Rgba16Float`.
    pub fn stored_format(&self) -> TextureFormat {
        let Some(header) = self.header() else {
            let srgb = self.0.setting("role").is_none_or(|role| role == "color");
            return TextureFormat::Rgba8Unorm.with_srgb(srgb);
        };
        TextureFormat::from_vk_format(header.vk_format).expect("the build writes known formats")
    }

    /// The width of the largest level, in texels.
    pub fn width(&self) -> u32 {
        self.header().map_or_else(|| self.png_word(PNG_WIDTH), |header| header.width)
    }

    /// The height of the largest level, in texels.
    pub fn height(&self) -> u32 {
        self.header().map_or_else(|| self.png_word(PNG_HEIGHT), |header| header.height)
    }

    /// The number of array layers: 1 unless this [is an array](Self::is_array).
    pub fn layers(&self) -> u32 {
        self.header().map_or(1, |header| header.layers.max(1))
    }

    /// Whether this is an array, even one of a single layer.
    pub fn is_array(&self) -> bool {
        self.header().is_some_and(|header| header.layers > 0)
    }

    /// The number of faces in each layer: 6 for a cube map (+X, -X, +Y, -Y, +Z, -Z), or else 1.
    pub fn faces(&self) -> u32 {
        self.header().map_or(1, |header| header.faces)
    }

    /// The number of mip levels: 1 for a texture without mips.
    pub fn level_count(&self) -> u32 {
        self.level_table().map_or(1, |levels| levels.len() as u32)
    }

    /// The mip levels, the largest first.
    pub fn levels(&self) -> impl Parts<TextureLevel<'_>> {
        (0..self.level_count()).map(|index| TextureLevel { texture: self, index })
    }

    /// One mip level, from 0 for the largest.
    ///
    /// # Panics
    ///
    /// If `index` is not below [`level_count`](Self::level_count).
    #[track_caller]
    pub fn level(&self, index: u32) -> TextureLevel<'_> {
        assert!(index < self.level_count(), "{self:?} has no level {index}");
        TextureLevel { texture: self, index }
    }

    /// The [pixels](TextureLevel::pixels) of every level, the largest first: wgpu's
    /// `TextureDataOrder::MipMajor`. Several levels are copied to join them, which going through
    /// [`levels`](Self::levels) avoids.
    ///
    /// # Panics
    ///
    /// If the texture [is a PNG file](Self::is_png).
    #[cfg(feature = "zstd")]
    pub fn pixels(&self) -> std::borrow::Cow<'_, [u8]> {
        let mut pixels = self.level(0).pixels();
        for level in self.levels().skip(1) {
            pixels.to_mut().extend_from_slice(&level.pixels());
        }
        pixels
    }

    /// How the texture asks to be sampled.
    pub fn sampler(&self) -> Sampler {
        Sampler::of(&self.0)
    }

    /// Whether colour is already multiplied by alpha.
    pub fn is_premultiplied(&self) -> bool {
        match self.descriptor_byte(FLAGS) {
            Some(flags) => flags & 1 != 0,
            None => self.0.setting("premultiply") == Some("true"),
        }
    }

    /// Whether the colours in the file carry the sRGB curve.
    pub fn has_srgb_curve(&self) -> bool {
        const SRGB: u8 = 2;
        self.stored_format().is_srgb() || self.descriptor_byte(TRANSFER_FUNCTION) == Some(SRGB)
    }

    #[inline]
    fn header(&self) -> Option<&Ktx2Header> {
        let header: &Ktx2Header =
            bytemuck::from_bytes(self.bytes().get(..size_of::<Ktx2Header>())?);
        (header.identifier == Ktx2Header::IDENTIFIER).then_some(header)
    }

    fn level_table(&self) -> Option<&[Ktx2Level]> {
        let size = self.header()?.levels as usize * size_of::<Ktx2Level>();
        Some(bytemuck::cast_slice(&self.bytes()[size_of::<Ktx2Header>()..][..size]))
    }

    fn descriptor_byte(&self, offset: usize) -> Option<u8> {
        Some(self.bytes()[self.header()?.descriptor_offset as usize + offset])
    }

    fn png_word(&self, offset: usize) -> u32 {
        u32::from_be_bytes(bytemuck::pod_read_unaligned(&self.bytes()[offset..offset + 4]))
    }
}
