//! What the last export into a folder was made from, and what it left there.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::journal::JOURNAL;
use super::manifest::MANIFEST;
use crate::cache::envelope;
use crate::digest::Digest;
use crate::engine::World;
use crate::engine::summary::Summary;

#[derive(Serialize, Deserialize)]
pub(super) struct Receipt<'a> {
    pub summary: Summary,
    pub manifest: Digest,
    /// The name and the content of each file that the manifest lists.
    #[serde(borrow)]
    pub files: Vec<(&'a str, Digest)>,
}

impl Receipt<'_> {
    pub fn location(world: &World, out: &Path) -> PathBuf {
        world.notes(&("export", out.as_os_str()))
    }

    /// A failure only slows the next export.
    pub fn save(&self, world: &World, out: &Path) {
        let _ = envelope::write(&Self::location(world, out), self);
    }

    /// Whether the manifest in `out` is the one that this export wrote.
    pub fn describes(&self, world: &World, out: &Path) -> bool {
        holds(world, out, MANIFEST, self.manifest)
    }

    /// Whether an export would do nothing.
    pub fn is_current(&self, world: &World, out: &Path) -> bool {
        self.describes(world, out)
            && world.would_repeat(&self.summary)
            && !out.join(JOURNAL).exists()
            && self.files.par_iter().all(|&(name, digest)| holds(world, out, name, digest))
    }
}

pub(super) fn holds(world: &World, out: &Path, name: &str, content: Digest) -> bool {
    world.digest_of_file(&out.join(name)) == Some(content)
}
