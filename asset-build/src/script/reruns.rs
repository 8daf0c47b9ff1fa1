//! Further runs of `build.rhai`, which are the only way to a copy of all that a closure reaches.

use std::sync::Mutex;

use super::build_file::closures;
use super::closure::Closure;
use super::modules::Modules;
use crate::diagnostic::{Diagnostic, Result};

pub(super) struct Reruns {
    /// Those of the first run.
    pub modules: Modules,
    first_run: Mutex<()>,
    /// The closures of each further run that no thread is using.
    idle: Mutex<Vec<Vec<Closure>>>,
}

type Work<'a, R> = &'a dyn Fn(&Closure) -> Result<R>;

impl Reruns {
    pub fn new(modules: Modules) -> Self {
        Self { modules, first_run: Mutex::default(), idle: Mutex::default() }
    }

    /// Gives `work` the like of `closure` from a run that no other call ever sees.
    pub fn with_own<R>(&self, closure: &Closure, work: Work<R>) -> Result<R> {
        work(like(closure, &closures(self.modules.world(), Some(closure.turn))?)?)
    }

    /// Gives `work` `closure`, or its like, from a run that no other thread is using.
    pub fn with_idle<R>(&self, closure: &Closure, work: Work<R>) -> Result<R> {
        if let Ok(_in_use) = self.first_run.try_lock() {
            return work(closure);
        }
        let idle = self.idle.lock().unwrap().pop();
        let run = idle.map_or_else(|| closures(self.modules.world(), None), Ok)?;
        let result = like(closure, &run).and_then(work);
        self.idle.lock().unwrap().push(run);
        result
    }
}

fn like<'a>(closure: &Closure, run: &'a [Closure]) -> Result<&'a Closure> {
    let index = run.binary_search_by_key(&closure.turn, |other| other.turn);
    index.map(|index| &run[index]).map_err(|_| {
        Diagnostic::new("a second run of build.rhai did not declare this generator")
            .hint("have the script functions in build.rs give the same answers each time")
    })
}
