//! What every step of a run shares, and how steps are recorded, reused and scheduled.

pub(crate) mod files;
pub(crate) mod memo;
pub(crate) mod pool;
pub(crate) mod query;
mod recent;
mod share;
mod step;
pub(crate) mod summary;
mod trial;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use files::Files;
use query::{Outside, Query};
use recent::Recent;
use share::Offers;
pub(crate) use step::Step;
use trial::Tried;

use crate::cache::remote::Remote;
use crate::cache::{Cache, code};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::extensions::Extensions;
use crate::script::Compiled;
use crate::source_path::SourcePath;
use crate::sources::stamp::Stamp;
use crate::sources::{Root, Sources};
use crate::target::Target;

/// How often a run starts again because a file changed under it or the cache was damaged.
pub(crate) const ATTEMPTS: usize = 4;

/// All that a caller tells the engine. The engine itself knows nothing of Cargo.
#[derive(Clone)]
pub(crate) struct Project {
    /// The main root comes first.
    pub roots: Vec<Root>,
    pub cache: PathBuf,
    pub remote: Option<Arc<Remote>>,
    /// Folders that the build writes, and so must not read.
    pub outputs: Vec<PathBuf>,
    /// Identifies the built-in steps, where that can be done apart from the running program.
    pub libraries: Option<Digest>,
    pub target: Arc<Target>,
    pub extensions: Arc<Extensions>,
}

/// The state of the inputs at one moment. Generators extend it by making a new one.
#[derive(Clone)]
pub(crate) struct World {
    pub files: Files,
    pub cache: Arc<Cache>,
    pub remote: Option<Arc<Remote>>,
    pub target: Arc<Target>,
    pub extensions: Arc<Extensions>,
    pub scripts: Arc<Compiled>,
    offers: Arc<Offers>,
    recent: Arc<Recent>,
    tried: Tried,
    built_in: Option<Digest>,
    tally: Arc<Mutex<Tally>>,
}

/// What a run did and found, besides its assets.
#[derive(Default)]
pub(crate) struct Tally {
    pub ran: usize,
    pub cached: usize,
    pub scripts: BTreeMap<SourcePath, (usize, Duration)>,
    pub errors: BTreeSet<Diagnostic>,
    pub warnings: BTreeSet<Diagnostic>,
    pub outside: BTreeSet<Outside>,
    /// The answer to each question that was not about the roots, the target or the code.
    outside_reads: HashMap<Query, Digest>,
}

impl Tally {
    pub fn failed(error: Diagnostic) -> Self {
        Self { errors: [error].into(), ..Self::default() }
    }

    pub fn steps(&self) -> usize {
        self.ran + self.cached
    }
}

impl Project {
    /// Lists the roots and gives the result to `work`, again if the ground moved under it. Errors
    /// go to the tally, and any of them makes the result `None`.
    pub fn run<T>(&self, work: impl Fn(&Arc<World>) -> Result<Option<T>>) -> (Option<T>, Tally) {
        let (mut wary, mut ran) = (false, 0);
        for attempt in 1.. {
            let world = match self.world(wary, None) {
                Ok(world) => Arc::new(world.with_recent_runs(wary)),
                Err(error) => return (None, Tally::failed(error)),
            };
            let result = work(&world).unwrap_or_else(|error| {
                world.error(error);
                None
            });
            world.files.sources.stamps.save();
            world.recent.save();
            let mut tally = std::mem::take(&mut *world.tally());
            ran += tally.ran;
            let is_disturbed = world.should_restart();
            if !is_disturbed || attempt == ATTEMPTS {
                // A step may have caught the error, and made its product without the file.
                if is_disturbed && tally.errors.is_empty() {
                    let error = Diagnostic::new("a source or a file in the cache keeps changing");
                    tally.errors.insert(error.hint("build again once nothing writes to it"));
                }
                if let Some(remote) = &self.remote {
                    remote.finish_uploads();
                    tally.warnings.extend(remote.take_warning());
                }
                tally.warnings.extend(world.cache.keep_small().err());
                tally.warnings.extend(world.cache.warning());
                let result = result.filter(|_| tally.errors.is_empty());
                pool::discard(world);
                return (result, Tally { ran, ..tally });
            }
            wary |= world.cache.found_damage();
        }
        unreachable!("the last attempt returns")
    }

    /// Lists the roots, and keeps what is still true of an `earlier` listing.
    pub fn world_after(&self, earlier: Option<&World>) -> Result<World> {
        self.world(false, earlier)
    }

    fn world(&self, wary: bool, earlier: Option<&World>) -> Result<World> {
        let cache = Arc::new(Cache::new(self.cache.clone(), wary));
        let stamps = cache.notes(&self.roots[0].folder, &"stamps");
        let mut sources = Sources::scan(self.roots.clone(), &self.outputs, stamps)?;
        earlier.inspect(|earlier| sources.inherit(&earlier.files.sources));
        Ok(World {
            files: Files::new(Arc::new(sources), cache.clone()),
            cache,
            target: self.target.clone(),
            extensions: self.extensions.clone(),
            scripts: Arc::default(),
            remote: self.remote.clone(),
            offers: Arc::default(),
            recent: Arc::default(),
            tried: Tried::default(),
            built_in: self.libraries,
            tally: Arc::default(),
        })
    }
}

impl World {
    /// This world, with the new content of the files that were `saved`.
    pub fn with_saved(&self, saved: &BTreeSet<SourcePath>) -> Self {
        let cache = Arc::new(self.cache.reopen());
        Self {
            files: self.files.over(self.files.sources.with_saved(saved), cache.clone()),
            cache,
            scripts: Arc::default(),
            offers: Arc::default(),
            tally: Arc::default(),
            ..self.clone()
        }
    }

    /// The file in the cache for this project's notes on `subject`.
    pub fn notes(&self, subject: &impl serde::Serialize) -> PathBuf {
        self.cache.notes(&self.files.sources.roots()[0].folder, subject)
    }

    pub fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap()
    }

    pub fn error(&self, error: Diagnostic) {
        self.tally().errors.insert(error);
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.tally().warnings.insert(warning);
    }

    pub fn has_errors(&self) -> bool {
        !self.tally().errors.is_empty()
    }

    /// Identifies the running program.
    pub fn program(&self) -> Digest {
        code::program(&self.files.sources.stamps)
    }

    /// Identifies the user's Rust, which `main` may choose by the target, unseen by any step.
    pub fn user_code(&self) -> Digest {
        Digest::of(&(self.program(), &*self.target))
    }

    /// Identifies the built-in steps.
    fn code(&self) -> Digest {
        self.built_in.unwrap_or_else(|| self.program())
    }

    /// The hash of a file that is no source, such as an outside program or an earlier output.
    pub fn digest_of_file(&self, file: &Path) -> Option<Digest> {
        self.files.sources.stamps.digest(file, Stamp::of(file).ok()?).ok()
    }

    fn watch(&self, outside: Outside) {
        self.tally().outside.insert(outside);
    }

    /// Whether a shared cache is to get each run, even one that this cache had.
    pub fn must_share(&self) -> bool {
        self.remote.as_ref().is_some_and(|remote| remote.is_writable())
    }

    /// Whether a file changed or the cache was damaged under some step.
    pub fn should_restart(&self) -> bool {
        self.files.sources.changed_meanwhile() || self.cache.found_damage()
    }
}
