//! The latest run of each job, failed ones included.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use asset_runtime::AssetPath;

use super::snapshot::Snapshot;
use super::tell;
use crate::cook::import::Import;
use crate::cook::{Depth, blame};
use crate::digest::Digest;
use crate::engine::memo::Run;
use crate::engine::pool::Pool;
use crate::plan::Job;

#[derive(Default)]
pub(super) struct Runs(Mutex<HashMap<AssetPath, Arc<Mutex<Option<Latest>>>>>);

struct Latest {
    key: Digest,
    run: Arc<Run>,
    /// The last snapshot in which the run was found to hold.
    generation: u64,
}

impl Runs {
    /// Runs the job if it has to. Of two threads that ask at once, one waits for the other.
    pub fn get(&self, snapshot: &Snapshot, job: &Job, pool: &Pool) -> Arc<Run> {
        let slot = self.slot(job);
        let latest = &mut *slot.lock().unwrap();
        if let Some(run) = latest.as_ref().and_then(|latest| latest.confirmed_in(snapshot)) {
            return run;
        }
        let import = match Import::of(&snapshot.world, job, Depth::Full) {
            Ok(import) => import,
            Err(error) => return Run::failed(error),
        };
        if let Some(run) = latest.as_mut().and_then(|latest| latest.confirm(snapshot, &import)) {
            return run;
        }
        let run = pool.run(|| import.run(&snapshot.world));
        // Those of scenes and shaders come with the plan.
        if !job.settings.importer.is_outlined() {
            run.warnings.iter().for_each(|warning| tell("warning", &blame(job, warning.clone())));
        }
        let kept = Latest { key: import.key, run: run.clone(), generation: snapshot.generation };
        // Even a run that worked may have caught the error of a file that changed or was damaged.
        *latest = (!snapshot.world.should_restart()).then_some(kept);
        run
    }

    /// The run, if that takes no work and no waiting.
    pub fn peek(&self, snapshot: &Snapshot, job: &Job) -> Option<Arc<Run>> {
        let slot = self.slot(job);
        let mut latest = slot.try_lock().ok()?;
        let latest = latest.as_mut()?;
        let import = || Import::of(&snapshot.world, job, Depth::Full).ok();
        latest.confirmed_in(snapshot).or_else(|| latest.confirm(snapshot, &import()?))
    }

    pub fn forget(&self, job: &Job) {
        self.0.lock().unwrap().remove(&job.path);
    }

    fn slot(&self, job: &Job) -> Arc<Mutex<Option<Latest>>> {
        self.0.lock().unwrap().entry(job.path.clone()).or_default().clone()
    }
}

impl Latest {
    fn confirmed_in(&self, snapshot: &Snapshot) -> Option<Arc<Run>> {
        (self.generation == snapshot.generation).then(|| self.run.clone())
    }

    fn confirm(&mut self, snapshot: &Snapshot, import: &Import) -> Option<Arc<Run>> {
        let holds =
            import.key == self.key && snapshot.world.still_holds(&self.run.reads, None).ok()?;
        holds.then(|| {
            self.generation = snapshot.generation;
            self.run.clone()
        })
    }
}
