//! Moves many records and blobs at once, checks them, and gives up on a server that is no help.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::runtime::{self, Runtime};
use tokio::sync::{OnceCell, Semaphore};
use tokio::task::JoinSet;

use super::server::{Fault, Server};
use super::{TIMEOUT_VARIABLE, WRITE_VARIABLE, variable};
use crate::cache::{Blob, Cache, envelope};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;

const REQUESTS_AT_ONCE: usize = 32;
const RECORD_SIZE_LIMIT: u64 = 64 << 20;
/// One damaged entry should not cost all the others.
const DAMAGE_LIMIT: usize = 16;

/// What a healthy server may take. All time beyond that comes out of one store of patience.
const TIME_PER_BATCH: Duration = Duration::from_millis(250);
const TIME_PER_OBJECT: Duration = Duration::from_millis(10);
const DEFAULT_PATIENCE: Duration = Duration::from_secs(10);

/// It is never dropped, since that would wait for a name server that does not answer.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let mut builder = runtime::Builder::new_multi_thread();
    builder.worker_threads(4).enable_all().build().expect("the system starts threads")
});

pub(crate) struct Remote {
    link: Result<Arc<Link>>,
    uploads: Mutex<Batch<()>>,
    /// Held while uploads are waited for. New ones may start meanwhile.
    finishing: Mutex<()>,
    warned: AtomicBool,
}

/// What the requests to one server share.
struct Link {
    server: Server,
    patience: Duration,
    patience_left: Mutex<Duration>,
    /// Each of these is closed for good once that direction has failed.
    reading: Semaphore,
    writing: Semaphore,
    damaged: AtomicUsize,
    first_fault: OnceLock<Fault>,
    /// Whether each blob of the uploads under way has arrived. Many steps may give the same one,
    /// and a server can stall on several writes to one name.
    sent: Mutex<HashMap<Digest, Arc<OnceCell<bool>>>>,
}

/// Requests under way. Dropping it cancels them.
struct Batch<T> {
    tasks: JoinSet<Option<T>>,
    allowance: Duration,
}

impl Remote {
    pub fn new(url: &str) -> Self {
        Self {
            link: Link::new(url).map(Arc::new),
            uploads: Mutex::default(),
            finishing: Mutex::default(),
            warned: AtomicBool::default(),
        }
    }

    pub fn is_writable(&self) -> bool {
        self.link.as_ref().is_ok_and(|link| !link.writing.is_closed())
    }

    /// Those of the records that the server has.
    pub fn records<T: DeserializeOwned + Send + 'static>(
        &self,
        keys: &[Digest],
    ) -> Vec<(Digest, T)> {
        let Ok(link) = &self.link else { return Vec::new() };
        let mut batch = Batch::default();
        for &key in keys {
            // A record holds its key, so that it cannot pass for another.
            let check = move |bytes: Vec<u8>| {
                envelope::open::<(Digest, T)>(&bytes).filter(|(owner, _)| *owner == key)
            };
            batch.start(&[], link.clone().get(key, RECORD_SIZE_LIMIT, check));
        }
        link.wait_for(batch)
    }

    /// Copies into `cache` those of the blobs that the server has.
    pub fn download(&self, cache: &Arc<Cache>, blobs: Vec<Blob>) {
        let Ok(link) = &self.link else { return };
        let mut batch = Batch::default();
        for blob in blobs {
            let cache = cache.clone();
            let keep = move |bytes: Vec<u8>| {
                (Blob::of(&bytes) == blob).then(|| cache.put_as(blob, Arc::new(bytes)))
            };
            batch.start(&[blob], link.clone().get(blob.digest, blob.size, keep));
        }
        link.wait_for(batch);
    }

    /// Starts to send a record, after the `blobs` that it names.
    pub fn upload<T: Serialize>(
        &self,
        cache: &Arc<Cache>,
        key: Digest,
        record: &T,
        blobs: Vec<Blob>,
    ) {
        let (Ok(link), Ok(record)) = (&self.link, envelope::seal(&(key, record))) else { return };
        let send = link.clone().put(cache.clone(), blobs.clone(), key, record);
        self.uploads.lock().unwrap().start(&blobs, send);
    }

    pub fn finish_uploads(&self) {
        if let Ok(link) = &self.link {
            let _turn = self.finishing.lock().unwrap();
            let batch = std::mem::take(&mut *self.uploads.lock().unwrap());
            link.wait_for(batch);
            link.sent.lock().unwrap().clear();
        }
    }

    /// The first thing that went wrong, once.
    pub fn take_warning(&self) -> Option<Diagnostic> {
        let warning = match &self.link {
            Ok(link) => link.first_fault.get()?.warning(&link.server.name),
            Err(error) => error.clone(),
        };
        (!self.warned.swap(true, Relaxed)).then_some(warning)
    }
}

