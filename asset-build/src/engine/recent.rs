//! The runs that a project's last build used, in one file.
//!
//! This saves opening a record and looking for the blobs of each step. A blob that has gone since
//! shows as damage if it is ever needed, and the build then starts again without these runs.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use hashbrown::HashMap;

use super::World;
use super::files::Pending;
use super::memo::Run;
use crate::cache::envelope;
use crate::digest::Digest;

/// The file is written anew once it lacks one in this many of the runs that a build uses.
const TOLERANCE: usize = 16;

#[derive(Default)]
pub(super) struct Recent {
    /// With none, there are no runs and nothing is kept.
    file: Option<PathBuf>,
    runs: OnceLock<HashMap<Digest, Arc<Run>>>,
    used: Mutex<Used>,
}

#[derive(Default)]
struct Used {
    runs: Vec<(Digest, Arc<Run>)>,
    /// How many of them are in the file.
    known: usize,
}

impl World {
    /// A `wary` run uses none of them, and puts its own in their place.
    pub(super) fn with_recent_runs(self, wary: bool) -> Self {
        let file = (!self.must_share()).then(|| self.notes(&("runs", &*self.target)));
        let runs = if wary { HashMap::new().into() } else { OnceLock::new() };
        Self { recent: Arc::new(Recent { file, runs, used: Mutex::default() }), ..self }
    }

    /// Reads the recent runs ahead of their first use.
    pub fn recall(&self) {
        self.recent.runs();
    }

    /// The recent run of `key`, if it still holds.
    pub(super) fn recent_run(
        &self,
        key: Digest,
        asking: Option<usize>,
    ) -> Result<Option<&Arc<Run>>, Pending> {
        let Some(run) = self.recent.runs().get(&key) else { return Ok(None) };
        Ok(self.still_holds(&run.reads, asking)?.then_some(run))
    }
}

impl Recent {
    /// Notes a run for the next build. `is_known` tells that it came from here.
    pub fn keep(&self, key: Digest, run: &Arc<Run>, is_known: bool) {
        if self.file.is_some() {
            let used = &mut *self.used.lock().unwrap();
            used.runs.push((key, run.clone()));
            used.known += usize::from(is_known);
        }
    }

    /// A failure only slows the next build.
    pub fn save(&self) {
        let Used { runs, known } = &*self.used.lock().unwrap();
        if let Some(file) = &self.file
            && (runs.len() - known) * TOLERANCE > runs.len()
        {
            let _ = envelope::write(file, runs);
        }
    }

    fn runs(&self) -> &HashMap<Digest, Arc<Run>> {
        self.runs.get_or_init(|| {
            let runs: Option<Vec<_>> = self.file.as_deref().and_then(envelope::read);
            runs.unwrap_or_default().into_iter().collect()
        })
    }
}
