//! Globs over source paths.

use globset::{GlobBuilder, GlobSet};

use crate::diagnostic::{Diagnostic, Result};
use crate::source_path::{SourcePath, lower_case};

const WILDCARDS: [char; 6] = ['*', '?', '[', ']', '{', '}'];

/// A glob relative to the root. `*` stays inside one folder, a plain name matches that file or
/// all below that folder, and case is ignored.
#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    text: SourcePath,
    folded: String,
    glob: Option<GlobSet>,
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self> {
        let text = SourcePath::parse(text)?;
        let folded = text.as_str().to_lowercase();
        let glob = folded.contains(WILDCARDS).then(|| {
            let glob = GlobBuilder::new(&folded).literal_separator(true).build();
            // Unlike a lone glob, a set reports one that is too complex without a panic.
            glob.and_then(|glob| GlobSet::new([glob])).map_err(|error| {
                Diagnostic::new(format!("`{text}` is not a pattern: {}", error.kind()))
                    .hint("put a special character in brackets to match it, as in `[{]`")
            })
        });
        Ok(Self { glob: glob.transpose()?, text, folded })
    }

    pub fn as_str(&self) -> &str {
        self.text.as_str()
    }

    pub fn matches(&self, path: &SourcePath) -> bool {
        let path = lower_case(path.as_str());
        // The literal reading comes first, so `tree [old].png` matches the file of that name.
        let below = path
            .strip_prefix(&self.folded)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || self.folded.is_empty());
        below || self.glob.as_ref().is_some_and(|glob| glob.is_match(&*path))
    }

    /// Whether this might match some path that has `start` and `end`.
    pub fn may_match(&self, start: &str, end: &str) -> bool {
        let (start, end) = (start.to_lowercase(), end.to_lowercase());
        let own_start = self.literal_start();
        let own_end = self.folded.rsplit_once(WILDCARDS).map_or("", |(_, end)| end);
        (start.starts_with(own_start) || own_start.starts_with(&start))
            && (end.ends_with(own_end) || own_end.ends_with(&end))
    }

    /// Grows from general to specific: by the names that lead with no wildcard, then by the
    /// literal characters.
    pub fn specificity(&self) -> (usize, usize) {
        let names = self.folded.split('/').filter(|name| !name.is_empty());
        let literal = |c: &char| *c != '/' && !WILDCARDS.contains(c);
        (
            names.take_while(|name| !name.contains(WILDCARDS)).count(),
            self.folded.chars().filter(literal).count(),
        )
    }

    pub fn matches_nothing(&self) -> Diagnostic {
        Diagnostic::new(format!("the pattern `{}` matches nothing", self.text))
            .hint("patterns are relative to the root, and `*` stays inside one folder")
    }

    /// How every match starts, in lower case.
    pub fn literal_start(&self) -> &str {
        self.folded.split(WILDCARDS).next().unwrap_or_default()
    }
}
