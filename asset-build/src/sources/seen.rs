//! All that a run saw of the roots.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Sources;
use crate::diagnostic::Result;
use crate::digest::Digest;
use crate::source_path::SourcePath;

/// Names are hashed in groups of this many, a thread to each.
const GROUP: usize = 256;

#[derive(Serialize, Deserialize)]
pub(crate) struct Seen {
    /// Of each file's name, and why it cannot be read, if so.
    names: Digest,
    /// Of each file in turn. Those whose content nobody asked for are few, but may be huge.
    contents: Vec<Option<Digest>>,
}

impl Sources {
    /// What has been seen so far.
    pub fn seen(&self) -> Seen {
        let contents =
            self.files.par_iter().map(|(_, file)| file.as_ref().ok()?.digest.get().map(or_error));
        Seen { names: self.names(), contents: contents.collect() }
    }

    /// Runs `work`, and also returns the files whose content was asked for meanwhile.
    pub fn observe<R>(&self, work: impl FnOnce() -> R) -> (R, BTreeSet<SourcePath>) {
        *self.observed.lock().unwrap() = Some(BTreeSet::new());
        let result = work();
        (result, self.observed.lock().unwrap().take().unwrap_or_default())
    }

    /// The files in which an earlier run would now find other content, or `None` if it would find
    /// other files.
    pub fn rewritten(&self, seen: &Seen) -> Option<Vec<&SourcePath>> {
        let files = self.files.par_iter().zip(&seen.contents);
        let rewritten = files.filter_map(|((path, file), &earlier)| {
            (earlier? != or_error(&self.hash(path, file.as_ref().ok()?))).then_some(path)
        });
        (self.names() == seen.names).then(|| rewritten.collect())
    }

    fn names(&self) -> Digest {
        let groups = self.files.par_chunks(GROUP).map(|files| {
            let names = files.iter().map(|(path, file)| (path, file.as_ref().err()));
            Digest::of(&names.collect::<Vec<_>>())
        });
        Digest::of(&groups.collect::<Vec<_>>())
    }
}

fn or_error(content: &Result<Digest>) -> Digest {
    content.as_ref().map_or_else(Digest::of, |digest| *digest)
}
