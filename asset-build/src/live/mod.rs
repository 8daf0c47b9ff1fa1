//! The engine's caller in a live build: cooks what the game asks for, and again when it is saved.
//!
//! A save is handled in two steps. The first puts the new content under the plan that there is, so
//! its cost does not grow with the project. The second plans everything anew and checks every asset
//! that the game holds. Only the second has to be right; the first only makes it sooner.

mod batch;
mod current;
mod lane;
mod runs;
mod server;
mod snapshot;
mod tracker;

use std::num::NonZeroUsize;
use std::sync::mpsc;
use std::{io, process, thread};

use asset_runtime::wire::Request;

use self::current::Current;
use self::server::Server;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Project;
use crate::engine::pool::Pool;
use crate::sources::watch::Watcher;

/// Serves the game at the other end of the standard streams, and ends the process with it.
pub(crate) fn serve(project: Result<Project>, threads: Option<NonZeroUsize>) -> ! {
    let run = || -> Result<()> {
        let planning = Pool::new(threads, None)?;
        let (uploading, uploads) = mpsc::sync_channel(1);
        // The threads below live as long as the process.
        let server = &*Box::leak(Box::new(Server::new(Current::new(project), threads, uploading)?));

        match server.current.project().map(|it| Watcher::new(&it.roots, &it.outputs)) {
            Ok(Ok(watcher)) => spawn(move || server.watch(watcher)),
            Ok(Err(error)) => tell("warning", &error),
            // Each request is answered with this error.
            Err(_) => {}
        }
        spawn(move || planning.run(|| server.keep_planning()));
        spawn(move || uploads.iter().for_each(|()| server.finish_uploads()));
        // A request may wait for a plan, and the end of the input must be seen meanwhile.
        let (requests, queue) = mpsc::channel();
        spawn(move || queue.into_iter().for_each(|request| server.handle(request)));
        Request::read_all(io::stdin().lock()).try_for_each(|request| requests.send(request))?;
        server.finish_uploads();
        Ok(())
    };
    process::exit(run().map_err(|error| tell("error", &error)).is_err().into())
}

/// A thread that panics ends the process, which the game then starts again.
fn spawn(work: impl FnOnce() + Send + 'static) {
    thread::spawn(move || {
        if std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).is_err() {
            process::exit(1);
        }
    });
}

/// Shows a problem where the game's own output goes. A game may have closed that stream.
fn tell(level: &str, diagnostic: &Diagnostic) {
    use std::io::Write;
    let _ = io::stderr().write_all(format!("{level}: {diagnostic}\n").as_bytes());
}
