//! Asks the cooking process of one package for assets, and keeps that process running.

use std::path::Path;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::task::Poll;
use std::thread;
use std::time::{Duration, Instant};

use super::process::Process;
use super::state::{self, ATTEMPTS, Call, Slot, State};
use super::version::Version;
use crate::entry::Link;
use crate::product::Wait;
use crate::wire::Request;
use crate::{FindError, LoadError};

/// A process that keeps dying is restarted ever more slowly, from the one pause to the other.
const SHORTEST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

pub(crate) struct Client {
    catalog: Link,
    shared: Mutex<Shared>,
    /// Notified of every reply.
    replied: Condvar,
}

struct Shared {
    state: State,
    line: Line,
}

enum Line {
    /// No process was started yet, or none could be.
    Closed,
    Open(Sender<Request>),
    /// A process died, and the next will be told of all that is due.
    Reopening,
}

impl Client {
    /// The client of the package that holds `link`, which is an asset or a catalog.
    pub fn of(link: Link) -> &'static Self {
        static CLIENTS: Mutex<Vec<&Client>> = Mutex::new(Vec::new());

        // In a live build, an asset's only link is to its catalog.
        let catalog = if link.entry().kind().is_some() { link.entry().links()[0] } else { link };
        let mut clients = CLIENTS.lock().unwrap();
        clients.iter().copied().find(|client| client.catalog == catalog).unwrap_or_else(|| {
            let shared = Mutex::new(Shared { state: State::new(catalog), line: Line::Closed });
            let client = &*Box::leak(Box::new(Self { catalog, shared, replied: Condvar::new() }));
            clients.push(client);
            client
        })
    }

    pub fn load(&'static self, link: Link, wait: Wait) -> Poll<Result<Arc<Version>, LoadError>> {
        let mut shared = self.lock();
        let urgent = wait != Wait::Warm;
        loop {
            match shared.state.slots.get(&link) {
                Some(Slot::Ready(version)) => return Poll::Ready(Ok(version.clone())),
                Some(Slot::Failed(error)) => return Poll::Ready(Err(error.clone())),
                Some(Slot::Lost(error)) => {
                    let error = error.clone();
                    shared.state.slots.remove(&link);
                    return Poll::Ready(Err(error));
                }
                Some(Slot::Requested { urgent: already, .. }) if *already || !urgent => {
                    if wait != Wait::Block {
                        return Poll::Pending;
                    }
                    shared = self.replied.wait(shared).unwrap();
                }
                Some(Slot::Requested { .. }) | None => {
                    self.open(&mut shared)?;
                    shared.state.slots.insert(link, Slot::Requested { urgent, deaths: 0 });
                    shared.send(state::load(link, None, urgent));
                }
            }
        }
    }

    /// Sends the request that `make` gives for the number of a call, and waits for the answer.
    pub fn call(&'static self, make: impl Fn(u64) -> Request) -> Result<Link, FindError> {
        let (mut shared, mut deaths) = (self.lock(), 0);
        loop {
            let reopening = |shared: &mut Shared| matches!(shared.line, Line::Reopening);
            shared = self.replied.wait_while(shared, reopening).unwrap();
            self.open(&mut shared).map_err(FindError::Unavailable)?;

            let call = shared.state.next_call;
            shared.state.next_call += 1;
            shared.state.calls.insert(call, Call::Asked);
            shared.send(make(call));
            let asked = |shared: &mut Shared| matches!(shared.state.calls[&call], Call::Asked);
            shared = self.replied.wait_while(shared, asked).unwrap();
            deaths += 1;
            match shared.state.calls.remove(&call) {
                Some(Call::Answered(result)) => return result,
                Some(Call::Lost(error)) if deaths == ATTEMPTS => {
                    return Err(FindError::Unavailable(error));
                }
                _ => {}
            }
        }
    }

    /// Starts watching for changes, if nothing has yet.
    pub fn listen(&'static self) {
        // A game that cannot cook hears of it when it asks for an asset.
        let _ = self.open(&mut self.lock());
    }

    /// The first change whose number is at least `from`.
    pub fn change_from(&self, from: u64) -> Option<(u64, Link)> {
        self.lock().state.change_from(from)
    }

    pub fn settings_of(&self, link: Link) -> &'static str {
        self.lock().state.settings_of(link)
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap()
    }

    fn open(&'static self, shared: &mut Shared) -> Result<(), LoadError> {
        if let Line::Closed = shared.line {
            let process = self.start(shared)?;
            thread::spawn(move || self.attend(process));
        }
        Ok(())
    }

    fn start(&self, shared: &mut Shared) -> Result<Process, LoadError> {
        let launch_file = String::from_utf8_lossy(self.catalog.entry().header());
        let (process, requests) = Process::start(Path::new(&*launch_file))?;
        shared.line = Line::Open(requests);
        shared.state.subscriptions().for_each(|request| shared.send(request));
        Ok(process)
    }

    /// Takes in the replies of one process after another.
    fn attend(&self, mut process: Process) {
        let mut pause = SHORTEST_PAUSE;
        loop {
            let born = Instant::now();
            while let Ok((reply, bytes)) = process.receive()
                && self.lock().state.apply(reply, bytes).is_ok()
            {
                self.replied.notify_all();
            }
            let error = LoadError(format!("the cooking process ended ({})", process.stop()));
            eprintln!("assets: {error}; starting it again");
            self.close(&mut self.lock(), Line::Reopening, &error);

            let was_healthy = born.elapsed() > LONGEST_PAUSE;
            pause = if was_healthy { SHORTEST_PAUSE } else { LONGEST_PAUSE.min(pause * 2) };
            thread::sleep(pause);
            let shared = &mut *self.lock();
            match self.start(shared) {
                Ok(next) => process = next,
                Err(error) => return self.close(shared, Line::Closed, &error),
            }
            self.replied.notify_all();
        }
    }

    fn close(&self, shared: &mut Shared, line: Line, error: &LoadError) {
        shared.state.lose_process(error, matches!(line, Line::Closed));
        shared.line = line;
        self.replied.notify_all();
    }
}

impl Shared {
    /// A request that a dying process never sees is repeated to the next.
    fn send(&self, request: Request) {
        if let Line::Open(requests) = &self.line {
            let _ = requests.send(request);
        }
    }
}
