//! A line on the terminal that shows long work going on.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::engine::{Tally, World};

/// Work that ends sooner shows nothing.
const INTERVAL: Duration = Duration::from_millis(250);

/// Keeps the line up to date during `work`, and then erases it.
pub(super) fn shown<T>(world: &World, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (_working, ended) = mpsc::channel();
        scope.spawn(move || draw(world, &ended));
        work()
    })
}

fn draw(world: &World, ended: &Receiver<()>) {
    let (start, mut width) = (Instant::now(), 0);
    while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
        let Tally { ran, cached, .. } = *world.tally();
        let seconds = start.elapsed().as_secs();
        let line = format!("     Cooking {ran} ran, {cached} cached, {seconds} s");
        width = line.len();
        let _ = write!(io::stderr(), "\r{line}");
    }
    let _ = write!(io::stderr(), "\r{:width$}\r", "");
}
