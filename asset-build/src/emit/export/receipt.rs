//! What the last export into a folder was made from, and what it left there.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::journal::JOURNAL;
use super::manifest::MANIFEST;
use crate::cache::{Blob, envelope};
use crate::cook::form::Form;
use crate::digest::Digest;
use crate::engine::World;
use crate::engine::summary::Summary;

#[derive(Serialize, Deserialize)]
pub(super) struct Receipt<'a> {
    pub summary: Summary,
    pub manifest: Digest,
    /// The name and the content of each file that the manifest lists.
    #[serde(borrow)]
    pub files: Vec<(&'a str, Blob)>,
    /// The path of each asset, in the manifest's order, and the index of its file.
    #[serde(borrow)]
    pub assets: Vec<(&'a str, usize)>,
    #[serde(borrow)]
    pub form: Form<'a>,
}

impl Receipt<'_> {
    pub fn location(world: &World, out: &Path) -> PathBuf {
        world.notes(&("export", out.as_os_str()))
    }

    /// A failure only slows the next export.
    pub fn save(&self, world: &World, out: &Path) {
        let _ = envelope::write(&Self::location(world, out), self);
    }

    /// Whether all that this export wrote is still as it left it.
    pub fn is_intact(&self, world: &World, out: &Path) -> bool {
        holds(world, out, MANIFEST, self.manifest)
            && !out.join(JOURNAL).exists()
            && self.files.par_iter().all(|(name, blob)| holds(world, out, name, blob.digest))
    }
}

pub(super) fn holds(world: &World, out: &Path, name: &str, content: Digest) -> bool {
    world.digest_of_file(&out.join(name)) == Some(content)
}
