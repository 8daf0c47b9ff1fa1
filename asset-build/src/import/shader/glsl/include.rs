//! Expands `#include`, which naga's preprocessor lacks.

use std::collections::BTreeSet;

use pp_rs::token::TokenValue;

use super::Macros;
use super::growth::Growth;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Inputs;
use crate::import::shader::limits::{self, Nesting, Size};
use crate::import::shader::source::{decode, is_word};
use crate::import::shader::tokens::check_nesting;
use crate::source_path::SourcePath;

/// Includes within includes.
const DEPTH: usize = 32;

/// The file and line behind each line of the expanded text. It is never empty.
pub(super) type Lines = Vec<(SourcePath, usize)>;

pub(super) fn expand(
    path: &SourcePath,
    bytes: &[u8],
    macros: &Macros,
    inputs: &dyn Inputs,
) -> Result<(String, Lines)> {
    let mut expansion = Expansion {
        macros,
        inputs,
        text: String::new(),
        lines: Vec::new(),
        directives: String::new(),
        open_conditions: 0,
        stack: Vec::new(),
        once: BTreeSet::new(),
        size: Size::default(),
        growth: Growth::default(),
        rescanned: 0,
    };
    expansion.add_file(path, bytes)?;
    Ok((expansion.text, expansion.lines))
}

struct Expansion<'a> {
    macros: &'a Macros,
    inputs: &'a dyn Inputs,
    text: String,
    lines: Lines,
    /// The preprocessor's lines so far, which decide whether an `#include` counts.
    directives: String,
    open_conditions: usize,
    stack: Vec<SourcePath>,
    /// The files that have said `#pragma once`.
    once: BTreeSet<SourcePath>,
    size: Size,
    growth: Growth,
    /// The bytes of `directives` that have been evaluated, over all includes.
    rescanned: usize,
}

impl Expansion<'_> {
    fn add_file(&mut self, path: &SourcePath, bytes: &[u8]) -> Result<()> {
        self.size.add_file(bytes)?;
        self.stack.push(path.clone());
        let text = without_comments(&decode(path, bytes)?);
        let mut number = 1;
        for line in joined_lines(&text) {
            let numbers = number..=number + line.matches('\n').count();
            let is_code = self.note_line(path, line).map_err(|error| match error.file() {
                Some(_) => error,
                None => error.in_file(path).at_line(number),
            })?;
            number = numbers.end() + 1;
            if is_code {
                self.text.extend([line, "\n"]);
                self.lines.extend(numbers.map(|number| (path.clone(), number)));
            }
        }
        self.stack.pop();
        Ok(())
    }

    /// Follows what the line does, and tells whether it goes into the text.
    fn note_line(&mut self, path: &SourcePath, line: &str) -> Result<bool> {
        let Some(directive) = line.trim_start().strip_prefix('#').map(str::trim) else {
            return self.growth.add(line).map(|()| true);
        };
        let (name, argument) =
            directive.split_at(directive.find(|c| !is_word(c)).unwrap_or(directive.len()));
        match (name, argument.trim()) {
            ("include", argument) => return self.include(path, argument).map(|()| false),
            ("pragma", "once") => drop(self.once.insert(path.clone())),
            ("define", definition) => self.growth.define(definition),
            ("if" | "ifdef" | "ifndef" | "elif", condition) => {
                check_nesting(condition, &mut Nesting::default())?;
                self.growth.add(condition)?;
                self.open_conditions += usize::from(name != "elif");
            }
            ("endif", _) => self.open_conditions = self.open_conditions.saturating_sub(1),
            _ => {}
        }
        self.directives.extend([line, "\n"]);
        Ok(true)
    }

    fn include(&mut self, from: &SourcePath, argument: &str) -> Result<()> {
        if !self.is_active()? {
            return Ok(());
        }
        let path = self.locate(from, argument)?;
        if self.once.contains(&path) {
            return Ok(());
        }
        // A guarded file may be entered a second time, and then includes nothing.
        if self.stack.iter().filter(|open| **open == path).count() > 1 {
            let cycle = self.stack.iter().rposition(|open| *open == path).unwrap_or_default();
            let names = self.stack[cycle..].iter().chain([&path]).map(SourcePath::as_str);
            let names = names.collect::<Vec<_>>().join(" → ");
            return Err(Diagnostic::new(format!("these files include each other: {names}"))
                .hint("remove one `#include`, or start each file with `#pragma once`"));
        }
        if self.stack.len() > DEPTH {
            return Err(limits::exceeded(DEPTH, "levels of includes"));
        }
        self.add_file(&path, &self.inputs.consume(&path)?)
    }

    /// Looks beside the including file, and then from the root.
    fn locate(&self, from: &SourcePath, argument: &str) -> Result<SourcePath> {
        let between = |open, close| argument.strip_prefix(open)?.strip_suffix(close);
        let name = between('"', '"').or_else(|| between('<', '>')).ok_or_else(|| {
            Diagnostic::new("this `#include` names no file").hint("write `#include \"file.glsl\"`")
        })?;
        let from_root = || self.inputs.locate(&SourcePath::default(), name.trim_start_matches('/'));
        let found = if name.starts_with('/') {
            from_root()?
        } else {
            match self.inputs.locate(from, name)? {
                None if !name.contains("..") => from_root()?,
                found => found,
            }
        };
        found.ok_or_else(|| {
            Diagnostic::new(format!("cannot find the included file `{name}`"))
                .hint("give its path from this file's folder, or from the root of the assets")
        })
    }

    /// Whether the conditions around the current line hold. The real preprocessor answers, by
    /// letting a word through or not.
    fn is_active(&mut self) -> Result<bool> {
        const RESCANNED: usize = 32 << 20;
        if self.open_conditions == 0 {
            return Ok(true);
        }
        let probe = format!("{}__included\n", self.directives);
        self.rescanned += probe.len();
        if self.rescanned > RESCANNED {
            return Err(limits::exceeded(
                RESCANNED,
                "bytes of directives to evaluate for includes",
            ));
        }
        // A faulty directive ends the search. It is reported when the whole text is read.
        let mut tokens = self.macros.preprocess(&probe).map_while(Result::ok);
        Ok(tokens.any(|token| matches!(token.value, TokenValue::Ident(_))))
    }
}

/// A backslash at the end of a line joins the next one to it.
fn joined_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    text.split(move |c| std::mem::replace(&mut previous, c) != '\\' && c == '\n')
}

/// Replaces each comment with a space, and keeps its line ends.
fn without_comments(mut text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    while let Some(slash) = text.find('/') {
        let (before, rest) = text.split_at(slash);
        kept += before;
        let length = match rest.as_bytes().get(1) {
            Some(b'/') => joined_lines(rest).next().map(str::len),
            Some(b'*') => rest[2..].find("*/").map(|end| end + 4),
            _ => {
                kept.push('/');
                text = &rest[1..];
                continue;
            }
        };
        // The preprocessor reports a comment that never ends.
        let Some(length) = length else { return kept + rest };
        kept.push(' ');
        kept.extend(rest[..length].matches('\n'));
        text = &rest[length..];
    }
    kept + text
}
