//! The three depths that a channel comes in.

use std::sync::LazyLock;

use asset_runtime::layout::texture::linear_from_srgb;
use bytemuck::Pod;

use super::{AnyRaster, Image, Raster};

/// The value of one channel. Integer colours carry the sRGB curve, and float colours are linear.
pub(super) trait Sample: Pod + PartialOrd + Send + Sync {
    const OPAQUE: Self;
    const IS_FLOAT: bool = false;

    /// The stored number, on a scale where [`Self::OPAQUE`] is 1.
    fn to_unit(self) -> f32;

    fn from_unit(value: f32) -> Self;

    /// A function from a stored colour to linear light.
    fn to_light() -> impl Fn(Self) -> f32 + Sync;

    /// A function from linear light to a stored colour.
    fn from_light() -> impl Fn(f32) -> Self + Sync;

    fn into_image(raster: Raster<Self>) -> Image;

    /// The raster inside an image of this depth, or else the image.
    fn from_image(image: Image) -> Result<Raster<Self>, Image>;
}

macro_rules! image_variant {
    ($variant:ident) => {
        fn into_image(raster: Raster<Self>) -> Image {
            Image(AnyRaster::$variant(raster))
        }

        fn from_image(image: Image) -> Result<Raster<Self>, Image> {
            match image {
                Image(AnyRaster::$variant(raster)) => Ok(raster),
                other => Err(other),
            }
        }
    };
}

/// In `f64` for the same reason as [`linear_from_srgb`].
fn srgb_from_linear(light: f32) -> f32 {
    let light = f64::from(light);
    (if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 })
        as f32
}

/// Rounds `unit * top` to a whole number from 0 to `top`. NaN gives 0.
///
/// Adding 2^23 leaves the integer in the low bits of the float. Unlike `as`, this vectorises.
#[inline(always)]
fn quantize(unit: f32, top: f32) -> u32 {
    const SHIFT: f32 = 8_388_608.0;
    let above_zero = if unit > 0.0 { unit } else { 0.0 };
    let clamped = if above_zero < 1.0 { above_zero } else { 1.0 };
    (clamped * top + SHIFT).to_bits() - SHIFT.to_bits()
}

impl Sample for u8 {
    const OPAQUE: Self = Self::MAX;

    #[inline(always)]
    fn to_unit(self) -> f32 {
        f32::from(self) * (1.0 / 255.0)
    }

    #[inline(always)]
    fn from_unit(value: f32) -> Self {
        quantize(value, 255.0) as u8
    }

    fn to_light() -> impl Fn(Self) -> f32 + Sync {
        static TABLE: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|code| linear_from_srgb(code as f32 / 255.0)));
        let table = &*TABLE;
        move |code| table[usize::from(code)]
    }

    fn from_light() -> impl Fn(f32) -> Self + Sync {
        /// Five steps to the darkest code, so every code survives the round trip.
        const STEPS: usize = 1 << 14;
        const TOP: f32 = (STEPS - 1) as f32;
        static TABLE: LazyLock<[u8; STEPS]> = LazyLock::new(|| {
            std::array::from_fn(|step| u8::from_unit(srgb_from_linear(step as f32 / TOP)))
        });
        let table = &*TABLE;
        move |light| table[quantize(light, TOP) as usize % STEPS]
    }

    image_variant!(Eight);
}

impl Sample for u16 {
    const OPAQUE: Self = Self::MAX;

    #[inline(always)]
    fn to_unit(self) -> f32 {
        f32::from(self) * (1.0 / 65535.0)
    }

    #[inline(always)]
    fn from_unit(value: f32) -> Self {
        quantize(value, 65535.0) as u16
    }

    fn to_light() -> impl Fn(Self) -> f32 + Sync {
        static TABLE: LazyLock<Vec<f32>> =
            LazyLock::new(|| (0..=u16::MAX).map(|code| linear_from_srgb(code.to_unit())).collect());
        let table = TABLE.as_slice();
        move |code| table[usize::from(code)]
    }

    fn from_light() -> impl Fn(f32) -> Self + Sync {
        |light| Self::from_unit(srgb_from_linear(light))
    }

    image_variant!(Sixteen);
}

impl Sample for f32 {
    const OPAQUE: Self = 1.0;
    const IS_FLOAT: bool = true;

    #[inline(always)]
    fn to_unit(self) -> f32 {
        self
    }

    #[inline(always)]
    fn from_unit(value: f32) -> Self {
        value
    }

    fn to_light() -> impl Fn(Self) -> f32 + Sync {
        |light| light
    }

    fn from_light() -> impl Fn(f32) -> Self + Sync {
        |light| light
    }

    image_variant!(Float);
}
