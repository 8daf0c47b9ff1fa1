//! Reads GLSL in its Vulkan dialect.

mod growth;
mod include;

use std::collections::BTreeMap;

use naga::front::glsl::{ErrorKind, Frontend, Options};
use naga::valid::Capabilities;
use naga::{ShaderStage, Span};
use pp_rs::pp::Preprocessor;
use pp_rs::token::{PreprocessorError, Punct, TokenValue};

use super::layout::{self, Rules};
use super::limits::Nesting;
use super::source::{Program, Source, causes, decode, validate};
use super::tokens::Token;
use super::{Defines, expansion};
use crate::diagnostic::{Diagnostic, Result, line_of};
use crate::import::Inputs;
use crate::source_path::SourcePath;

/// Each stage's extension, and its name in `#pragma shader_stage(…)`.
const STAGES: [(ShaderStage, &str, &str); 3] = [
    (ShaderStage::Vertex, "vert", "vertex"),
    (ShaderStage::Fragment, "frag", "fragment"),
    (ShaderStage::Compute, "comp", "compute"),
];

pub(super) fn read(
    path: &SourcePath,
    bytes: &[u8],
    defines: &Defines,
    inputs: &dyn Inputs,
) -> Result<Option<Program>> {
    let Some(stage) = stage(path, &decode(path, bytes)?) else { return Ok(None) };
    let macros = Macros::new(defines)?;
    let (text, lines) = include::expand(path, bytes, &macros, inputs)?;
    let origin = Box::new(move |text: &str, offset| {
        lines[line_of(text, offset).min(lines.len()) - 1].clone()
    });
    let source = Source { text, origin, renamed: BTreeMap::new() };
    check_tokens(&source, &macros)?;

    let options = Options { stage, defines: macros.0.into_iter().collect() };
    let module = Frontend::default().parse(&options, &source.text).map_err(|errors| {
        let first = errors.errors.first();
        first.map_or_else(|| Diagnostic::new(&errors), |e| explain(&source, &e.kind, e.meta))
    })?;
    let program = Program::new(source, module)?;
    Ok(program.map(|program| Program { wgsl: to_wgsl(&program), ..program }))
}

fn to_wgsl(program: &Program) -> Result<String> {
    layout::check(program, Rules::Wgsl)?;
    let failed = |cause: &str| {
        Diagnostic::new(format!("cannot write the shader as WGSL: {cause}"))
            .hint("set `language` to `spirv` or `glsl` if you do not use wgpu")
    };
    let flags = naga::back::wgsl::WriterFlags::empty();
    let text = naga::back::wgsl::write_string(&program.module, &program.info, flags)
        .map_err(|error| failed(&causes(&error)))?;
    // The writer lets through some things that WGSL lacks, and the game must not be first to know.
    let checked =
        super::wgsl::parse(&text).and_then(|module| validate(&module, &text, Capabilities::all()));
    checked.map_err(|(_, message)| failed(&message))?;
    Ok(text)
}

/// From `a.frag`, `a.frag.glsl` or a pragma. A file that tells no stage is an include.
fn stage(path: &SourcePath, text: &str) -> Option<ShaderStage> {
    let name = path.file_name().to_lowercase();
    let extension = name.trim_end_matches(".glsl").rsplit_once('.').map(|(_, last)| last);
    let pragma = text.lines().find_map(|line| {
        let rest = line.trim().strip_prefix("#pragma")?.trim().strip_prefix("shader_stage")?;
        Some(rest.trim().strip_prefix('(')?.split_once(')')?.0.trim())
    });
    let found = STAGES.iter().find(|stage| Some(stage.1) == extension || Some(stage.2) == pragma);
    found.map(|stage| stage.0)
}

/// The defines as macros: `true` is 1, and `false` is left undefined so that `#ifdef` works too.
struct Macros(Defines);

