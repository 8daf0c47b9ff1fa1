//! Images to GPU textures.

use std::num::NonZeroU32;

use serde::Serialize;

use super::Product;
use super::slot::{Filter, Role, Wrap};
use crate::diagnostic::{Diagnostic, Result};
use crate::settings::{choices, settings};
use crate::target::System;

choices! {
    pub(crate) enum Format {
        Lossless = "lossless",
        Gpu = "gpu",
    }
}

settings! {
    pub(crate) struct TextureSettings {
        format: Format = Format::Lossless,
        role: Role = Role::Color,
        mips: bool = false,
        max_size: Option<NonZeroU32> = None,
        filter: Filter = Filter::Linear,
        wrap: Wrap = Wrap::Repeat,
        alpha_cutoff: Option<f32> = None,
    }
}

/// All that shapes a texture's bytes and nothing else, so that equal encodings are cooked once.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Encoding;

impl TextureSettings {
    pub fn encoding(&self, _system: System) -> Result<Encoding> {
        Ok(Encoding)
    }
}

pub(crate) fn import(_bytes: &[u8], _encoding: &Encoding) -> Result<Product> {
    Err(Diagnostic::new("textures are not cooked yet"))
}
