//! A queue of work with threads of its own, so that what is urgent never waits for what is not.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};

use crate::diagnostic::Result;
use crate::engine::pool::Pool;

type Work = Box<dyn FnOnce(&Pool) + Send>;

pub(super) struct Lane(Sender<Work>);

impl Lane {
    /// The workers are not threads of the pool, so they may wait for each other. There is one more
    /// of them than the pool has threads, which bounds the memory in use.
    pub fn new(threads: Option<NonZeroUsize>) -> Result<Self> {
        let pool = Arc::new(Pool::new(threads, None)?);
        let (sender, queue) = mpsc::channel::<Work>();
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..=pool.run(rayon::current_num_threads) {
            let (pool, queue) = (pool.clone(), queue.clone());
            let next = move || queue.lock().unwrap().recv().ok();
            super::spawn(move || std::iter::from_fn(next).for_each(|work| work(&pool)));
        }
        Ok(Self(sender))
    }

    pub fn push(&self, work: impl FnOnce(&Pool) + Send + 'static) {
        self.0.send(Box::new(work)).expect("workers live as long as the process");
    }
}
