//! Runs a step, unless the cache holds a run of it whose questions still get the same answers.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};
use std::time::{Duration, SystemTime};

use asset_runtime::Kind;
use serde::{Deserialize, Serialize};

use super::files::Pending;
use super::query::Read;
use super::{Step, World};
use crate::cache::{Blob, Cache};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::import::gpu_struct::GpuStruct;
use crate::import::{Imported, Reference};
use crate::source_path::SourcePath;

/// How many runs one key keeps, so that switching between targets or branches stays cheap.
const RUNS_KEPT: usize = 8;

/// The runs of one key, the newest first.
pub(super) type Runs = Vec<Arc<Run>>;

/// One run of a step.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    pub reads: Vec<Read>,
    pub ingredients: Vec<SourcePath>,
    /// Repeated whenever the run is reused.
    pub warnings: Vec<Diagnostic>,
    /// A failed run is never stored.
    pub output: Result<Output>,
    /// In the order that they first ran.
    pub scripts: Vec<SourcePath>,
    /// A run from the cache has none.
    #[serde(skip)]
    pub timing: Option<Timing>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub start: SystemTime,
    pub took: Duration,
}

/// An [`Imported`] whose bytes are in the cache.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Output {
    /// Sorted by label.
    pub products: Vec<Arc<Stored>>,
    pub images: Vec<(String, Blob)>,
}

/// A [`Product`](crate::import::Product) whose bytes are in the cache.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stored {
    pub label: Option<String>,
    pub kind: Kind,
    pub blob: Blob,
    pub header: Vec<u8>,
    pub extension: Option<String>,
    pub references: Vec<Reference>,
    pub structs: Vec<GpuStruct>,
}

impl World {
    /// `key` must cover all that `work` uses without asking its step.
    pub fn run(
        self: &Arc<Self>,
        key: Digest,
        subject: &SourcePath,
        generator: Option<usize>,
        work: &dyn Fn(&Arc<Step>) -> Result<Imported>,
    ) -> Result<Arc<Run>, Pending> {
        let key = self.with_code(key);
        if let Some(run) = self.recent_run(key, generator)? {
            self.tally().cached += 1;
            self.cache.spare(run.blobs().map(|blob| blob.digest).chain([key]));
            self.recent.keep(key, run, true);
            return Ok(run.clone());
        }
        if let Some(run) = self.tried_run(key, generator)? {
            return Ok(run);
        }
        let runs: Runs = self.cache.record(key).unwrap_or_default();
        if let Some(run) = self.usable(&runs, generator)? {
            self.tally().cached += 1;
            self.share(key, &run);
            self.recent.keep(key, &run, false);
            return Ok(run);
        }
        if let Some(run) = self.shared_run(key, generator)? {
            self.tally().cached += 1;
            self.record(key, runs, &run);
            return Ok(run);
        }

        let (step, start) = (Step::new(self, subject, generator), SystemTime::now());
        let imported = crate::abort::naming(subject, || catch_panic(|| work(&step)));
        let log = step.finish();
        if let Some(pending) = log.pending {
            return Err(pending);
        }
        self.tally().ran += 1;
        let run = Arc::new(Run {
            reads: log.reads,
            ingredients: log.ingredients.into_iter().collect(),
            warnings: log.warnings,
            output: imported.map(|imported| store(imported, &self.cache)),
            scripts: log.scripts,
            timing: Some(Timing { start, took: start.elapsed().unwrap_or_default() }),
        });
        self.tried.keep(key, &run);
        // A step may have swallowed the error of a file that changed or was damaged under it.
        if run.output.is_ok() && !self.should_restart() {
            self.record(key, runs, &run);
            self.share(key, &run);
        }
        Ok(run)
    }

    fn record(&self, key: Digest, earlier: Runs, run: &Arc<Run>) {
        self.cache.put_record(key, &with_newest(earlier, run));
        self.recent.keep(key, run, false);
    }

    /// The first of `runs` that still holds, and whose blobs are at hand.
    pub(super) fn usable(
        &self,
        runs: &Runs,
        asking: Option<usize>,
    ) -> Result<Option<Arc<Run>>, Pending> {
        for run in runs {
            if self.still_holds(&run.reads, asking)? && run.is_in(&self.cache) {
                return Ok(Some(run.clone()));
            }
        }
        Ok(None)
    }

    pub(super) fn with_code(&self, key: Digest) -> Digest {
        Digest::of(&(self.code(), key))
    }

    /// A small fact that follows from `key` alone.
    pub fn remember<T>(&self, key: Digest, find: impl FnOnce() -> Result<T>) -> Result<T>
    where
        T: Serialize + serde::de::DeserializeOwned,
    {
        let key = self.with_code(key);
        let found = || catch_panic(find).inspect(|fact| self.cache.put_record(key, fact));
        self.cache.record(key).map_or_else(found, Ok)
    }

    pub fn still_holds(&self, reads: &[Read], asking: Option<usize>) -> Result<bool, Pending> {
        for (query, answer) in reads {
            if self.answer(query, asking)? != *answer {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Output {
    pub fn product(&self, label: Option<&str>) -> Option<&Arc<Stored>> {
        let index = self.products.binary_search_by_key(&label, |product| product.label.as_deref());
        index.ok().map(|index| &self.products[index])
    }

    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.products.iter().flat_map(|product| &product.references)
    }
}

impl Run {
    pub fn failed(error: Diagnostic) -> Arc<Self> {
        Arc::new(Self {
            reads: Vec::new(),
            ingredients: Vec::new(),
            warnings: Vec::new(),
            output: Err(error),
            scripts: Vec::new(),
            timing: None,
        })
    }

    pub(super) fn blobs(&self) -> impl Iterator<Item = Blob> {
        self.output.iter().flat_map(|output| {
            let products = output.products.iter().map(|product| product.blob);
            products.chain(output.images.iter().map(|&(_, blob)| blob))
        })
    }

    pub(super) fn is_in(&self, cache: &Cache) -> bool {
        self.output.is_ok() && self.blobs().all(|blob| cache.holds(blob))
    }
}

pub(super) fn with_newest(mut runs: Runs, run: &Arc<Run>) -> Runs {
    runs.retain(|other| other.reads != run.reads);
    runs.insert(0, run.clone());
    runs.truncate(RUNS_KEPT);
    runs
}

fn store(mut imported: Imported, cache: &Cache) -> Output {
    imported.products.sort_by(|a, b| a.label.cmp(&b.label));
    let products = imported.products.into_iter().map(|product| {
        Arc::new(Stored {
            label: product.label,
            kind: product.kind,
            blob: cache.put(Arc::new(product.bytes)),
            header: product.header,
            extension: product.extension.map(String::from),
            references: product.references,
            structs: product.structs,
        })
    });
    let images = imported.images.into_iter().map(|image| (image.label, cache.put(image.bytes)));
    Output { products: products.collect(), images: images.collect() }
}

/// Turns a panic, as of a library on a broken file, into an error of the step.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static CATCHING: Cell<bool> = const { Cell::new(false) });
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !CATCHING.get() {
                print(panic);
            }
        }));
    });

    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.unwrap_or_else(|payload| {
        Err(Diagnostic::new(format!("processing stopped: {}", message_of(&*payload)))
            .hint("the file may be damaged; try saving it again"))
    })
}

fn message_of(payload: &dyn Any) -> &str {
    let owned = || payload.downcast_ref::<String>().map(String::as_str);
    payload.downcast_ref::<&str>().copied().or_else(owned).unwrap_or("unknown cause")
}