impl Link {
    fn new(url: &str) -> Result<Self> {
        let patience = variable(TIMEOUT_VARIABLE).map_or(Ok(DEFAULT_PATIENCE), |text| {
            text.parse::<u32>().map(|seconds| Duration::from_secs(seconds.into())).map_err(|_| {
                Diagnostic::new(format!("{TIMEOUT_VARIABLE} is `{text}`"))
                    .hint("give a whole number of seconds")
            })
        })?;
        let writing = Semaphore::new(REQUESTS_AT_ONCE);
        match variable(WRITE_VARIABLE).as_deref() {
            Some("1" | "true") => {}
            None | Some("0" | "false") => writing.close(),
            Some(text) => {
                return Err(
                    Diagnostic::new(format!("{WRITE_VARIABLE} is `{text}`")).hint("write 1 or 0")
                );
            }
        }
        Ok(Self {
            server: Server::at(url)?,
            patience,
            patience_left: patience.into(),
            reading: Semaphore::new(REQUESTS_AT_ONCE),
            writing,
            damaged: 0.into(),
            first_fault: OnceLock::new(),
            sent: Mutex::default(),
        })
    }

    /// `check` gives `None` for bytes that are not what was asked for.
    async fn get<T>(
        self: Arc<Self>,
        name: Digest,
        limit: u64,
        check: impl FnOnce(Vec<u8>) -> Option<T>,
    ) -> Option<T> {
        let _turn = self.reading.acquire().await.ok()?;
        let bytes = self.server.get(name, limit, self.patience).await.transpose()?;
        let checked = bytes.and_then(|bytes| check(bytes).ok_or(Fault::Damaged));
        checked.map_err(|fault| self.fail(fault)).ok()
    }

    /// A failure here leaves reading alone, which needs fewer rights.
    async fn put(
        self: Arc<Self>,
        cache: Arc<Cache>,
        blobs: Vec<Blob>,
        key: Digest,
        record: Vec<u8>,
    ) -> Option<()> {
        let send = async |name, bytes| {
            let sent = self.server.put(name, bytes).await;
            sent.map_err(|fault| (self.writing.close(), self.first_fault.set(fault))).ok()
        };
        let _turn = self.writing.acquire().await.ok()?;
        for blob in blobs {
            let first =
                async || send(blob.digest, Arc::unwrap_or_clone(cache.get(blob).ok()?)).await;
            let sent = self.sent.lock().unwrap().entry(blob.digest).or_default().clone();
            sent.get_or_init(async || first().await.is_some()).await.then_some(())?;
        }
        send(key, record).await
    }

    fn fail(&self, fault: Fault) {
        match fault {
            // Writing goes on, and mends the damage.
            Fault::Damaged if self.damaged.fetch_add(1, Relaxed) < DAMAGE_LIMIT => {}
            Fault::Damaged => self.reading.close(),
            _ => {
                self.reading.close();
                self.writing.close();
            }
        }
        let _ = self.first_fault.set(fault);
    }

    fn wait_for<T: 'static>(&self, mut batch: Batch<T>) -> Vec<T> {
        let (start, mut results) = (Instant::now(), Vec::new());
        let limit = batch.allowance.saturating_add(*self.patience_left.lock().unwrap());
        let gather = async {
            while let Some(result) = batch.tasks.join_next().await {
                results.extend(result.map_err(|_| self.fail(Fault::Failed)).ok().flatten());
            }
        };
        if RUNTIME.block_on(async { tokio::time::timeout(limit, gather).await }).is_err() {
            self.fail(Fault::Slow);
        }
        let left = &mut *self.patience_left.lock().unwrap();
        *left = left.saturating_sub(start.elapsed().saturating_sub(batch.allowance));
        results
    }
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self { tasks: JoinSet::new(), allowance: TIME_PER_BATCH }
    }
}

impl<T: Send + 'static> Batch<T> {
    /// Allows a second for each megabyte of the `blobs` that the task moves.
    fn start(&mut self, blobs: &[Blob], task: impl Future<Output = Option<T>> + Send + 'static) {
        let times = blobs.iter().map(|blob| TIME_PER_OBJECT + Duration::from_micros(blob.size));
        self.allowance = times.fold(self.allowance + TIME_PER_OBJECT, Duration::saturating_add);
        self.tasks.spawn_on(task, RUNTIME.handle());
    }
}
