//! The names of the files that `generate_each` makes, such as `thumbs/{stem}.png`.

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::files::Possible;
use crate::source_path::SourcePath;

#[derive(Clone, Copy)]
enum Part {
    Path,
    Folder,
    Name,
    Stem,
    Extension,
}

const PARTS: [(&str, Part); 5] = [
    ("path", Part::Path),
    ("folder", Part::Folder),
    ("name", Part::Name),
    ("stem", Part::Stem),
    ("extension", Part::Extension),
];

impl Part {
    fn of(self, source: &SourcePath) -> String {
        match self {
            Self::Path => source.to_string(),
            Self::Folder => source.folder().to_string(),
            Self::Name => source.file_name().into(),
            Self::Stem => source.stem().into(),
            Self::Extension => source.extension().into(),
        }
    }
}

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
        let rest = self.rest.iter().flat_map(|(part, literal)| [part.of(source), literal.clone()]);
        SourcePath::parse(&[self.start.clone()].into_iter().chain(rest).collect::<String>())
    }

    /// What is known of the names made from sources of which only so much is known.
    pub fn possible(&self, source: &Possible) -> Possible {
        let inherited = match self.rest.first() {
            Some((Part::Path | Part::Folder, _)) => SourcePath::composed(&source.start).folder(),
            _ => SourcePath::default(),
        };
        // The start is read as a path, with a stand-in for whatever follows it.
        let start = SourcePath::parse(&format!("{}{inherited}*", self.start));
        let climbs = self.rest.iter().any(|(_, literal)| literal.contains(".."));
        let start = start.ok().filter(|_| !climbs).unwrap_or_default();
        let end = self.rest.last().map_or(&self.start, |(_, literal)| literal);
        let end = end.rsplit(['/', '\\']).next().unwrap_or_default();
        Possible {
            start: start.as_str().trim_end_matches('*').into(),
            end: SourcePath::composed(end).to_string(),
        }
    }
}
