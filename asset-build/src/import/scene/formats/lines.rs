//! The text of OBJ, MTL and STL files: a keyword and its arguments on each line.

use std::fmt::Display;

use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub keyword: &'a str,
    /// What follows the keyword, trimmed.
    pub rest: &'a str,
}

/// ZBrush writes its vertex colours in comments that start with this.
pub(super) const POLYPAINT: &str = "#MRGB";

/// The lines that are neither blank nor comments. LF, CRLF and CR each end one.
pub(super) fn split(text: &str) -> impl Iterator<Item = Line<'_>> {
    // DOS ends a file with Ctrl-Z, and some writers pad it with zeros.
    let mut left = text.trim_end_matches(['\x1a', '\0', '\r', '\n']);
    let mut next_number = 1;
    std::iter::from_fn(move || {
        while !left.is_empty() {
            let (line, after, breaks) = first_line(left);
            let number = next_number;
            (left, next_number) = (after, number + breaks);
            let (keyword, rest) = first_word(line.trim());
            if !keyword.is_empty() && (!keyword.starts_with('#') || keyword == POLYPAINT) {
                return Some(Line { number, keyword, rest });
            }
        }
        None
    })
}

/// A line, the text after it, and how many line breaks it took. A backslash that follows a space
/// or a digit at the end of a line continues it, unless the line is a comment.
fn first_line(text: &str) -> (&str, &str, usize) {
    let bytes = text.as_bytes();
    let (mut start, mut breaks) = (0, 1);
    loop {
        let length = bytes[start..].iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let Some(end) = length.map(|length| start + length) else { return (text, "", breaks) };
        start = end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
        let continues = matches!(bytes[..end], [.., b' ' | b'\t' | b'0'..=b'9', b'\\']);
        if !continues || (breaks == 1 && text.trim_start().starts_with('#')) {
            return (&text[..end], &text[start..], breaks);
        }
        breaks += 1;
    }
}

/// Splits trimmed text into its first word and the rest.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Enough of a word to show in a message, even if it came from a binary file.
pub(super) fn excerpt(word: &str) -> String {
    word.chars().take(40).flat_map(char::escape_debug).collect()
}

impl<'a> Line<'a> {
    /// The arguments, up to any comment.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let is_gap = |c: char| c.is_whitespace() || c == '\\';
        let words = self.rest.split(is_gap).filter(|word| !word.is_empty());
        words.take_while(|word| !word.starts_with('#'))
    }

    /// All the arguments as one name, without any quotes around it or comment after it.
    #[cfg(feature = "obj")]
    pub fn name(&self) -> &'a str {
        let name = self.rest.split_once(" # ").map_or(self.rest, |(name, _)| name.trim_end());
        name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(name)
    }

    /// Up to `N` finite numbers, padded with zeros, and how many there were.
    pub fn numbers<const N: usize>(&self, at_least: usize) -> Result<([f32; N], usize)> {
        let (mut numbers, mut count) = ([0.0; N], 0);
        for word in self.words().take(N) {
            let number = word.parse().ok().filter(|number: &f32| number.is_finite());
            numbers[count] = number.ok_or_else(|| {
                self.error(format!("`{}` is not a finite number", excerpt(word)))
                    .hint("write numbers like `-1.5`, with spaces between them")
            })?;
            count += 1;
        }
        if count < at_least {
            let cause = format!("`{}` has {count} of its {at_least} numbers", self.keyword);
            return Err(self.error(cause).hint("complete the line, or export the file again"));
        }
        Ok((numbers, count))
    }

    pub fn error(&self, cause: impl Display) -> Diagnostic {
        Diagnostic::new(cause).at_line(self.number)
    }
}
