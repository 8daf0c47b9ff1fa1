//! The one type of error and warning.

use std::fmt;

use asset_runtime::internal::nearest;
use serde::{Deserialize, Serialize};

use crate::source_path::SourcePath;

/// What generators and importers return. `?` turns any error into a [`Diagnostic`].
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// An error or a warning, written for the person who made the asset: file, line, cause and remedy.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Diagnostic(Box<Details>);

/// Boxed, since a large project holds several results for each file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Details {
    /// For what a script printed: the subject of its step, and its turn there.
    /// As the first field, it decides the order.
    printed: Option<(SourcePath, usize)>,
    file: Option<SourcePath>,
    line: Option<u32>,
    message: String,
    hint: Option<String>,
}

impl Diagnostic {
    /// States a cause. The build adds the file that it was working on, unless one is set.
    pub fn new(message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details { printed: None, file: None, line: None, message, hint: None }))
    }

    /// Adds the line, counted from 1.
    #[must_use]
    pub fn at_line(mut self, line: usize) -> Self {
        self.0.line = u32::try_from(line).ok();
        self
    }

    /// Adds the remedy.
    #[must_use]
    pub fn hint(mut self, remedy: impl fmt::Display) -> Self {
        self.0.hint = Some(remedy.to_string());
        self
    }

    /// Adds the line that holds byte `offset` of `text`.
    pub(crate) fn at_offset(self, text: &str, offset: usize) -> Self {
        self.at_line(line_of(text, offset))
    }

    /// Adds the file, unless a more precise one is already set.
    pub(crate) fn in_file(mut self, file: &SourcePath) -> Self {
        self.0.file.get_or_insert_with(|| file.clone());
        self
    }

    /// Marks this as printed in the given `turn` by the step for `subject`.
    pub(crate) fn printed_for(mut self, subject: &SourcePath, turn: usize) -> Self {
        self.0.printed = Some((subject.clone(), turn));
        self
    }

    /// Says what was going on, in front of the cause.
    pub(crate) fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// For a syntax error in `text`: points out a character on its line that only looks like code.
    pub(crate) fn unmask_lookalike(self, text: &str) -> Self {
        let line = self.line().and_then(|line| text.lines().nth((line as usize).checked_sub(1)?));
        let name = |c| match c {
            '\u{a0}' | '\u{202f}' => Some("a no-break space"),
            '\u{200b}' | '\u{feff}' => Some("a zero-width space"),
            '\u{3000}' => Some("a full-width space"),
            '“' | '”' | '‘' | '’' => Some("a curly quote"),
            _ => None,
        };
        match line.and_then(|line| line.chars().find_map(name)) {
            Some(name) => {
                self.hint(format!("this line holds {name}; outside text, type a plain one"))
            }
            None => self,
        }
    }

    /// Suggests the choice nearest to a wrong `word`, or else lists some.
    pub(crate) fn suggest<'a>(
        self,
        word: &str,
        choices: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        const LISTED: usize = 24;
        let choices: Vec<&str> = choices.into_iter().collect();
        match nearest(word, choices.iter().copied()) {
            Some(choice) => self.hint(format!("did you mean `{choice}`?")),
            None if choices.is_empty() || choices.len() > LISTED => self,
            None => self.hint(format!("use one of `{}`", choices.join("`, `"))),
        }
    }

    /// The file at fault, relative to the root.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_ref().map(SourcePath::as_str)
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u32> {
        self.0.line
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The remedy.
    pub fn remedy(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }
}

/// The line, counted from 1, that holds byte `offset` of `text`.
pub(crate) fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.file, self.0.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        f.write_str(&self.0.message)?;
        match &self.0.hint {
            Some(hint) => write!(f, "\n  help: {hint}"),
            None => Ok(()),
        }
    }
}

/// Lets `?` turn any error into a cause, in generators and importers.
impl<E: std::error::Error> From<E> for Diagnostic {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}
