//! All that a run saw of the roots, in a few bytes.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Listed, Sources};
use crate::digest::Digest;
use crate::source_path::SourcePath;

/// Files are hashed in groups of this many, a thread to each.
const GROUP: usize = 64;

#[derive(Serialize, Deserialize)]
pub(crate) struct Seen {
    /// Of each file's name, and why it cannot be read, if so.
    names: Digest,
    /// The sorted files whose content nobody asked for. They are few, but may be huge.
    unread: Vec<SourcePath>,
    /// Of all other files.
    content: Digest,
}

impl Sources {
    /// What has been seen so far.
    pub fn seen(&self) -> Seen {
        let is_unread =
            |(_, file): &&Listed| file.as_ref().is_ok_and(|it| it.digest.get().is_none());
        let unread: Vec<_> = self.files.iter().filter(is_unread).map(|it| it.0.clone()).collect();
        Seen { names: self.names(), content: self.content(&unread), unread }
    }

    /// Whether an earlier run would see the same again.
    pub fn are_as(&self, seen: &Seen) -> bool {
        self.names() == seen.names && self.content(&seen.unread) == seen.content
    }

    fn names(&self) -> Digest {
        self.digest_by(|(path, file)| (path, file.as_ref().err()))
    }

    fn content(&self, unread: &[SourcePath]) -> Digest {
        self.digest_by(|(path, file)| {
            let file = file.as_ref().ok().filter(|_| unread.binary_search(path).is_err());
            file.map(|file| self.hash(path, file))
        })
    }

    fn digest_by<'a, T: Serialize>(&'a self, fact: impl Fn(&'a Listed) -> T + Sync) -> Digest {
        let group = |files: &'a [Listed]| Digest::of(&files.iter().map(&fact).collect::<Vec<_>>());
        Digest::of(&self.files.par_chunks(GROUP).map(group).collect::<Vec<_>>())
    }
}
