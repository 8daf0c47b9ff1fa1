//! Decides what to cook, and how soon.

use std::collections::{BTreeSet, HashMap};
use std::num::NonZeroUsize;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, MutexGuard};

use asset_runtime::internal::{check_kind, lookup};
use asset_runtime::wire::{Described, Name, Reply, Request};
use asset_runtime::{AssetPath, FindError, Kind, LoadError};

use super::batch::Batch;
use super::current::{Current, Replanned};
use super::lane::Lane;
use super::runs::Runs;
use super::snapshot::{Part, Readers, Snapshot, describe, name_of};
use super::tell;
use super::tracker::{News, Outcome, Tracker, send};
use crate::cook::{Asset, Listing};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::ATTEMPTS;
use crate::engine::memo::Run;
use crate::engine::pool::Pool;
use crate::plan::Job;
use crate::source_path::SourcePath;
use crate::sources::watch::Watcher;

pub(super) struct Server {
    pub current: Current,
    runs: Runs,
    tracker: Mutex<Tracker>,
    urgent: Lane,
    background: Lane,
    /// Wakes the thread that calls [`Self::finish_uploads`].
    uploading: SyncSender<()>,
}

/// Why assets are cooked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    /// The game is waiting, or holds a version that may be stale.
    Needed,
    Warming,
    /// The game has never asked for them, and hears of them once they are known to be good.
    Saved,
}

impl Server {
    pub fn new(
        current: Current,
        threads: Option<NonZeroUsize>,
        uploading: SyncSender<()>,
    ) -> Result<Self> {
        Ok(Self {
            current,
            runs: Runs::default(),
            tracker: Mutex::default(),
            urgent: Lane::new(threads)?,
            background: Lane::new(threads)?,
            uploading,
        })
    }

    pub fn handle(&'static self, request: Request) {
        let answer = |call, result| send(&Reply::Found { call, result }, &[]);
        match request {
            Request::Load { name, has, urgent } => {
                self.tracker().want(name.clone(), has);
                let cause = if urgent { Cause::Needed } else { Cause::Warming };
                self.enqueue(Batch::new(vec![name]), cause);
            }
            Request::Find { call, text, kind } => match self.listed(&text, kind) {
                Ok(asset) => answer(call, Ok(asset)),
                Err(_) => self.urgent.push(move |pool| answer(call, self.find(&text, kind, pool))),
            },
            Request::Cook { call, text, kind } => self.urgent.push(move |pool| {
                answer(call, self.cook(&text, kind, pool).map_err(unavailable));
            }),
        }
    }

    /// The first step after each save.
    pub fn watch(&'static self, mut watcher: Watcher) {
        loop {
            let saved = watcher.wait();
            let Ok(snapshot) = self.current.save(&saved) else { continue };
            let held = self.tracker().among(&mut Readers::of(&saved));
            Batch::by_job(&snapshot, held).for_each(|batch| self.enqueue(batch, Cause::Needed));
            self.announce(&snapshot, &saved, |_| false);
        }
    }

    /// The second step after each save.
    pub fn keep_planning(&'static self) {
        loop {
            let Replanned { before, after: Some(after) } = self.current.plan() else { continue };
            let _ = self.uploading.try_send(());
            let held = self.tracker().names();
            for mut batch in Batch::by_job(&after, held) {
                let run = batch.job().and_then(|job| self.runs.peek(&after, job));
                match run.map(|run| self.outcomes(&after, &mut batch, |_| run.clone())) {
                    Some(outcomes) if outcomes.iter().all(|outcome| outcome.result.is_ok()) => {
                        self.publish(Some(&after), outcomes, Cause::Needed);
                    }
                    _ => self.enqueue(batch, Cause::Needed),
                }
            }

            let Some(before) = before else { continue };
            let (old, new) = (&before.listing, &after.listing);
            let changed = new.plan.world.files.changed_since(&old.plan.world.files);
            self.announce(&after, &changed, |asset| {
                let earlier = old.index_of(&asset.path).map(|index| &old.assets[index]);
                earlier.is_some_and(|it| it.job.settings.listing != asset.job.settings.listing)
            });
        }
    }

    /// Waits for the uploads under way, and tells if the shared cache has failed.
    pub fn finish_uploads(&self) {
        if let Some(remote) = self.current.project().ok().and_then(|it| it.remote.as_ref()) {
            remote.finish_uploads();
            if let Some(warning) = remote.take_warning() {
                tell("warning", &warning);
            }
        }
    }

    /// Cooks the assets that the game has not asked for, but that read `files` or are `altered`.
    fn announce(
        &'static self,
        snapshot: &Snapshot,
        files: &BTreeSet<SourcePath>,
        altered: impl Fn(&Asset) -> bool,
    ) {
        let mut readers = Readers::of(files);
        let touched = (snapshot.listing.assets.iter())
            .filter(|asset| readers.include(&asset.job, asset.run.as_deref()) || altered(asset));
        let names = touched.map(name_of).filter(|name| !self.tracker().contains(name)).collect();
        Batch::by_job(snapshot, names).for_each(|batch| self.enqueue(batch, Cause::Saved));
    }

