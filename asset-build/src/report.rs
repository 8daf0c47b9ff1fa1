//! What a run did.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::engine::Tally;

/// What a run did and found.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// How many import and generator steps ran.
    pub ran: usize,
    /// How many steps were taken from the cache.
    pub cached: usize,
    /// All faults, by file and line. If there is any, nothing was written.
    pub errors: Vec<Diagnostic>,
    /// Problems that did not stop the build, and what scripts printed.
    pub warnings: Vec<Diagnostic>,
    /// By path, how often each script ran and how long that took in all.
    pub scripts: BTreeMap<String, (usize, Duration)>,
}

impl From<Tally> for Report {
    fn from(tally: Tally) -> Self {
        Self {
            ran: tally.ran,
            cached: tally.cached,
            errors: tally.errors.into_iter().collect(),
            warnings: tally.warnings.into_iter().collect(),
            scripts: tally
                .scripts
                .into_iter()
                .map(|(path, time)| (path.to_string(), time))
                .collect(),
        }
    }
}
