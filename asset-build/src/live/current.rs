//! The latest snapshot, which saves and new plans replace.

use std::collections::BTreeSet;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use super::snapshot::Snapshot;
use super::tell;
use crate::cook::{Depth, Listing};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Project, Tally, World};
use crate::source_path::SourcePath;

pub(super) struct Current {
    project: Result<Project>,
    state: Mutex<State>,
    turned: Condvar,
}

struct State {
    /// An error until there has been a plan that could be trusted.
    snapshot: Result<Arc<Snapshot>>,
    generation: u64,
    /// How many plans it takes to cover all saves so far.
    due: u64,
    /// How many plans were begun, and how many of those are finished.
    begun: u64,
    done: u64,
    /// What was saved since the latest plan was begun.
    saved: BTreeSet<SourcePath>,
    /// What the latest plan found wrong.
    errors: BTreeSet<Diagnostic>,
    warnings: BTreeSet<Diagnostic>,
}

/// The snapshots around a new plan. There is none until some plan could be trusted.
pub(super) struct Replanned {
    pub before: Option<Arc<Snapshot>>,
    pub after: Option<Arc<Snapshot>>,
}

impl Current {
    pub fn new(project: Result<Project>) -> Self {
        let state = State {
            snapshot: Err(Diagnostic::new("there is no plan yet")),
            generation: 0,
            due: 1,
            begun: 0,
            done: 0,
            saved: BTreeSet::new(),
            errors: BTreeSet::new(),
            warnings: BTreeSet::new(),
        };
        Self { project, state: Mutex::new(state), turned: Condvar::new() }
    }

    pub fn project(&self) -> Result<&Project> {
        self.project.as_ref().map_err(Diagnostic::clone)
    }

    /// Waits only for the first plan.
    pub fn snapshot(&self) -> Result<Arc<Snapshot>> {
        self.wait_until(|state| state.done > 0).snapshot.clone()
    }

    /// Waits until all that is saved so far has been planned.
    pub fn settled(&self) -> Result<Arc<Snapshot>> {
        let due = self.lock().due;
        self.wait_until(|state| state.done >= due).snapshot.clone()
    }

    /// Whether the latest plan has reported an error in the same file.
    pub fn has_reported(&self, error: &Diagnostic) -> bool {
        self.lock().errors.iter().any(|other| other.file() == error.file())
    }

    /// Takes in new content at once, and asks for a new plan.
    pub fn save(&self, paths: &BTreeSet<SourcePath>) -> Result<Arc<Snapshot>> {
        let mut state = self.lock();
        state.due = state.begun + 1;
        state.saved.extend(paths.iter().cloned());
        if let Ok(old) = state.snapshot.clone() {
            state.publish(old.listing.clone(), old.world.with_saved(paths));
        }
        self.turned.notify_all();
        state.snapshot.clone()
    }

    /// Waits until a plan is due, and makes it.
    pub fn plan(&self) -> Replanned {
        let before = {
            let mut state = self.wait_until(|state| state.due > state.begun);
            state.begun += 1;
            state.saved.clear();
            state.snapshot.clone().ok()
        };
        let earlier = before.as_ref().map(|snapshot| &*snapshot.world);
        let world = self.project().and_then(|it| it.world_after(earlier)).map(Arc::new);
        let (listing, Tally { errors, warnings, .. }) = match &world {
            Ok(world) => outline(world),
            Err(error) => (None, Tally::failed(error.clone())),
        };

        let state = &mut *self.lock();
        match (listing, errors.first()) {
            (Some(listing), _) => {
                let world = listing.plan.world.with_saved(&state.saved);
                state.publish(Arc::new(listing), world);
            }
            (None, Some(error)) if state.snapshot.is_err() => state.snapshot = Err(error.clone()),
            (None, _) => {}
        }
        // Files changed under this plan, so only the next knows what is wrong with them.
        if world.is_ok_and(|world| world.should_restart()) {
            state.due = state.begun + 1;
        } else {
            state.report(errors, warnings);
        }
        state.done = state.begun;
        self.turned.notify_all();
        Replanned { before, after: state.snapshot.clone().ok() }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    fn wait_until(&self, holds: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        self.turned.wait_while(self.lock(), |state| !holds(state)).unwrap()
    }
}

impl State {
    /// Tells of the faults that the plan before did not have.
    fn report(&mut self, errors: BTreeSet<Diagnostic>, warnings: BTreeSet<Diagnostic>) {
        errors.difference(&self.errors).for_each(|error| tell("error", error));
        // The build has shown the first warnings.
        if self.done > 0 {
            warnings.difference(&self.warnings).for_each(|warning| tell("warning", warning));
        }
        (self.errors, self.warnings) = (errors, warnings);
    }

    fn publish(&mut self, listing: Arc<Listing>, world: World) {
        self.generation += 1;
        let (world, generation) = (Arc::new(world), self.generation);
        self.snapshot = Ok(Arc::new(Snapshot { listing, world, generation }));
    }
}

/// With a fault in `build.rhai` any asset might get the wrong settings, so there is no listing.
fn outline(world: &Arc<World>) -> (Option<Listing>, Tally) {
    let listing = Listing::make(world, Depth::Outline).map_err(|error| world.error(error));
    let tally = std::mem::take(&mut *world.tally());
    (listing.ok().filter(|listing| listing.plan.has_all_rules), tally)
}