    fn enqueue(&'static self, mut batch: Batch, cause: Cause) {
        let lane = if cause == Cause::Needed { &self.urgent } else { &self.background };
        lane.push(move |pool| {
            let mut snapshot = self.current.snapshot();
            for attempt in 1..=ATTEMPTS {
                let now = match &snapshot {
                    Ok(now) => now.clone(),
                    Err(error) => {
                        let unknown = |name| Outcome::unknown(name, error);
                        let outcomes = batch.into_names().into_iter().map(unknown).collect();
                        return self.publish(None, outcomes, cause);
                    }
                };
                let outcomes =
                    self.outcomes(&now, &mut batch, |job| self.runs.get(&now, job, pool));
                let is_disturbed = now.world.should_restart();
                if is_disturbed {
                    let _ = self.current.save(&BTreeSet::new());
                }
                // An error counts only under a plan that is up to date.
                let has_failed = outcomes.iter().any(|outcome| outcome.result.is_err());
                if attempt < ATTEMPTS && (is_disturbed || has_failed) {
                    snapshot = self.current.settled();
                    if snapshot.as_ref().is_ok_and(|next| next.generation != now.generation) {
                        continue;
                    }
                }
                return self.publish(Some(&now), outcomes, cause);
            }
        });
    }

    fn outcomes(
        &self,
        snapshot: &Snapshot,
        batch: &mut Batch,
        run: impl Fn(&Job) -> Arc<Run>,
    ) -> Vec<Outcome> {
        let mut runs = HashMap::new();
        let outcome = |(name, part): (&Name, &Result<Part>)| {
            let part = match part {
                Ok(part) => part,
                Err(error) => return Outcome::unknown(name.clone(), error),
            };
            let run = runs.entry(part.job.path.clone()).or_insert_with(|| run(&part.job)).clone();
            let result = snapshot.link(part, &run, name.kind).and_then(|linked| {
                let lacks = self.tracker().lacks(name, linked.revision);
                let bytes = lacks.then(|| snapshot.world.cache.get(linked.stored.blob)).transpose();
                Ok((linked, bytes.inspect_err(|_| self.runs.forget(&part.job))?))
            });
            Outcome { name: name.clone(), basis: Some((part.job.clone(), run)), result }
        };
        batch.parts(snapshot).map(outcome).collect()
    }

    /// The game hears of a change only after it has all the products of the batch.
    fn publish(&'static self, snapshot: Option<&Snapshot>, outcomes: Vec<Outcome>, cause: Cause) {
        let (mut tracker, mut news) = (self.tracker(), News::default());
        let generation = snapshot.map_or(0, |snapshot| snapshot.generation);
        for outcome in outcomes {
            tracker.record(outcome, generation, cause == Cause::Saved, &mut news);
        }
        if let Some(snapshot) = snapshot.filter(|_| !news.changed.is_empty()) {
            send(&Reply::Changed(tracker.with_dependants(news.changed, &snapshot.listing)), &[]);
        }
        drop(tracker);
        if !news.overtaken.is_empty() {
            self.enqueue(Batch::new(news.overtaken), cause);
        }
        if let Some(snapshot) = snapshot {
            // The build has warned of a limit that cannot be read.
            let _ = snapshot.world.cache.keep_small();
        }
        let _ = self.uploading.try_send(());
        let unheard = news.errors.iter().filter(|error| !self.current.has_reported(error));
        unheard.for_each(|error| tell("error", error));
    }

    fn listed(&self, text: &str, kind: Kind) -> Result<Described, FindError> {
        let snapshot = self.current.snapshot().map_err(unavailable)?;
        let asset = lookup(&snapshot.listing.assets, text, Some(kind))?;
        Ok(describe(&asset.path, asset.kind, &asset.job))
    }

    /// An outline lacks the pages of atlases, and what is broken at the moment.
    fn find(&self, text: &str, kind: Kind, pool: &Pool) -> Result<Described, FindError> {
        let snapshot = self.current.settled().map_err(unavailable)?;
        let Listing { plan, withheld, .. } = &*snapshot.listing;
        let unlisted = |path: AssetPath| {
            let source = SourcePath::composed(&path.source());
            if !plan.has_source(&source) || plan.shuns(&source) || withheld.contains_key(&source) {
                return None;
            }
            let last_good = || {
                let name = |&kind| Name { text: path.to_string(), kind };
                Kind::ALL.iter().find_map(|kind| self.tracker().describe(&name(kind)))
            };
            let Ok(part) = snapshot.part(text) else { return last_good() };
            plan.jobs.iter().find(|declared| declared.path == part.job.path)?;
            let run = self.runs.get(&snapshot, &part.job, pool);
            let Ok(output) = &run.output else { return last_good() };
            Some(describe(&part.path(), output.product(part.label.as_deref())?.kind, &part.job))
        };
        self.listed(text, kind).or_else(|error| {
            let FindError::Missing { path, .. } = &error else { return Err(error) };
            let asset = unlisted(path.clone()).ok_or(error)?;
            check_kind(&asset.name.text, asset.name.kind, kind).map(|()| asset)
        })
    }

    fn cook(&self, text: &str, kind: Kind, pool: &Pool) -> Result<Described> {
        let snapshot = self.current.settled()?;
        let part = snapshot.part(text)?;
        snapshot.link(&part, &self.runs.get(&snapshot, &part.job, pool), kind)?;
        Ok(describe(&part.path(), kind, &part.job))
    }

    fn tracker(&self) -> MutexGuard<'_, Tracker> {
        self.tracker.lock().unwrap()
    }
}

fn unavailable(error: Diagnostic) -> FindError {
    FindError::Unavailable(LoadError(error.to_string()))
}
