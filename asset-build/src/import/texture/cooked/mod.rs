//! Textures in a GPU's format: those that we make, and files that come cooked.

mod dds;
mod ktx2;
mod pass_through;

use asset_runtime::layout::texture::Ktx2Header;
use asset_runtime::{Kind, TextureFormat};

use super::shape::MAX_LAYERS;
use super::{Levels, Quality};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Product;

/// The longest side that current GPUs take.
pub(crate) const MAX_SIDE: u32 = 16384;

/// A whole texture, before it is put in a file.
pub(super) struct Cooked {
    pub format: TextureFormat,
    pub size: [u32; 2],
    /// Zero unless the texture is an array.
    pub layers: u32,
    pub faces: u32,
    /// Whether colours carry the sRGB curve, which not every format can say.
    pub srgb: bool,
    pub premultiplied: bool,
    /// The largest first. Each holds its layers in turn, and the faces within them.
    pub levels: Vec<Vec<u8>>,
}

/// A KTX2 or DDS source.
pub(super) struct CookedFile {
    texture: Cooked,
    /// False for older DDS files, which cannot tell colour from data.
    states_curve: bool,
}

/// Reads a KTX2 or DDS file, or gives `None` for anything else.
pub(super) fn read(bytes: &[u8]) -> Option<Result<CookedFile>> {
    if bytes.starts_with(&Ktx2Header::IDENTIFIER) {
        Some(ktx2::read(bytes))
    } else {
        bytes.starts_with(dds::MAGIC).then(|| dds::read(bytes))
    }
}

/// How a file stores its texels.
#[derive(Clone, Copy)]
enum Texels {
    Gpu(TextureFormat),
    /// This many bytes each, with red, green, blue and alpha at these offsets. Not every GPU reads
    /// such orders, so they become RGBA. An offset may also be [`ZERO`] or [`ONE`].
    Bytes(usize, [usize; 4]),
}

/// Offsets past any texel, for a channel that is not stored.
const ONE: usize = 4;
const ZERO: usize = 5;

impl Texels {
    fn format(self) -> TextureFormat {
        match self {
            Self::Gpu(format) => format,
            Self::Bytes(..) => TextureFormat::Rgba8Unorm,
        }
    }

    /// The bytes that a file holds for one layer or face of a level.
    fn image_bytes(self, size: [u32; 2], level: u32) -> usize {
        let [width, height] = level_size(size, level);
        match self {
            Self::Gpu(format) => format.image_bytes(width, height),
            Self::Bytes(count, _) => width as usize * height as usize * count,
        }
    }

    /// Adds stored texels to a level, in [`Self::format`].
    fn append(self, stored: &[u8], level: &mut Vec<u8>) {
        match self {
            Self::Gpu(_) => level.extend_from_slice(stored),
            Self::Bytes(count, offsets) => {
                let channel = |texel: &[u8], at| match at {
                    ZERO => 0,
                    ONE => u8::MAX,
                    _ => texel[at],
                };
                let texels = stored.chunks_exact(count);
                level.extend(texels.flat_map(|texel| offsets.map(|at| channel(texel, at))));
            }
        }
    }
}

fn level_size(size: [u32; 2], level: u32) -> [u32; 2] {
    size.map(|side| (side >> level).max(1))
}

impl Cooked {
    pub fn into_product(self, quality: Quality) -> Result<Product> {
        let file = ktx2::write(self, quality)?;
        Ok(Product { extension: Some("ktx2"), ..Product::new(Kind::Texture, file) })
    }

    /// The layers times the faces.
    fn images(&self) -> usize {
        self.layers.max(1) as usize * self.faces as usize
    }

    /// Checks what a file's header claims, before any level is read.
    fn check_header(&self, depth: u32, levels: u32) -> Result<()> {
        const MAX_BYTES: usize = 2 << 30;
        let [width, height] = self.size;
        if depth > 1 {
            return Err(unsupported("a 3D texture"));
        }
        let is_cube = self.faces == 6 && width == height;
        if width.min(height) == 0
            || !(self.faces == 1 || is_cube)
            || levels > Levels::ALL.count(self.size)
        {
            return Err(damaged("its size, faces and levels disagree"));
        }
        if width.max(height) > MAX_SIDE
            || self.layers > MAX_LAYERS
            || self.format.image_bytes(width, height).saturating_mul(self.images()) > MAX_BYTES
        {
            let cause = format!("a texture of {width}x{height}x{} is too large", self.images());
            let limits =
                format!("keep it within {MAX_SIDE} on a side, {MAX_LAYERS} layers and 2 GiB");
            return Err(Diagnostic::new(cause).hint(limits));
        }
        Ok(())
    }
}

fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("this cooked texture cannot be read: {cause}"))
        .hint("export it again, or restore it from version control")
}

fn unsupported(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("this file holds {what}, which is not supported"))
        .hint("use the image that it was made from, or ship it untouched with `kind = \"bytes\"`")
}
