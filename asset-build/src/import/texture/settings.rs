//! What a user may set on a texture, and what that comes to on one system.

use std::num::NonZeroU32;

use asset_kernels::image::Quality;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Result};
use crate::import::slot::{Filter, Role, Wrap};
use crate::settings::{choices, settings, words};
use crate::target::System;

choices! {
    /// How texels are stored.
    pub(crate) enum Format {
        Lossless = "lossless",
        /// The usual format of the target's GPUs, for the texture's role.
        Gpu = "gpu",
        Png = "png",
        Bc1 = "bc1",
        Bc3 = "bc3",
        Bc4 = "bc4",
        Bc5 = "bc5",
        Bc6h = "bc6h",
        Bc7 = "bc7",
        Astc4x4 = "astc4x4",
        Astc5x5 = "astc5x5",
        Astc6x6 = "astc6x6",
        Astc8x8 = "astc8x8",
        Astc10x10 = "astc10x10",
        Astc12x12 = "astc12x12",
        Etc2 = "etc2",
    }
}

words!(Quality { Fast = "fast", Default = "default", Best = "best", });

choices! {
    /// What the picture is cut into.
    pub(crate) enum Shape {
        Flat = "flat",
        Cube = "cube",
        Array = "array",
    }
}

choices! {
    /// The GPUs that read the same compressed formats.
    pub(crate) enum GpuFamily {
        Desktop = "desktop",
        Mobile = "mobile",
        /// Either of the others, as in a browser, so no compressed format is safe.
        Any = "any",
    }
}

settings! {
    pub(crate) struct TextureSettings {
        /// How texels are stored. `gpu` is the usual compressed format of the target.
        format: Format = Format::Lossless,
        /// The GPUs that `format = "gpu"` is for, if not those of the target.
        gpu: Option<GpuFamily> = None,
        /// What the texels mean, which decides how they are filtered and compressed.
        role: Role = Role::Color,
        /// Whether smaller levels are made.
        mips: bool = false,
        /// The most pixels on the longer side. It never enlarges.
        max_size: Option<NonZeroU32> = None,
        /// How long the encoder may search.
        quality: Quality = Quality::Default,
        /// Whether neighbouring texels are blended. `nearest` suits pixel art.
        filter: Filter = Filter::Linear,
        /// What a sampler finds past the edges: one way for both axes, or one for each.
        wrap: Wrap = Wrap::Repeat,
        /// Multiplies colour by alpha, in linear light.
        premultiply: bool = false,
        /// The threshold of the shader's alpha test.
        alpha_cutoff: Option<f32> = None,
        /// Whether EXIF orientation is obeyed.
        orient: bool = true,
        /// What the picture is cut into.
        shape: Shape = Shape::Flat,
        /// The columns in the grid of an array's layers.
        columns: Option<NonZeroU32> = None,
        /// The rows in the grid of an array's layers.
        rows: Option<NonZeroU32> = None,
    }
}

/// A [`Format`] on one system.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) enum Storage {
    /// Anything but [`Format::Gpu`].
    Named(Format),
    Gpu(GpuFamily),
}

/// How many levels a texture gets, if it is large enough.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) struct Levels(pub u32);

impl Levels {
    pub const ONE: Self = Self(1);
    pub const ALL: Self = Self(u32::MAX);

    /// Stops at the level of one texel.
    pub fn count(self, [width, height]: [u32; 2]) -> u32 {
        self.0.min(width.max(height).ilog2() + 1)
    }
}

/// All that shapes a texture's bytes and nothing else, so that equal encodings are cooked once.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Encoding {
    pub storage: Storage,
    pub role: Role,
    pub levels: Levels,
    pub max_size: Option<NonZeroU32>,
    pub quality: Quality,
    /// Resizing picks texels and never blends them.
    pub pixel_art: bool,
    pub premultiply: bool,
    pub alpha_cutoff: Option<f32>,
    pub orient: bool,
    pub shape: Shape,
    pub grid: [Option<NonZeroU32>; 2],
}

impl TextureSettings {
    pub fn encoding(&self, system: System) -> Result<Encoding> {
        if let Some(cutoff) = self.alpha_cutoff.filter(|&cutoff| cutoff < 0.0) {
            let error = Diagnostic::new(format!("`alpha_cutoff` is {cutoff}"));
            return Err(error.hint("give a number from 0 to 1"));
        }
        if self.shape != Shape::Array && self.columns.or(self.rows).is_some() {
            let error = Diagnostic::new("`columns` and `rows` describe the layers of an array");
            return Err(error.hint("set `shape = \"array\"` too"));
        }
        if self.shape != Shape::Flat && self.format == Format::Png {
            let error = Diagnostic::new("a PNG file cannot hold a cube map or an array");
            return Err(error.hint("use `format = \"lossless\"`"));
        }

        let family = self.gpu.unwrap_or(match system {
            System::Web => GpuFamily::Any,
            System::Android | System::Ios => GpuFamily::Mobile,
            _ => GpuFamily::Desktop,
        });
        let storage = match self.format {
            Format::Gpu => Storage::Gpu(family),
            format => Storage::Named(format),
        };
        let mips = self.mips && self.format != Format::Png;
        let may_resize = self.max_size.is_some() || storage.block_side(self.role) > 1;
        // A cutoff of 0 passes every texel and one above 1 passes none, whatever their alpha.
        let alpha_cutoff = self.alpha_cutoff.filter(|&cutoff| 0.0 < cutoff && cutoff <= 1.0);
        Ok(Encoding {
            storage,
            role: self.role,
            levels: if mips { Levels::ALL } else { Levels::ONE },
            max_size: self.max_size,
            quality: self.quality,
            pixel_art: self.filter == Filter::Nearest && may_resize,
            premultiply: self.premultiply && self.role == Role::Color,
            alpha_cutoff: alpha_cutoff.filter(|_| mips || may_resize),
            orient: self.orient,
            shape: self.shape,
            grid: [self.columns, self.rows],
        })
    }
}
