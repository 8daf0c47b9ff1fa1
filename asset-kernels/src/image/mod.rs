//! Pictures in memory: reading, changing, shrinking and encoding them.

mod blend;
mod chain;
mod codec;
mod compose;
mod coverage;
mod decode;
mod encode;
mod fault;
mod layers;
mod panorama;
mod raster;
mod resample;
mod sample;
mod sprite;
mod threads;

use std::borrow::Cow;

use asset_runtime::Rect;

pub use self::chain::{Chain, Filtering};
pub use self::codec::{Codec, Quality};
pub use self::compose::Channel;
pub use self::decode::Header;
pub use self::encode::FileFormat;
pub use self::fault::{Fault, MAX_SIDE, check_size};
pub use self::layers::Layers;
pub use self::resample::Kernel;
pub use self::threads::on_this_thread;

use self::blend::{Light, load_row, store_row};
use self::raster::Raster;
use self::sample::Sample;
use crate::Role;

/// RGBA texels with straight alpha, in rows from the top. Neither side is zero.
#[derive(Clone)]
pub struct Image(AnyRaster);

#[derive(Clone)]
enum AnyRaster {
    Eight(Raster<u8>),
    Sixteen(Raster<u16>),
    Float(Raster<f32>),
}

/// How each channel of a texel is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// A byte. Colours carry the sRGB curve.
    Eight,
    /// Two bytes. Colours carry the sRGB curve.
    Sixteen,
    /// An `f32`. Colours are linear.
    Float,
}

/// Evaluates generic code on the raster inside an [`Image`].
macro_rules! with_raster {
    ($image:expr, $raster:pat => $body:expr) => {
        match $image {
            Image($crate::image::AnyRaster::Eight($raster)) => $body,
            Image($crate::image::AnyRaster::Sixteen($raster)) => $body,
            Image($crate::image::AnyRaster::Float($raster)) => $body,
        }
    };
}
use with_raster;

/// Evaluates generic code with the [`Sample`] type of a [`Depth`].
macro_rules! at_depth {
    ($depth:expr, $sample:ident => $body:expr) => {
        match $depth {
            $crate::image::Depth::Eight => {
                type $sample = u8;
                $body
            }
            $crate::image::Depth::Sixteen => {
                type $sample = u16;
                $body
            }
            $crate::image::Depth::Float => {
                type $sample = f32;
                $body
            }
        }
    };
}
use at_depth;

impl Depth {
    /// The memory that a picture of `size` fills.
    pub fn bytes_for(self, [width, height]: [u32; 2]) -> u64 {
        let texel = at_depth!(self, S => size_of::<[S; 4]>());
        (u64::from(width) * u64::from(height)).saturating_mul(texel as u64)
    }
}

impl Image {
    /// Transparent black.
    pub fn new(size: [u32; 2], depth: Depth) -> Self {
        at_depth!(depth, S => Raster::<S>::new(size).into())
    }

    /// One colour, at eight bits.
    pub fn filled(size: [u32; 2], color: [f32; 4]) -> Self {
        let texel = color.map(u8::from_unit);
        Raster::from_rows(size, |_, row| row.fill(texel)).into()
    }

    /// Takes a texel for each place in `size`.
    pub fn from_rgba8([width, height]: [u32; 2], texels: Vec<[u8; 4]>) -> Self {
        Raster { width, height, texels }.into()
    }

    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        with_raster!(self, raster => raster.size())
    }

    /// How the channels are stored.
    pub fn depth(&self) -> Depth {
        match self.0 {
            AnyRaster::Eight(_) => Depth::Eight,
            AnyRaster::Sixteen(_) => Depth::Sixteen,
            AnyRaster::Float(_) => Depth::Float,
        }
    }

    /// The texels as they lie in memory.
    pub fn bytes(&self) -> &[u8] {
        with_raster!(self, raster => raster.bytes())
    }

    /// Whether nothing shows through any texel.
    pub fn is_opaque(&self) -> bool {
        with_raster!(self, raster => raster.is_opaque())
    }

    /// Whether any channel is below zero.
    pub fn has_negatives(&self) -> bool {
        let AnyRaster::Float(raster) = &self.0 else { return false };
        raster.texels.as_flattened().iter().any(|&sample| sample < 0.0)
    }

    /// The stored numbers of a texel, on a scale where 1 is opaque.
    pub fn texel(&self, [x, y]: [u32; 2]) -> [f32; 4] {
        with_raster!(self, raster => raster.row(y)[x as usize].map(Sample::to_unit))
    }

    /// Stores what [`Self::texel`] gives.
    pub fn set_texel(&mut self, [x, y]: [u32; 2], value: [f32; 4]) {
        with_raster!(self, raster => raster.row_mut(y)[x as usize] = value.map(Sample::from_unit));
    }

    /// Copies a part, which must lie inside.
    pub fn crop(&self, part: Rect) -> Self {
        with_raster!(self, raster => raster.crop(part).into())
    }

    /// Turns the picture by half a circle.
    pub fn turn_upside_down(&mut self) {
        with_raster!(self, raster => raster.texels.reverse());
    }

    /// The picture at `depth`, which costs nothing if it has that. Integers clamp what lies outside
    /// 0 to 1.
    pub fn into_depth(self, depth: Depth, role: Role) -> Self {
        at_depth!(depth, S => self.into_raster::<S>(role).into())
    }

    fn as_raster<S: Sample>(&self, role: Role) -> Cow<'_, Raster<S>> {
        with_raster!(self, raster => raster.at_depth(role))
    }

    fn into_raster<S: Sample>(self, role: Role) -> Raster<S> {
        S::from_image(self).unwrap_or_else(|other| with_raster!(other, from => from.convert(role)))
    }
}

impl<S: Sample> From<Raster<S>> for Image {
    fn from(raster: Raster<S>) -> Self {
        S::into_image(raster)
    }
}
