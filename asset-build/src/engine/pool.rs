//! Threads, as many as Cargo's jobserver allows.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, mpsc};
use std::thread;

use crate::diagnostic::Result;

/// Scripts and parsers recurse, with large frames where they are not optimised.
const STACK_SIZE: usize = 64 << 20;

/// More would gain nothing, and thousands would stall the machine.
const THREADS_PER_CORE: usize = 8;

pub(crate) struct Pool {
    threads: rayon::ThreadPool,
    /// Dropping these gives the tokens back.
    _jobserver: Option<(jobserver::HelperThread, Arc<Mutex<Vec<jobserver::Acquired>>>)>,
}

impl Pool {
    /// With a jobserver, the first thread runs on the token that this process was started with,
    /// and each other one joins in when a token comes free.
    pub fn new(
        threads: Option<NonZeroUsize>,
        jobserver: Option<jobserver::Client>,
    ) -> Result<Self> {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let count = threads.map_or(cores, |wish| wish.get().min(cores * THREADS_PER_CORE));
        let (grant, granted) = mpsc::channel();
        let granted = Arc::new(Mutex::new(granted));

        let jobserver = match jobserver {
            Some(client) => {
                let tokens = Arc::new(Mutex::new(Vec::new()));
                let held = tokens.clone();
                let helper = client.into_helper_thread(move |token| {
                    if let Ok(token) = token {
                        held.lock().unwrap().push(token);
                        let _ = grant.send(());
                    }
                })?;
                (1..count).for_each(|_| helper.request_token());
                Some((helper, tokens))
            }
            None => {
                drop(grant);
                None
            }
        };

        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(count)
            .spawn_handler(|worker| {
                let granted = granted.clone();
                let run = move || {
                    if worker.index() > 0 {
                        // Ends at once when there is no jobserver, or none any more.
                        let _ = granted.lock().unwrap().recv();
                    }
                    worker.run();
                };
                thread::Builder::new().stack_size(STACK_SIZE).spawn(run).map(drop)
            })
            .build()?;
        Ok(Self { threads, _jobserver: jobserver })
    }

    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.threads.install(work)
    }
}

/// Maps `items` on the pool, starting them in order, with at most one under way for each thread.
///
/// A parallel iterator would let a thread that waits for part of one texture begin another, and so
/// on without bound on memory. Here, threads that run out of items help with those that are left.
pub(crate) fn map_in_order<T: Sync, R: Send + Sync>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    rayon::scope(|scope| {
        for _ in 0..rayon::current_num_threads().min(items.len()) {
            scope.spawn(|_| {
                let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for index in indices.take_while(|&index| index < items.len()) {
                    let _ = results[index].set(work(&items[index]));
                }
            });
        }
    });
    results.into_iter().map(|result| result.into_inner().expect("every item was taken")).collect()
}

/// Frees `value` without anybody waiting for that. A process often ends before it is done.
pub(crate) fn discard(value: impl Send + 'static) {
    rayon::spawn(move || drop(value));
}
