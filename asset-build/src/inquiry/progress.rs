//! A line on the terminal that shows long work going on.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::engine::{Tally, World};

/// Work that ends sooner shows nothing.
const INTERVAL: Duration = Duration::from_millis(250);

/// Dropping this erases the line.
pub(super) struct Line(Option<(Sender<()>, JoinHandle<()>)>);

impl Line {
    pub fn show(world: &Arc<World>) -> Self {
        let (stop, stopped) = mpsc::channel();
        let (world, start) = (world.clone(), Instant::now());
        let draw = move || {
            let mut width = 0;
            while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let Tally { ran, cached, .. } = *world.tally();
                let seconds = start.elapsed().as_secs();
                let line = format!("     Cooking {ran} ran, {cached} cached, {seconds} s");
                width = line.len();
                let _ = write!(io::stderr(), "\r{line}");
            }
            let _ = write!(io::stderr(), "\r{:width$}\r", "");
        };
        Self(Some((stop, thread::spawn(draw))))
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