impl Macros {
    fn new(defines: &Defines) -> Result<Self> {
        let mut macros = Defines::new();
        for (name, value) in defines.iter().filter(|(_, value)| *value != "false") {
            if Preprocessor::new("").add_define(name, value).is_err() {
                let message = format!("the define `{name}` is `{value}`, which is not GLSL");
                return Err(Diagnostic::new(message).hint("give a value such as `4` or `0.5`"));
            }
            macros.insert(name.clone(), if value == "true" { "1".into() } else { value.clone() });
        }
        Ok(Self(macros))
    }

    fn preprocess<'a>(&self, text: &'a str) -> Preprocessor<'a> {
        let mut preprocessor = Preprocessor::new(text);
        for (name, value) in &self.0 {
            preprocessor.add_define(name, value).expect("each value was checked");
        }
        preprocessor
    }
}

/// Checks the limits on nesting and expansion, which macros can add to.
fn check_tokens(source: &Source, macros: &Macros) -> Result<()> {
    let (mut nesting, mut expanded) = (Nesting::default(), Vec::new());
    for token in macros.preprocess(&source.text) {
        let token = token.map_err(|(error, location)| {
            explain(source, &ErrorKind::PreprocessorError(error), location.into())
        })?;
        nesting.add(spell(&token.value)).map_err(|it| source.place(token.location.into(), it))?;
        expanded.push(token);
    }
    let tokens = expanded
        .iter()
        .map(|it| Token { offset: it.location.start as usize, text: spell(&it.value) });
    expansion::check_declarations(source, &tokens.collect::<Vec<_>>())
}

/// Empty for a token that means nothing to the limits.
fn spell(token: &TokenValue) -> &str {
    match token {
        TokenValue::Ident(name) => name,
        TokenValue::Punct(Punct::LeftParen) => "(",
        TokenValue::Punct(Punct::RightParen) => ")",
        TokenValue::Punct(Punct::LeftBracket) => "[",
        TokenValue::Punct(Punct::RightBracket) => "]",
        TokenValue::Punct(Punct::LeftBrace) => "{",
        TokenValue::Punct(Punct::RightBrace) => "}",
        TokenValue::Punct(Punct::Comma) => ",",
        TokenValue::Punct(Punct::Semicolon) => ";",
        TokenValue::Punct(Punct::Equal) => "=",
        _ => "",
    }
}

fn explain(source: &Source, kind: &ErrorKind, span: Span) -> Diagnostic {
    // The preprocessor tells no place for this error.
    if let ErrorKind::PreprocessorError(PreprocessorError::UnexpectedCharacter) = kind
        && let Some((offset, stray)) = source.text.char_indices().find(|&(_, c)| !is_glsl(c))
    {
        let error = Diagnostic::new(format!("GLSL has no character {stray:?}")).hint("remove it");
        return source.place(Span::from(offset..offset + stray.len_utf8()), error);
    }
    let start = span.to_range().unwrap_or_default().start;
    let line = source.text.lines().nth(line_of(&source.text, start) - 1).unwrap_or_default().trim();
    let error = match kind {
        ErrorKind::PreprocessorError(PreprocessorError::ErrorDirective) => Diagnostic::new(line),
        ErrorKind::PreprocessorError(error) => {
            Diagnostic::new(format!("the preprocessor stopped at `{line}`: {error:?}"))
        }
        ErrorKind::InvalidVersion(_) | ErrorKind::InvalidProfile(_) => {
            Diagnostic::new(kind).hint("write GLSL as Vulkan takes it, with `#version 450`")
        }
        _ if line.contains("uniform") && has_combined_sampler(line) => Diagnostic::new(
            "a texture and its sampler cannot be one uniform",
        )
        .hint(
            "declare a `texture2D` and a `sampler`, and sample with `sampler2D(texture, sampler)`",
        ),
        _ => Diagnostic::new(kind),
    };
    source.place(span, error)
}

fn is_glsl(c: char) -> bool {
    c.is_alphanumeric() || c.is_ascii_whitespace() || "_.+-/*%<>[](){}^|&~=!:;,?#\\".contains(c)
}

fn has_combined_sampler(line: &str) -> bool {
    ["sampler1D", "sampler2D", "sampler3D", "samplerCube"].iter().any(|name| line.contains(name))
}
