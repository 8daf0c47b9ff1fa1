//! Fills `OUT_DIR` with what the game's macros and linker need.

use std::collections::HashSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use asset_runtime::index::{INDEX_FILE, Index, IndexedAsset, MODULE_FILE};
use asset_runtime::internal::Listed;

use super::libraries::{self, Library};
use super::names::Names;
use super::object::Format;
use super::pack_file::{Packed, Packing};
use super::records::{Bytes, Records};
use super::{module, statics};
use crate::cook::Listing;
use crate::diagnostic::Result;
use crate::digest::Digest;
use crate::disk;

/// A save changes the size in one constant's comment, and rewrites only that part of the module.
const PART_LINES: usize = 2048;

pub(crate) struct Embedding<'a> {
    /// All that is in this folder is ours.
    pub folder: &'a Path,
    /// Differs between any two packages that could link into one binary.
    pub package: Digest,
    pub bytes: Bytes<'a>,
    /// Present if the products go into pack files.
    pub packing: Option<Packing>,
    /// Whether to use `include_bytes!` even where there could be object files.
    pub through_rustc: bool,
}

pub(crate) struct Embedded {
    pub libraries: Vec<Library>,
    /// Stands for all that the macros read.
    pub digest: Digest,
}

impl Embedding<'_> {
    pub fn write(&self, listing: &Listing) -> Result<Embedded> {
        let world = &listing.plan.world;
        let names = Names::of(listing);
        let packed = self.packing.as_ref().map(|it| Packed::of(listing, it)).transpose()?;
        let mut records = Records::of(listing, &names, self.package, self.bytes);
        let mut source = String::new();
        let live = matches!(self.bytes, Bytes::Live(_));
        module::Source { listing, records: &records, live }.write(&names.root, &mut source)?;
        if let Some(packed) = &packed {
            records.move_into(packed);
        }

        let format = Format::of(&world.target).filter(|_| !self.through_rustc);
        let (libraries, mut files) = match format {
            Some(format) => (libraries::write(world, &records, format, self.folder)?, Vec::new()),
            None => (Vec::new(), statics::write(world, &records, self.folder, &mut source)?),
        };
        files
            .extend(libraries.iter().flat_map(|library| [library.path.clone(), library.receipt()]));
        if let Some(packed) = &packed {
            files.extend(packed.write(world, self.folder)?);
        }

        let index = serde_json::to_vec(&index(listing, &records))?;
        files.extend(self.write_for_macros(&source, &index)?);
        remove_all_but(self.folder, files.into_iter().collect());
        Ok(Embedded { libraries, digest: Digest::of(&(source, Digest::of_bytes(&index))) })
    }

    /// Writes the module's `source` and the `index`, and returns the files.
    fn write_for_macros(&self, source: &str, index: &[u8]) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        let mut write = |name: &str, content: &[u8]| {
            files.push(self.folder.join(name));
            disk::update(&self.folder.join(name), content)
        };
        let lines: Vec<&str> = source.split_inclusive('\n').collect();
        let mut parts = String::new();
        for (number, part) in lines.chunks(PART_LINES).enumerate() {
            let name = format!("assets-{number}.rs");
            write(&name, part.concat().as_bytes())?;
            writeln!(parts, "{name}")?;
        }
        write(MODULE_FILE, parts.as_bytes())?;
        write(INDEX_FILE, index)?;
        Ok(files)
    }
}

fn index(listing: &Listing, records: &Records) -> Index {
    let assets = listing.assets.iter().zip(&records.all).map(|(asset, record)| IndexedAsset {
        text: asset.text().into(),
        settings: asset.settings().into(),
        kind: asset.kind,
        symbol: record.symbol.to_string(),
    });
    let withheld = listing.withheld.iter().map(|(path, reason)| {
        (path.to_string(), format!("{}; {}", reason.message(path), reason.remedy(path)))
    });
    Index { assets: assets.collect(), withheld: withheld.collect() }
}

/// A file that cannot be removed only takes space until a later build.
pub(crate) fn remove_all_but(folder: &Path, keep: HashSet<PathBuf>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if !keep.contains(&entry.path()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
