//! The names of the files that `generate_each` makes, such as `thumbs/{stem}.png`.

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::files::Possible;
use crate::source_path::SourcePath;

type Part = fn(&SourcePath) -> String;

const PARTS: [(&str, Part); 5] = [
    ("path", |source| source.to_string()),
    ("folder", |source| source.folder().to_string()),
    ("name", |source| source.file_name().into()),
    ("stem", |source| source.stem().into()),
    ("extension", |source| source.extension()),
];

/// Literal text, with a part of the source's path before each piece but the first.
pub(super) struct Template {
    start: String,
    rest: Vec<(Part, String)>,
}

impl Template {
    pub fn parse(text: &str) -> Result<Self> {
        let mut pieces = text.split('{');
        let start = pieces.next().unwrap_or_default().into();
        let rest = pieces.map(|piece| {
            let (name, literal) = piece.split_once('}').unwrap_or(("", ""));
            let part = PARTS.iter().find(|(known, _)| *known == name).ok_or_else(|| {
                Diagnostic::new(format!("`{text}` has an unknown part in braces"))
                    .suggest(name, PARTS.map(|(name, _)| name))
            })?;
            Ok((part.1, literal.into()))
        });
        Ok(Self { start, rest: rest.collect::<Result<_>>()? })
    }

    pub fn fill(&self, source: &SourcePath) -> Result<SourcePath> {
        let rest = self.rest.iter().flat_map(|(part, literal)| [part(source), literal.clone()]);
        SourcePath::parse(&[self.start.clone()].into_iter().chain(rest).collect::<String>())
    }

    /// What is known of the names before the sources are.
    pub fn possible(&self) -> Possible {
        let end = self.rest.last().map_or(&self.start, |(_, literal)| literal);
        // The start is read as a path, with a stand-in for whatever follows it.
        let start = SourcePath::parse(&format!("{}*", self.start)).unwrap_or_default();
        Possible {
            start: start.as_str().trim_end_matches('*').into(),
            end: SourcePath::composed(end.rsplit(['/', '\\']).next().unwrap_or_default())
                .to_string(),
        }
    }
}
