//! The levels of a texture, each half the size of the last.

use super::coverage::Coverage;
use super::{Codec, Image, Kernel, with_raster};
use crate::Role;

/// How levels are made from their source.
#[derive(Debug, Clone, Copy)]
pub struct Filtering {
    /// What the texels mean.
    pub role: Role,
    /// Level 0 picks the source's texels, and never blends them.
    pub pixel_art: bool,
    /// Multiplies colour by alpha, in linear light.
    pub premultiply: bool,
    /// Each level keeps the source's share of texels whose alpha reaches this.
    pub alpha_cutoff: Option<f32>,
}

/// Makes the levels of one picture.
pub struct Chain {
    top: Image,
    filtering: Filtering,
    coverage: Option<Coverage>,
}

impl Chain {
    /// Measures the source, and trades it for a level 0 of `size`.
    pub fn new(source: Image, size: [u32; 2], filtering: Filtering) -> Self {
        let measure = |cutoff| with_raster!(&source, raster => Coverage::of(raster, cutoff));
        let coverage = filtering.alpha_cutoff.map(measure);
        let top = if source.size() == size {
            source
        } else {
            source.resized(size, Kernel::for_resizing(filtering.pixel_art), filtering.role)
        };
        Self { top, filtering, coverage }
    }

    /// Level 0.
    pub fn into_top(self) -> Image {
        self.finish(&self.top).unwrap_or(self.top)
    }

    /// The bytes of `count` levels, the largest first.
    pub fn encode(&self, count: u32, codec: Codec) -> Vec<Vec<u8>> {
        self.encode_from(&self.top, count, codec)
    }

    /// Encodes `level` while the next `count - 1` are made from it.
    fn encode_from(&self, level: &Image, count: u32, codec: Codec) -> Vec<Vec<u8>> {
        let role = self.filtering.role;
        let halved = || with_raster!(level, raster => Image::from(raster.halved(role)));
        let (first, mut levels) = rayon::join(
            || codec.encode(self.finish(level).as_ref().unwrap_or(level), role),
            || if count > 1 { self.encode_from(&halved(), count - 1, codec) } else { Vec::new() },
        );
        levels.insert(0, first);
        levels
    }

    /// The changes that a level gets but its smaller levels must not inherit, if there are any.
    fn finish(&self, level: &Image) -> Option<Image> {
        with_raster!(level, level => {
            let restored = self.coverage.and_then(|coverage| coverage.restore(level));
            if self.filtering.premultiply {
                return Some(restored.as_ref().unwrap_or(level).premultiplied().into());
            }
            restored.map(Image::from)
        })
    }
}
