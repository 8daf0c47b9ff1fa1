//! Holds a compilation to its stack, memory and time, for which naga has no limits of its own.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use crate::diagnostic::{Diagnostic, Result};
use crate::source_path::SourcePath;
use crate::{abort, memory};

/// The parsers recurse. Only the pages that they touch cost memory.
const STACK: usize = 256 << 20;
const MEMORY: u64 = 1 << 30;
/// Real shaders take milliseconds. This is the last resort, for whatever slows naga that
/// [`limits`](super::limits) does not foresee.
const SECONDS: usize = 20;

/// Runs `compile` on a thread of its own. Nothing can stop that thread, so the process ends if it
/// passes a limit.
pub(super) fn run<T: Send>(
    path: &SourcePath,
    compile: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    thread::scope(|scope| {
        let (running, ended) = mpsc::channel::<()>();
        let compiler = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, move || {
            let _running = running;
            abort::naming(path, || memory::capped(MEMORY, compile))
        })?;

        // Second by second, so that a suspended process is not charged for its sleep.
        let is_running =
            || ended.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout);
        if (0..SECONDS).all(|_| is_running()) {
            let error = Diagnostic::new(format!("the shader passed its time limit of {SECONDS} s"))
                .hint("split its longest functions and its most deeply nested expressions");
            abort::stop(error.in_file(path));
        }
        compiler.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}
