//! A whole run as if it were one step, so that a build with nothing to do need not even plan.

use serde::{Deserialize, Serialize};

use super::World;
use super::query::Read;
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::source_path::SourcePath;
use crate::sources::seen::Seen;

/// All that a run depended on, and what it had to say.
#[derive(Serialize, Deserialize)]
pub(crate) struct Summary {
    setup: Digest,
    sources: Seen,
    outside: Vec<Read>,
    warnings: Vec<Diagnostic>,
    steps: usize,
}

impl World {
    /// Sums up the run so far, unless the ground has moved under it.
    pub fn summary(&self) -> Option<Summary> {
        let (setup, sources) = (self.setup(), self.files.sources.seen());
        let tally = self.tally();
        (!self.should_restart()).then(|| Summary {
            setup,
            sources,
            outside: tally.outside_reads.clone().into_iter().collect(),
            warnings: tally.warnings.iter().cloned().collect(),
            steps: tally.steps(),
        })
    }

    /// The files that were rewritten since the run of `summary`, or `None` if anything else has
    /// changed. With no such file, that run would do just the same again.
    pub fn rewritten_since(&self, summary: &Summary) -> Option<Vec<&SourcePath>> {
        let is_as_before = !self.must_share()
            && self.setup() == summary.setup
            && self.still_holds(&summary.outside, None).unwrap_or(false);
        is_as_before.then(|| self.files.sources.rewritten(&summary.sources))?
    }

    /// Reports what the run of `summary` did. Each step that has not run again counts as cached.
    pub fn replay(&self, summary: &Summary) {
        let mut tally = self.tally();
        tally.cached = summary.steps.saturating_sub(tally.ran);
        tally.warnings.extend(summary.warnings.iter().cloned());
    }

    /// All that the engine's caller told it.
    fn setup(&self) -> Digest {
        let roots = self.files.sources.roots().iter();
        let roots: Vec<_> = roots.map(|root| (&root.name, root.folder.as_os_str())).collect();
        Digest::of(&(self.code(), self.user_code(), roots, self.extensions.outline()))
    }
}
