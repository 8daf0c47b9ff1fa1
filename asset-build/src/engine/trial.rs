//! A try at a part of the work, which may turn out not to be enough.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::World;
use super::files::Pending;
use super::memo::Run;
use crate::digest::Digest;

/// The steps that ran in a trial. None runs a second time, even if it failed.
#[derive(Clone, Default)]
pub(super) struct Tried {
    runs: Arc<Mutex<HashMap<Digest, Arc<Run>>>>,
    is_under_way: bool,
}

impl World {
    /// The result of `work`, unless it found a fault. Neither faults nor warnings are reported.
    pub fn trial<T>(&self, work: impl FnOnce(&Arc<Self>) -> Option<T>) -> Option<T> {
        let tried = Tried { is_under_way: true, ..self.tried.clone() };
        // A few records are read sooner than all recent runs.
        let result = work(&Arc::new(Self { tried, recent: Arc::default(), ..self.clone() }));
        let tally = &mut *self.tally();
        tally.cached = 0;
        tally.warnings.clear();
        let errors = std::mem::take(&mut tally.errors);
        result.filter(|_| errors.is_empty())
    }

    /// The run that `key` had in a trial, if it still holds.
    pub(super) fn tried_run(
        &self,
        key: Digest,
        asking: Option<usize>,
    ) -> Result<Option<Arc<Run>>, Pending> {
        let Some(run) = self.tried.runs.lock().unwrap().get(&key).cloned() else { return Ok(None) };
        Ok(self.still_holds(&run.reads, asking)?.then_some(run))
    }
}

impl Tried {
    pub fn keep(&self, key: Digest, run: &Arc<Run>) {
        if self.is_under_way {
            self.runs.lock().unwrap().insert(key, run.clone());
        }
    }
}
