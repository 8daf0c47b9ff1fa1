//! Splits a shader just far enough to find words in it. It accepts any text.

use std::iter;

use super::limits::Nesting;
use super::source::is_word;
use crate::diagnostic::Result;

/// A name with the path before it, a number, or one other character.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub offset: usize,
    pub text: &'a str,
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    iter::from_fn(move || {
        rest = skip_blank(rest);
        let offset = text.len() - rest.len();
        let (token, after) = rest.split_at(token_length(rest)?);
        rest = after;
        Some(Token { offset, text: token })
    })
}

pub(super) fn check_nesting(text: &str, nesting: &mut Nesting) -> Result<()> {
    tokens(text).try_for_each(|token| {
        nesting.add(token.text).map_err(|error| error.at_offset(text, token.offset))
    })
}

fn token_length(text: &str) -> Option<usize> {
    let first = text.chars().next()?;
    let digits = text.strip_prefix('.').unwrap_or(text);
    if digits.starts_with(|c: char| c.is_ascii_digit()) {
        let exponents = if text.starts_with("0x") || text.starts_with("0X") { "pP" } else { "eE" };
        let mut previous = first;
        let end = text.find(|c: char| {
            let is_sign = matches!(c, '+' | '-') && exponents.contains(previous);
            previous = c;
            !(c.is_ascii_alphanumeric() || c == '.' || is_sign)
        });
        return Some(end.unwrap_or(text.len()));
    }
    let mut rest = text.trim_start_matches(is_word);
    while let Some(after) = rest.strip_prefix("::") {
        rest = after.trim_start_matches(is_word);
    }
    Some((text.len() - rest.len()).max(first.len_utf8()))
}

fn skip_blank(mut text: &str) -> &str {
    // Block comments nest.
    let mut depth = 0_usize;
    loop {
        text = text.trim_start();
        text = match text.as_bytes() {
            [b'/', b'*', ..] => {
                depth += 1;
                &text[2..]
            }
            [b'*', b'/', ..] if depth > 0 => {
                depth -= 1;
                &text[2..]
            }
            [_, ..] if depth > 0 => &text[text.ceil_char_boundary(1)..],
            [b'/', b'/', ..] => text.trim_start_matches(|c| !is_line_break(c)),
            _ => return text,
        };
    }
}

/// By "Blankspace and Line Breaks" in the WGSL specification.
fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}
