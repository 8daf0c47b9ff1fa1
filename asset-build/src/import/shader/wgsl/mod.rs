//! Reads WGSL, and WESL, which adds imports and conditions to it.

#[cfg(feature = "wesl")]
mod link;

use std::collections::BTreeMap;

use naga::{Module, Span};

use super::limits::Size;
use super::source::{Program, Source, decode};
use super::tokens::{check_nesting, tokens};
use super::{Defines, expansion};
use crate::diagnostic::{Result, line_of};
use crate::import::Inputs;
use crate::source_path::SourcePath;

pub(super) fn read(
    path: &SourcePath,
    bytes: &[u8],
    defines: &Defines,
    inputs: &dyn Inputs,
) -> Result<Option<Program>> {
    Size::default().add_file(bytes)?;
    let text = decode(path, bytes)?;

    let words: Vec<&str> = tokens(&text).map(|token| token.text).collect();
    let is_wesl = words.windows(2).any(|pair| pair == ["@", "if"])
        || words.iter().any(|&w| w == "import" || w.contains("::") || defines.contains_key(w));

    // Plain WGSL goes straight to naga, which knows more extensions than the linker does.
    let source = if is_wesl {
        link::link(path, text, defines, inputs)?
    } else {
        check_nesting(&text, &mut Default::default())?;
        let path = path.clone();
        let origin = Box::new(move |text: &str, offset| (path.clone(), line_of(text, offset)));
        Source { text, origin, renamed: BTreeMap::new() }
    };

    expansion::check_declarations(&source, &tokens(&source.text).collect::<Vec<_>>())?;
    let module = parse(&source.text).map_err(|(span, message)| source.error(span, &message))?;
    Program::new(source, module)
}

pub(super) fn parse(text: &str) -> Result<Module, (Span, String)> {
    naga::front::wgsl::parse_str(text).map_err(|error| {
        let (span, label) = error.labels().next().unwrap_or_default();
        let mut message = error.message().to_owned();
        for detail in [label].into_iter().chain(error.notes()) {
            if !message.contains(detail) {
                message = format!("{message}; {detail}");
            }
        }
        (span, message)
    })
}

#[cfg(not(feature = "wesl"))]
mod link {
    use super::*;

    pub fn link(_: &SourcePath, _: String, _: &Defines, _: &dyn Inputs) -> Result<Source> {
        Err(crate::import::missing_feature("WGSL with imports, `@if` or defines", "wesl"))
    }
}
