//! Bounds on a shader's size and nesting, which keep the parsers within their stack and their time.

use crate::diagnostic::{Diagnostic, Result};

/// The bytes of a shader and all that it includes.
const BYTES: usize = 4 << 20;
/// The files that one shader includes or imports.
const FILES: usize = 256;
/// Tokens, after macros are expanded.
pub(super) const TOKENS: usize = 1 << 20;
/// Brackets within brackets.
pub(super) const BRACKETS: usize = 64;
/// The tokens of one expression or `else if` chain, each of which may deepen the syntax tree.
const CHAIN: usize = 4096;
/// Top-level declarations, each of which may lengthen a chain of calls.
const DECLARATIONS: usize = 4096;
/// The tokens of one function or table, in whose length naga's time is quadratic. It is some
/// 3,000 lines.
const BODY: usize = 1 << 15;
/// Past this many `[` within each other, they are the likely reason for passing a limit.
const USUAL_SUBSCRIPTS: u32 = 4;

pub(super) fn exceeded(limit: usize, what: &str) -> Diagnostic {
    Diagnostic::new(format!("the shader has more than {limit} {what}"))
        .hint("split it into smaller parts")
}

/// Counts the files of one shader.
#[derive(Default)]
pub(super) struct Size {
    files: usize,
    bytes: usize,
}

impl Size {
    pub fn add_file(&mut self, bytes: &[u8]) -> Result<()> {
        self.files += 1;
        self.bytes += bytes.len();
        match *self {
            Self { files, .. } if files > FILES => Err(exceeded(FILES, "files")),
            Self { bytes, .. } if bytes > BYTES => Err(exceeded(BYTES, "bytes")),
            _ => Ok(()),
        }
    }
}

/// Follows the tokens of one shader, and bounds the depth of its syntax tree without parsing.
#[derive(Default)]
pub(super) struct Nesting {
    tokens: usize,
    declarations: usize,
    /// The tokens that lead to this point, at every level of brackets.
    chain: usize,
    /// The length of the chain at each open bracket.
    brackets: Vec<usize>,
    statement_ended: bool,
    /// The `[` that are open.
    subscripts: u32,
    /// The tokens since the outermost bracket opened.
    body: usize,
}

impl Nesting {
    pub fn add(&mut self, token: &str) -> Result<()> {
        if token == "," || (self.statement_ended && token != "else") {
            self.chain = self.brackets.last().copied().unwrap_or_default();
            self.declarations += usize::from(self.brackets.is_empty());
        }
        self.statement_ended = matches!(token, ";" | "}");
        self.chain += 1;
        self.count(token);
        match token {
            "(" | "[" | "{" => self.brackets.push(self.chain),
            ")" | "]" | "}" => self.chain = self.brackets.pop().unwrap_or_default(),
            _ => {}
        }

        let counts = [
            (self.tokens, TOKENS, "tokens"),
            (self.body, BODY, "tokens in one function or table"),
            (self.declarations, DECLARATIONS, "declarations"),
            (self.brackets.len(), BRACKETS, "levels of brackets"),
            (self.chain, CHAIN, "tokens in one expression or `else if` chain"),
        ];
        let Some(&(_, limit, what)) = counts.iter().find(|(count, limit, _)| count > limit) else {
            return Ok(());
        };
        let error = exceeded(limit, what);
        let remedy = "each `[ ]` doubles what it holds, so keep the inner indices in variables";
        Err(if self.subscripts > USUAL_SUBSCRIPTS { error.hint(remedy) } else { error })
    }

    fn count(&mut self, token: &str) {
        // naga reads an `out` argument or the target of `+=` twice, and those nest in subscripts.
        let readings = 1 << self.subscripts;
        self.tokens += readings;
        self.body = if self.brackets.is_empty() { 0 } else { self.body + readings };
        match token {
            "[" => self.subscripts += 1,
            "]" => self.subscripts = self.subscripts.saturating_sub(1),
            _ => {}
        }
    }
}
