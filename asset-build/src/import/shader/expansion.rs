//! Bounds what a shader's types and values come to when they are written out in full.
//!
//! naga visits a struct or a constant once for each use, so a few declarations that each hold two
//! of the last take exponential time. It does so while parsing, so these are counted in the tokens.

use std::collections::HashMap;

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{AddressSpace, Function, Module, Span, TypeInner};

use super::limits::exceeded;
use super::source::{Source, functions};
use super::tokens::Token;
use crate::diagnostic::Result;

/// The structs, aliases and constants within one, each counted as often as it is held.
const PARTS: usize = 1 << 18;
/// The bytes of a value outside a buffer, which some languages fill or copy number by number.
const VALUE_BYTES: u32 = 4 << 20;

/// `tokens` are those of `source`, after any macros.
pub(super) fn check_declarations(source: &Source, tokens: &[Token]) -> Result<()> {
    let declarations: Vec<_> = declarations(tokens).collect();
    let mut counter = Counter {
        held: declarations.iter().map(|(name, held)| (name.text, &held[..])).collect(),
        counted: HashMap::new(),
    };
    match declarations.iter().find(|(name, _)| counter.parts(name.text) > PARTS) {
        None => Ok(()),
        Some((Token { offset, text }, _)) => {
            let what = format!("nested structs or constants in `{}`", source.written_name(text));
            let error = exceeded(PARTS, &what).hint("hold repeated parts in an array, in a buffer");
            Err(source.place(Span::from(*offset..offset + 1), error))
        }
    }
}

/// The name of each struct, alias and constant, with the words that may name what it holds.
fn declarations<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = (Token<'a>, Vec<&'a str>)> {
    let is_keyword = |token: &Token| matches!(token.text, "struct" | "alias" | "const");
    tokens.chunk_by(move |_, next| !is_keyword(next)).filter_map(move |run| {
        let (keyword, rest) = run.split_first().filter(|(first, _)| is_keyword(first))?;
        let end = if keyword.text == "struct" { "}" } else { ";" };
        let declaration = rest.split(|token| token.text == end).next()?;
        if keyword.text != "const" {
            let (&name, body) = declaration.split_first()?;
            return Some((name, body.iter().map(|token| token.text).collect()));
        }
        // The type comes before the name in GLSL, and after a colon in WGSL.
        let after_name = declaration.iter().position(|it| matches!(it.text, "=" | ":" | "["))?;
        // Arithmetic leaves one value, so only whole arguments are held.
        let arguments = declaration.array_windows().filter_map(|[before, word, after]| {
            (matches!(before.text, "(" | ",") && matches!(after.text, ")" | ","))
                .then_some(word.text)
        });
        Some((*declaration[..after_name].last()?, arguments.collect()))
    })
}

struct Counter<'a> {
    held: HashMap<&'a str, &'a [&'a str]>,
    counted: HashMap<&'a str, usize>,
}

impl<'a> Counter<'a> {
    fn parts(&mut self, name: &'a str) -> usize {
        // Taking it out ends a cycle, which naga reports.
        if let Some(held) = self.held.remove(name) {
            let parts = held.iter().map(|word| self.parts(word)).fold(1, usize::saturating_add);
            self.counted.insert(name, parts);
        }
        self.counted.get(name).copied().unwrap_or(0)
    }
}

pub(super) fn check_values(source: &Source, module: &Module, info: &ModuleInfo) -> Result<()> {
    let check = |ty: &TypeInner, span| {
        if ty.try_size(module.to_ctx()).is_some_and(|bytes| bytes <= VALUE_BYTES) {
            return Ok(());
        }
        let error = exceeded(VALUE_BYTES as usize, "bytes in one variable or value")
            .hint("keep it in a storage buffer, and read or write one element at a time");
        Err(source.place(span, error))
    };
    let check_function = |function: &Function, info: &FunctionInfo| {
        let Function { local_variables, expressions, .. } = function;
        for (handle, local) in local_variables.iter() {
            check(&module.types[local.ty].inner, local_variables.get_span(handle))?;
        }
        expressions.iter().try_for_each(|(handle, _)| {
            check(info[handle].ty.inner_with(&module.types), expressions.get_span(handle))
        })
    };

    for (handle, global) in module.global_variables.iter() {
        if let AddressSpace::Private | AddressSpace::WorkGroup = global.space {
            check(&module.types[global.ty].inner, module.global_variables.get_span(handle))?;
        }
    }
    functions(module, info).try_for_each(|(function, info)| check_function(function, info))
}
