//! Typed settings for `assets::cook_with`. A field that is `None` stays as the build has it.

use std::collections::BTreeMap;
use std::fmt::Debug;

use crate::{Filter, ShaderLanguage, Wrap};

/// Settings for one kind of asset.
pub trait Settings {
    /// Each key that is set, and its value as an asset path spells it.
    fn pairs(&self) -> Vec<(String, String)>;
}

/// The fields that are set. Each value's name in lower case is its spelling.
///
/// The fields must all be named, but for those after `;`, so that none can be forgotten.
macro_rules! pairs {
    ($settings:ident: $($key:ident),* $(; $other:ident)?) => {{
        let Self { $($key,)* $($other: _)? } = $settings;
        [$($key.as_ref().map(|value| (stringify!($key).to_owned(), spell(value)))),*]
            .into_iter()
            .flatten()
    }};
}

fn spell(value: &impl Debug) -> String {
    format!("{value:?}").to_lowercase().replace(['[', ']', ' '], "")
}

/// The settings of a texture, under the names that `build.rhai` has for them.
#[derive(Debug, Clone, Default, PartialEq)]
#[allow(missing_docs, reason = "the manual explains each setting")]
pub struct TextureSettings {
    pub format: Option<Format>,
    pub gpu: Option<GpuFamily>,
    pub role: Option<Role>,
    pub mips: Option<bool>,
    pub max_size: Option<u32>,
    pub quality: Option<Quality>,
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    pub premultiply: Option<bool>,
    pub alpha_cutoff: Option<f32>,
    pub orient: Option<bool>,
    pub shape: Option<TextureShape>,
    pub columns: Option<u32>,
    pub rows: Option<u32>,
}

impl Settings for TextureSettings {
    fn pairs(&self) -> Vec<(String, String)> {
        pairs!(self: format, gpu, role, mips, max_size, quality, filter, wrap, premultiply,
            alpha_cutoff, orient, shape, columns, rows)
        .collect()
    }
}

/// The values of the setting `format`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the manual explains each format")]
#[non_exhaustive]
pub enum Format {
    Lossless,
    Gpu,
    Png,
    Bc1,
    Bc3,
    Bc4,
    Bc5,
    Bc6h,
    Bc7,
    Astc4x4,
    Astc5x5,
    Astc6x6,
    Astc8x8,
    Astc10x10,
    Astc12x12,
    Etc2,
}

/// The GPUs that [`Format::Gpu`] is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GpuFamily {
    /// Those that read BC.
    Desktop,
    /// Those that read ASTC.
    Mobile,
    /// Either, so the texture is not compressed.
    Any,
}

/// What a picture is cut into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextureShape {
    /// Nothing.
    Flat,
    /// The six faces of a cube.
    Cube,
    /// The layers of an array.
    Array,
}

/// What a texture's numbers mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Colour, encoded as sRGB.
    Color,
    /// Tangent-space directions.
    Normal,
    /// Anything else.
    Data,
}

/// How long an encoder may search.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Quality {
    /// Briefly.
    Fast,
    /// As long as it pays.
    Default,
    /// To the end.
    Best,
}

/// The settings of a scene, which hold for its parts as well.
#[derive(Debug, Clone, Default, PartialEq)]
#[allow(missing_docs, reason = "the manual explains each setting")]
pub struct SceneSettings {
    pub scale: Option<f32>,
    pub up: Option<Up>,
    pub simplify: Option<f32>,
    pub lods: Option<Vec<f32>>,
    pub lock_border: Option<bool>,
}

impl Settings for SceneSettings {
    fn pairs(&self) -> Vec<(String, String)> {
        pairs!(self: scale, up, simplify, lods, lock_border).collect()
    }
}

/// The axis that points up in a source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Up {
    /// As in glTF.
    Y,
    /// As in Blender and most CAD programs.
    Z,
}

/// The settings of a shader.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ShaderSettings {
    /// The language of the code.
    pub language: Option<ShaderLanguage>,
    /// Defines to add to those of the build, or to replace them.
    pub defines: BTreeMap<String, String>,
}

impl Settings for ShaderSettings {
    fn pairs(&self) -> Vec<(String, String)> {
        let pair = |(name, value): (_, &String)| (format!("defines.{name}"), value.clone());
        pairs!(self: language; defines).chain(self.defines.iter().map(pair)).collect()
    }
}
