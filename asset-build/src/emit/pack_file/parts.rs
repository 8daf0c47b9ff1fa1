//! The build's own copy of the pack files, for a game that runs from the target folder.
//!
//! Each comes in parts that are named after their contents. So saving one asset writes one part,
//! and no build changes a file that a running game has mapped.

use std::path::{Path, PathBuf};

use asset_runtime::layout::pack_file::part_name;

use super::assign::PackFiles;
use super::contents::Contents;
use crate::cook::Listing;
use crate::diagnostic::Result;
use crate::emit::shards::spread;
use crate::engine::World;
use crate::engine::pool::map_in_order;

/// What Cargo's side knows of a package that has pack files.
pub(crate) struct Packing {
    pub package: String,
    /// Where the game finds the parts, within the folder of Cargo's profile.
    pub build_folder: String,
}

pub(crate) struct Packed<'a> {
    pub files: PackFiles,
    /// For each of the files.
    pub parts: Vec<Vec<Contents>>,
    pub build_folder: &'a str,
}

impl<'a> Packed<'a> {
    pub fn of(listing: &Listing, packing: &'a Packing) -> Result<Self> {
        let files = PackFiles::of(listing, &packing.package)?;
        let split = |it: &Contents| {
            // A part's name stands for the set of its products, so their order must follow from that.
            let mut blobs = it.blobs.clone();
            blobs.sort_unstable();
            spread(blobs, |blob| blob.size, |blob| blob.digest)
                .into_values()
                .map(Contents::of)
                .collect()
        };
        let parts = files.all.iter().map(|file| split(&file.contents)).collect();
        Ok(Self { files, parts, build_folder: &packing.build_folder })
    }

    /// Returns the path of each part.
    pub fn write(&self, world: &World, folder: &Path) -> Result<Vec<PathBuf>> {
        let parts: Vec<&Contents> = self.parts.iter().flatten().collect();
        let paths = map_in_order(&parts, |part| {
            let path = folder.join(part_name(part.id));
            if !path.exists() {
                part.write(&world.cache, &path)?;
            }
            Ok(path)
        });
        paths.into_iter().collect()
    }
}
