//! A shader joined into one text, the way back to its files, and the module that it gives.

use std::collections::BTreeMap;
use std::error::Error;
use std::iter;

use naga::valid::{
    Capabilities, FunctionInfo, ModuleInfo, ValidationError, ValidationFlags, Validator,
};
use naga::{Binding, EntryPoint, Function, Handle, Module, Span, Type, TypeInner, UniqueArena};

use super::expansion;
use super::tokens::tokens;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::text_with_lf;
use crate::source_path::SourcePath;

/// Decodes a shader file, with `\n` at the end of each line however it was saved.
pub(super) fn decode(path: &SourcePath, bytes: &[u8]) -> Result<String> {
    text_with_lf(bytes).map_err(|error| error.in_file(path))
}

/// Finds the file and the line that an offset of the joined text came from.
type Origin = dyn Fn(&str, usize) -> (SourcePath, usize);

pub(super) struct Source {
    pub text: String,
    pub origin: Box<Origin>,
    /// The names that joining changed, each with the name that its author wrote.
    pub renamed: BTreeMap<String, String>,
}

impl Source {
    pub fn written_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamed.get(name).map_or(name, String::as_str)
    }

    pub fn validate(&self, module: &Module, allowed: Capabilities) -> Result<ModuleInfo> {
        validate(module, &self.text, allowed).map_err(|(span, message)| self.error(span, &message))
    }

    /// An error at the place in a file that `span` of the joined text came from.
    pub fn error(&self, span: Span, message: &str) -> Diagnostic {
        let message: String = message
            .split_inclusive(|c| !is_word(c))
            .flat_map(|piece| {
                let (word, rest) = piece.split_at(piece.trim_end_matches(|c| !is_word(c)).len());
                [self.written_name(word), rest]
            })
            .collect();
        self.place(span, Diagnostic::new(message))
    }

    pub fn place(&self, span: Span, error: Diagnostic) -> Diagnostic {
        let Some(range) = span.to_range() else { return error };
        let (file, line) = (self.origin)(&self.text, range.start);
        error.in_file(&file).at_line(line)
    }
}

pub(super) fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_whitespace())
}

/// A valid shader.
pub(super) struct Program {
    pub source: Source,
    pub module: Module,
    pub info: ModuleInfo,
    /// The shader as WGSL, or why WGSL cannot express it.
    pub wgsl: Result<String>,
}

impl Program {
    /// `None` if the module has no entry point.
    pub fn new(source: Source, module: Module) -> Result<Option<Self>> {
        // Only the game knows which optional features its GPU has.
        let info = source.validate(&module, Capabilities::all())?;
        expansion::check_values(&source, &module, &info)?;
        let program = Self { wgsl: Ok(source.text.clone()), source, module, info };
        Ok(Some(program).filter(|program| !program.module.entry_points.is_empty()))
    }
}

/// Every function, with the entry points last.
pub(super) fn functions<'a>(
    module: &'a Module,
    info: &'a ModuleInfo,
) -> impl Iterator<Item = (&'a Function, &'a FunctionInfo)> {
    let entries = module.entry_points.iter().enumerate();
    (module.functions.iter().map(|(handle, function)| (function, &info[handle])))
        .chain(entries.map(|(index, entry)| (&entry.function, info.get_entry_point(index))))
}

/// The name, type and binding of each argument, or of each member of one that is a struct.
pub(super) fn inputs<'a>(
    types: &'a UniqueArena<Type>,
    entry: &'a EntryPoint,
) -> impl Iterator<Item = (&'a Option<String>, Handle<Type>, &'a Option<Binding>)> {
    entry.function.arguments.iter().flat_map(|argument| match &types[argument.ty].inner {
        TypeInner::Struct { members, .. } => {
            members.iter().map(|member| (&member.name, member.ty, &member.binding)).collect()
        }
        _ => vec![(&argument.name, argument.ty, &argument.binding)],
    })
}

/// `text` is what the module was parsed from.
pub(super) fn validate(
    module: &Module,
    text: &str,
    allowed: Capabilities,
) -> Result<ModuleInfo, (Span, String)> {
    Validator::new(ValidationFlags::all(), allowed).validate(module).map_err(|error| {
        // The spans go from the function in to the expression. An entry point's own has none.
        let innermost = error.spans().map(|(span, _)| *span).filter(Span::is_defined).last();
        let span = innermost.or_else(|| {
            let ValidationError::EntryPoint { name, .. } = error.as_inner() else { return None };
            let start = tokens(text).find(|token| token.text == name)?.offset;
            Some(Span::from(start..start + name.len()))
        });
        (span.unwrap_or_default(), causes(error.as_inner()))
    })
}

/// An error and all that led to it.
pub(super) fn causes(error: &dyn Error) -> String {
    let chain = iter::successors(Some(error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
