//! Checks, compiles and reflects shaders.
//!
//! A front end, for WGSL or GLSL, joins a file and all that it includes into one text, which
//! naga parses and validates. [`output`] writes the target's language, which becomes the product's
//! bytes, and [`reflect`] writes the tables in its header.

mod calls;
mod expansion;
#[cfg(feature = "glsl")]
mod glsl;
mod guard;
mod layout;
mod limits;
mod output;
mod reflect;
mod slots;
mod source;
mod structs;
mod tokens;
mod wgsl;

use std::collections::BTreeMap;

use asset_runtime::Kind;
use serde::Serialize;

use super::{Inputs, Product};
use crate::diagnostic::{Diagnostic, Result};
use crate::settings::{Table, choices, settings};
use crate::source_path::SourcePath;
use crate::target::System;
use layout::Rules;
use output::Output;
use source::Program;

choices! {
    pub(crate) enum Language {
        Auto = "auto",
        SpirV = "spirv",
        Wgsl = "wgsl",
        Msl = "msl",
        Hlsl = "hlsl",
        Glsl = "glsl",
    }
}

impl Language {
    /// Never `Auto`.
    fn on(self, system: System) -> Self {
        match (self, system) {
            (Self::Auto, System::Web) => Self::Wgsl,
            (Self::Auto, System::MacOs | System::Ios) => Self::Msl,
            (Self::Auto, System::Windows) => Self::Hlsl,
            (Self::Auto, _) => Self::SpirV,
            (language, _) => language,
        }
    }
}

settings! {
    pub(crate) struct ShaderSettings {
        /// `auto` is the language of the target's own graphics API.
        language: Language = Language::Auto,
        /// Macros in GLSL. In WGSL, the flags of `@if` and the values of constants.
        defines: Table<String> = Table::default(),
    }
}

type Defines = BTreeMap<String, String>;

/// All that shapes a shader's product.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Compilation {
    language: Language,
    system: System,
    defines: Defines,
}

impl ShaderSettings {
    pub fn compilation(&self, system: System) -> Compilation {
        Compilation { language: self.language, system, defines: self.defines.0.clone() }
    }
}

/// Gives no product for a file that only serves as an include.
pub(crate) fn import(
    path: &SourcePath,
    bytes: &[u8],
    compilation: &Compilation,
    inputs: &dyn Inputs,
) -> Result<Option<Product>> {
    guard::run(path, || compile(path, bytes, compilation, inputs))
}

fn compile(
    path: &SourcePath,
    bytes: &[u8],
    compilation: &Compilation,
    inputs: &dyn Inputs,
) -> Result<Option<Product>> {
    let Compilation { language, system, ref defines } = *compilation;
    defines.keys().try_for_each(|name| check_define(name))?;

    let program = match &*path.extension() {
        "wgsl" | "wesl" => wgsl::read(path, bytes, defines, inputs)?,
        #[cfg(feature = "glsl")]
        _ => glsl::read(path, bytes, defines, inputs)?,
        #[cfg(not(feature = "glsl"))]
        _ => return Err(super::missing_feature("GLSL", "glsl")),
    };
    let Some(program) = program else { return Ok(None) };

    // naga writes MSL and HLSL on the assumption that buffers are laid out as WGSL would.
    let wgsl = match program.wgsl.clone() {
        Err(_) if matches!(language, Language::SpirV | Language::Glsl) => String::new(),
        wgsl => wgsl?,
    };

    // On these two systems, wgpu falls back to OpenGL for many players.
    let may_meet_opengl = matches!(system, System::Web | System::Android);
    if language == Language::Glsl || (language == Language::Auto && may_meet_opengl) {
        layout::check(&program, Rules::OpenGl)?;
    }

    // WGSL would be no way out of this, since wgpu turns it into SPIR-V with the same writer.
    if language.on(system) == Language::SpirV {
        calls::check(&program)?;
    }

    let output = match output::write(&program, &wgsl, language, system) {
        Err(error) if language == Language::Auto => {
            let hint = "wgpu needs no more; set `language = \"wgsl\"` to say that this is intended";
            inputs.warn(error.context("shipping WGSL only").hint(hint).in_file(path));
            Output::wgsl(&wgsl)
        }
        output => output?,
    };
    Ok(Some(product(&program, output, &wgsl)))
}

fn product(program: &Program, output: Output, wgsl: &str) -> Product {
    Product {
        header: reflect::header(program, &output, wgsl),
        extension: Some(output.extension()),
        structs: structs::in_buffers(program),
        ..Product::new(Kind::Shader, output.bytes)
    }
}

fn check_define(name: &str) -> Result<()> {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_word && name.starts_with(|c: char| !c.is_ascii_digit()) {
        return Ok(());
    }
    Err(Diagnostic::new(format!("`{name}` cannot be the name of a define"))
        .hint("use letters, digits and `_`, and do not start with a digit"))
}
