//! The questions that a step can ask of the world. A step stays fresh while they get the same
//! answers.

use std::env;
use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::World;
use super::files::Pending;
use crate::digest::Digest;
use crate::pattern::Pattern;
use crate::source_path::SourcePath;
use crate::target::Target;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Query {
    /// The content of a file, or its absence.
    File(SourcePath),
    /// The files that match a pattern.
    List(String),
    Locate {
        from: SourcePath,
        reference: String,
    },
    Search {
        from: SourcePath,
        name: String,
    },
    Target(TargetField),
    Variable(String),
    /// An outside program, by the name that it was run under.
    Program(OsString),
    /// The type registered for a component, if any.
    Component(String),
    /// The functions that the build script added to Rhai, if any.
    ScriptApi,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum TargetField {
    Triple,
    Os,
    Arch,
    Mobile,
    Web,
    Release,
    Features,
    Platform,
}

/// A question, and the hash of its answer.
pub(crate) type Read = (Query, Digest);

/// What a step needs beyond the roots, for Cargo to watch.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outside {
    Variable(String),
    Program(PathBuf),
}

impl World {
    /// Both recording and checking go through here, so the two cannot disagree.
    pub fn answer(&self, query: &Query, asking: Option<usize>) -> Result<Digest, Pending> {
        let files = &self.files;
        let user_code = |used: bool| Digest::of(&used.then(|| self.user_code()));
        let answer = match query {
            Query::File(path) => {
                files.settled(path, asking)?;
                Digest::of(&files.digest(path))
            }
            Query::List(pattern) => {
                let list = Pattern::parse(pattern).map(|pattern| files.list(&pattern, asking));
                Digest::of(&list.ok().transpose()?)
            }
            Query::Locate { from, reference } => {
                Digest::of(&(files.sources.follow(from, reference), files.locate(from, reference)))
            }
            Query::Search { from, name } => Digest::of(&files.search(from, name)),
            Query::Target(field) => field.digest(&self.target),
            Query::Variable(name) => {
                self.watch(Outside::Variable(name.clone()));
                Digest::of(&env::var_os(name))
            }
            Query::Program(name) => Digest::of(&which::which(name).ok().and_then(|program| {
                self.watch(Outside::Program(program.clone()));
                self.digest_of_file(&program)
            })),
            Query::Component(name) => user_code(self.extensions.components.contains_key(name)),
            Query::ScriptApi => user_code(!self.extensions.script_api.is_empty()),
        };
        if let Query::Variable(_) | Query::Program(_) = query {
            self.tally().outside_reads.entry(query.clone()).or_insert(answer);
        }
        Ok(answer)
    }
}

impl Query {
    /// The file whose content this asks for.
    pub fn file(&self) -> Option<&SourcePath> {
        match self {
            Self::File(path) => Some(path),
            _ => None,
        }
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => write!(f, "`{path}`"),
            Self::List(pattern) => write!(f, "the list of `{pattern}`"),
            Self::Locate { from, reference } => {
                write!(f, "the place of `{reference}` for `{from}`")
            }
            Self::Search { from, name } => write!(f, "the `{name}` nearest to `{from}`"),
            Self::Target(field) => write!(f, "`target.{}`", format!("{field:?}").to_lowercase()),
            Self::Variable(name) => write!(f, "the variable `{name}`"),
            Self::Program(name) => write!(f, "the program `{}`", name.display()),
            Self::Component(name) => write!(f, "the type of the component `{name}`"),
            Self::ScriptApi => f.write_str("the set of script functions in build.rs"),
        }
    }
}

impl TargetField {
    fn digest(self, target: &Target) -> Digest {
        match self {
            Self::Triple => Digest::of(&target.triple),
            Self::Os => Digest::of(&target.os()),
            Self::Arch => Digest::of(&target.arch()),
            Self::Mobile => Digest::of(&target.mobile()),
            Self::Web => Digest::of(&target.web()),
            Self::Release => Digest::of(&target.release),
            Self::Features => Digest::of(&target.features),
            Self::Platform => Digest::of(&target.platform),
        }
    }
}
