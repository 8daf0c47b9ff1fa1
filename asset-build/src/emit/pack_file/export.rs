//! Writes a package's pack files into a folder that may hold other files, other packages' too.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use asset_runtime::layout::pack_file::{MAGIC, VERSION};
use serde::{Deserialize, Serialize};

use super::assign::{PackFile, PackFiles};
use crate::cook::Listing;
use crate::diagnostic::Result;
use crate::digest::Digest;
use crate::disk;
use crate::emit::export::{in_the_way, journal, take_turn};
use crate::engine::World;
use crate::engine::pool::map_in_order;

/// `PACKAGE.pack.json`, which tells the next export what this one wrote.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    version: u32,
    pack_files: Vec<Exported>,
}

#[derive(Serialize, Deserialize)]
struct Exported {
    file: String,
    bytes: u64,
    blake3: String,
    /// Stands for the format, the products and their order.
    made_from: String,
}

/// Leaves each file that is up to date untouched. Writes nothing if an asset has an error.
pub(crate) fn export(listing: &Listing, package: &str, out: &Path) -> Result<()> {
    let world = &listing.plan.world;
    if world.has_errors() {
        return Ok(());
    }
    let files = PackFiles::of(listing, package)?.all;
    let _turn = take_turn(out)?;
    journal::clear_leftovers(out, std::iter::empty());
    let manifest = out.join(format!("{}.json", files[0].name));
    let earlier: Manifest = match fs::read(&manifest) {
        Ok(text) => serde_json::from_slice(&text).map_err(|_| in_the_way(&manifest))?,
        Err(_) => Manifest::default(),
    };

    let is_current = |name: &String| files.iter().any(|file| file.name == *name);
    for name in earlier.pack_files.iter().map(|it| &it.file).filter(|name| !is_current(name)) {
        let path = out.join(name);
        if path.parent() == Some(out) && is_pack_file(&path) {
            fs::remove_file(&path).map_err(|error| disk::cannot_write(&path, &error))?;
        }
    }
    let exported = map_in_order(&files, |file| {
        update(world, file, out, earlier.pack_files.iter().find(|it| it.file == file.name))
    });
    let pack_files = exported.into_iter().collect::<Result<_>>()?;
    disk::update(&manifest, &serde_json::to_vec_pretty(&Manifest { version: 1, pack_files })?)
}

fn update(
    world: &World,
    file: &PackFile,
    out: &Path,
    earlier: Option<&Exported>,
) -> Result<Exported> {
    let path = out.join(&file.name);
    // An export that was killed leaves pack files that no manifest lists.
    if earlier.is_none() && path.exists() && !is_pack_file(&path) {
        return Err(in_the_way(&path));
    }
    let made_from = format!("{:.32}", Digest::of(&(VERSION, &file.contents.blobs)));
    let is_intact = |it: &Exported| {
        world.digest_of_file(&path).is_some_and(|hash| hash.to_string() == it.blake3)
    };
    let blake3 = match earlier.filter(|it| it.made_from == made_from && is_intact(it)) {
        Some(earlier) => earlier.blake3.clone(),
        None => file.contents.write_and_hash(&world.cache, &path)?.to_string(),
    };
    Ok(Exported { file: file.name.clone(), bytes: file.contents.length(), blake3, made_from })
}

fn is_pack_file(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == MAGIC
}
