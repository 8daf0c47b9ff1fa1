//! Bounds what macros expand to. The preprocessor cannot be stopped while it expands one, so this
//! looks at each line before it does.

use std::collections::HashMap;

use crate::diagnostic::Result;
use crate::import::shader::limits::{BRACKETS, TOKENS, exceeded};
use crate::import::shader::tokens::tokens;

#[derive(Default)]
pub(super) struct Growth {
    macros: HashMap<String, Macro>,
    code: Calls,
    expanded: usize,
}

struct Macro {
    parameters: Vec<String>,
    body: String,
}

/// How often the tokens at this point will be copied, as the arguments of macros.
#[derive(Default)]
struct Calls {
    /// At each open parenthesis.
    open: Vec<usize>,
    /// What the last token does to its arguments, if it was a macro.
    pending: usize,
}

impl Growth {
    /// Takes what follows `#define`.
    pub fn define(&mut self, definition: &str) {
        let Some(name) = tokens(definition).next() else { return };
        let rest = &definition[name.offset + name.text.len()..];
        let (parameters, body) =
            rest.strip_prefix('(').and_then(|rest| rest.split_once(')')).unwrap_or(("", rest));
        let parameters = parameters.split(',').map(|name| name.trim().into()).collect();
        self.macros.insert(name.text.into(), Macro { parameters, body: body.into() });
    }

    pub fn add(&mut self, line: &str) -> Result<()> {
        let Self { macros, code, expanded } = self;
        Walk { macros, expanded, within: Vec::new() }.text(line, &[], code).map(drop)
    }
}

struct Walk<'a> {
    macros: &'a HashMap<String, Macro>,
    expanded: &'a mut usize,
    /// The macros that are being expanded, which do not expand again.
    within: Vec<&'a str>,
}

impl<'a> Walk<'a> {
    /// Counts the tokens that `text` gives, and returns how many of them are `parameters`.
    fn text(&mut self, text: &'a str, parameters: &[String], calls: &mut Calls) -> Result<usize> {
        let mut uses = 0;
        for token in tokens(text).map(|token| token.text) {
            let copies = calls.open.last().copied().unwrap_or(1);
            *self.expanded = self.expanded.saturating_add(copies);
            if *self.expanded > TOKENS {
                return Err(exceeded(TOKENS, "tokens"));
            }
            if calls.open.len().max(self.within.len()) > BRACKETS {
                return Err(exceeded(BRACKETS, "levels of brackets or macros"));
            }
            let pending = std::mem::take(&mut calls.pending).max(1);
            match (token, self.macros.get(token)) {
                ("(", _) => calls.open.push(copies.saturating_mul(pending)),
                (")", _) => drop(calls.open.pop()),
                _ if parameters.iter().any(|name| name == token) => uses += copies,
                (_, Some(called)) if !self.within.contains(&token) => {
                    self.within.push(token);
                    let mut inner = Calls { open: vec![copies], pending: 0 };
                    calls.pending =
                        self.text(&called.body, &called.parameters, &mut inner)? / copies;
                    self.within.pop();
                }
                _ => {}
            }
        }
        Ok(uses)
    }
}
