//! The engine's caller for `cargo assets`.
//!
//! In a Cargo project this runs inside the project's build script, which holds the user's Rust. So
//! requests and answers are plain data, and all that only presents them is in `cli`.

#[cfg(all(feature = "scene", feature = "texture"))]
mod clay;
pub(crate) mod explain;
#[cfg(feature = "scene")]
mod inspect;
mod progress;
pub(crate) mod survey;
#[cfg(feature = "texture")]
mod thumbnail;
pub(crate) mod verify;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::builder::{Build, Surroundings};
use crate::cook::shard::Shard;
use crate::cook::{Depth, Listing};
use crate::diagnostic::{Diagnostic, Result};
use crate::emit::{export, pack_file};
use crate::engine::pool::Pool;
use crate::engine::{Project, Tally, World};
use crate::report::Report;
use crate::sources::Root;

/// Paths in it are absolute, since a build script runs in another folder.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    pub task: Task,
    pub cache: Option<PathBuf>,
    pub threads: Option<NonZeroUsize>,
    /// Whether to keep a line on standard error up to date.
    pub progress: bool,
    /// The package's name, if an export is to be pack files.
    pub pack_files: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Task {
    /// Only finds the [`Folders`].
    Locate,
    Check,
    Export(PathBuf),
    Shard(Shard),
    List,
    Survey,
    Explain(Subject),
    Inspect(Subject),
    Verify,
}

/// An asset's path as a user typed it, and the file on disk that the same text names, if any.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Subject {
    pub text: String,
    pub file: Option<PathBuf>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub report: Report,
    pub folders: Folders,
    /// An object whose shape depends on the task, unless an error kept that from being done.
    pub found: Option<Value>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Folders {
    pub roots: Vec<Root>,
    pub cache: PathBuf,
    /// What the build writes. These may lie within the roots.
    pub outputs: Vec<PathBuf>,
}

impl From<Diagnostic> for Answer {
    fn from(error: Diagnostic) -> Self {
        Self { report: Tally::failed(error).into(), ..Self::default() }
    }
}

impl Request {
    pub fn answer(&self, mut build: Build, mut surroundings: Surroundings) -> Result<Answer> {
        if let Some(cache) = &self.cache {
            build = build.cache(cache);
        }
        if let Task::Export(out) = &self.task {
            surroundings.outputs.push(out.clone());
        }
        let pool = Pool::new(self.threads.or(build.threads), None)?;
        let project = build.into_project(surroundings)?;
        let (found, tally) = pool.run(|| self.carry_out(&project));

        let Project { roots, cache, outputs, .. } = project;
        Ok(Answer { report: tally.into(), folders: Folders { roots, cache, outputs }, found })
    }

    fn carry_out(&self, project: &Project) -> (Option<Value>, Tally) {
        let list = |world: &Arc<World>| Listing::make(world, Depth::Full);
        match &self.task {
            Task::Locate => (None, Tally::default()),
            Task::Check => self.run(project, |world| list(world).map(|_| json!({}))),
            Task::Export(out) => self.run(project, |world| {
                match &self.pack_files {
                    Some(package) => pack_file::export(&list(world)?, package, out)?,
                    None => export::run(world, out)?,
                }
                Ok(json!({}))
            }),
            Task::Shard(shard) => {
                self.run(project, |world| Ok(json!({ "shard": shard.cook(world)? })))
            }
            Task::List => self.run(project, |world| Ok(json!(survey::list(&list(world)?)))),
            Task::Survey => {
                self.run(project, |world| Ok(serde_json::to_value(survey::survey(&list(world)?)?)?))
            }
            Task::Explain(subject) => self.run(project, |world| {
                Ok(json!(explain::explain(&list(world)?, &subject.within(&project.roots))?))
            }),
            #[cfg(feature = "scene")]
            Task::Inspect(subject) => {
                self.run(project, |world| inspect::inspect(world, &subject.within(&project.roots)))
            }
            #[cfg(not(feature = "scene"))]
            Task::Inspect(_) => {
                let error = Diagnostic::new("this build reads no scenes");
                (
                    None,
                    Tally::failed(error.hint("turn on a feature of asset-build, such as `gltf`")),
                )
            }
            Task::Verify => verify::verify(project, |project| {
                self.run(project, |world| Ok(verify::outputs(&list(world)?)))
            }),
        }
    }

    /// Unlike [`Project::run`], this keeps what `work` found in spite of other assets' errors: a
    /// broken build is when people ask questions.
    fn run<T>(
        &self,
        project: &Project,
        work: impl Fn(&Arc<World>) -> Result<T>,
    ) -> (Option<T>, Tally) {
        let found = Mutex::new(None);
        let (_, tally) = project.run(|world| {
            *found.lock().unwrap() = None;
            let result =
                if self.progress { progress::shown(world, || work(world)) } else { work(world) };
            *found.lock().unwrap() = Some(result?);
            Ok(Some(()))
        });
        (found.into_inner().unwrap(), tally)
    }
}

impl Subject {
    /// Relative to the root.
    fn within(&self, roots: &[Root]) -> String {
        let inside = |root: &Root| {
            let below = self.file.as_ref()?.strip_prefix(&root.folder).ok()?;
            Some(root.path_of(below).to_string())
        };
        roots.iter().rev().find_map(inside).unwrap_or_else(|| self.text.clone())
    }
}
