//! Writes the products and `assets.json` into a folder that may hold other files too.

mod amendment;
pub(super) mod journal;
mod manifest;
mod names;
mod receipt;

use std::collections::HashSet;
use std::fs::File;
use std::path::{Component, Path};
use std::sync::Arc;
use std::{fs, io, iter};

use rayon::prelude::*;

use self::amendment::Amendment;
use self::journal::JOURNAL;
use self::manifest::MANIFEST;
use self::names::Files;
use self::receipt::{Receipt, holds};
use crate::cache::Blob;
use crate::cache::envelope::Sealed;
use crate::cook::form::Form;
use crate::cook::history::History;
use crate::cook::{Depth, Listing};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::disk;
use crate::engine::summary::Summary;
use crate::engine::{World, pool};

/// Brings `out` up to date, unless an asset has an error.
pub(crate) fn run(world: &Arc<World>, out: &Path) -> Result<()> {
    let sealed = Sealed::read(&Receipt::location(world, out));
    let mut receipt = sealed.as_ref().and_then(Sealed::open::<Receipt>);
    if let Some(receipt) = &mut receipt
        && let Some(rewritten) = world.rewritten_since(&receipt.summary)
    {
        if rewritten.is_empty() {
            if receipt.is_intact(world, out) {
                world.replay(&receipt.summary);
                return Ok(());
            }
        } else if let Some(part) = receipt.form.recook(world, &rewritten)
            && let Some(amendment) = Amendment::of(&part, receipt)
            && let _turn = take_turn(out)?
            && let Ok(manifest) = fs::read(out.join(MANIFEST))
            && receipt.is_intact(world, out)
        {
            world.replay(&receipt.summary);
            History::extend(&part);
            return amend(world, out, receipt, &manifest, &amendment);
        }
    }
    let listing = Listing::make(world, Depth::Full)?;
    if !world.has_errors() {
        write(&listing, out, receipt.as_ref())?;
    }
    pool::discard(listing);
    Ok(())
}

fn write(listing: &Listing, out: &Path, earlier: Option<&Receipt>) -> Result<()> {
    let world = &listing.plan.world;
    let _turn = take_turn(out)?;
    // Another export may have had its turn meanwhile.
    let found = world.digest_of_file(&out.join(MANIFEST));
    let earlier = earlier.filter(|receipt| Some(receipt.manifest) == found);
    let files = Files::of(&listing.assets);
    let (text, copied) = rayon::join(
        || manifest::render(listing, &files),
        || update_files(world, &files, out, earlier),
    );
    finish(world, out, &copied.and(text)?, found, |summary, manifest| {
        let paths = listing.assets.iter().map(|asset| asset.path.as_str());
        let assets = paths.zip(files.of_assets.iter().copied()).collect();
        let files = files.all.iter().map(|(name, blob)| (&**name, *blob)).collect();
        Receipt { summary, manifest, files, assets, form: Form::of(listing) }.save(world, out);
    })
}

fn amend(
    world: &World,
    out: &Path,
    receipt: &mut Receipt,
    manifest: &[u8],
    amendment: &Amendment,
) -> Result<()> {
    journal::begin(out, iter::empty())?;
    let files = amendment.files.par_iter();
    files.try_for_each(|(&file, &blob)| copy(world, blob, out, receipt.files[file].0))?;
    let text = manifest::with_sizes(manifest, &amendment.sizes);
    finish(world, out, &text, Some(receipt.manifest), |summary, manifest| {
        amendment.files.iter().for_each(|(&file, &blob)| receipt.files[file].1 = blob);
        (receipt.summary, receipt.manifest) = (summary, manifest);
        receipt.save(world, out);
    })
}

/// Puts the manifest in place, unless the one that was `found` there is the same. A receipt may
/// be saved before that, since it only counts while the folder is as it says.
fn finish(
    world: &World,
    out: &Path,
    manifest: &[u8],
    found: Option<Digest>,
    save_receipt: impl FnOnce(Summary, Digest) + Send,
) -> Result<()> {
    let (digest, summary) = rayon::join(|| Digest::of_bytes(manifest), || world.summary());
    let (written, _) = rayon::join(
        || if found == Some(digest) { Ok(()) } else { replace(out, MANIFEST, manifest) },
        || summary.map(|summary| save_receipt(summary, digest)),
    );
    written.and_then(|()| remove(out, JOURNAL))
}

/// Waits for any other export into `out`, where the system can lock a folder.
pub(super) fn take_turn(out: &Path) -> Result<Option<File>> {
    fs::create_dir_all(out).map_err(|error| disk::cannot_write(out, &error))?;
    Ok(File::open(out).ok().filter(|folder| folder.lock().is_ok()))
}

fn update_files(world: &World, files: &Files, out: &Path, earlier: Option<&Receipt>) -> Result<()> {
    // A receipt names the same files as its manifest, and is much quicker to read.
    let unfinished = journal::read(out);
    let was_killed = unfinished.is_some();
    let noted = noted_files(out, unfinished.unwrap_or_default(), earlier.is_none())?;
    let received = earlier.iter().flat_map(|receipt| &receipt.files).map(|&(name, _)| name);
    let mut obsolete: HashSet<&str> = received.chain(noted.iter().map(String::as_str)).collect();
    if was_killed {
        journal::clear_leftovers(out, obsolete.iter().copied());
    }
    let (kept, added): (Vec<_>, Vec<_>) =
        files.all.iter().partition(|(name, _)| obsolete.remove(&**name));

    // Where case does not count, a file of ours may be in the way under another spelling.
    let real = |name: &str| fs::canonicalize(out.join(name)).ok();
    let leaving: HashSet<_> = obsolete.iter().filter_map(|name| real(name)).collect();
    let is_foreign = |name: &&String| {
        out.join(name).is_file() && real(name).is_some_and(|file| !leaving.contains(&file))
    };
    if let Some(name) = added.par_iter().map(|(name, _)| name).filter(is_foreign).min() {
        return Err(in_the_way(&out.join(name)));
    }

    journal::begin(out, added.iter().map(|(name, _)| &**name))?;
    obsolete.iter().try_for_each(|name| remove(out, name))?;
    let stale = kept.into_par_iter().filter(|(name, blob)| !holds(world, out, name, blob.digest));
    stale.chain(added).try_for_each(|(name, blob)| copy(world, *blob, out, name))
}

fn copy(world: &World, blob: Blob, out: &Path, name: &str) -> Result<()> {
    let copied = world.cache.copy(blob, &out.join(name));
    copied.or_else(|_| replace(out, name, &world.cache.get(blob)?))
}

/// The journal's `files`, and the manifest's if that is wanted, as far as they lie within `out`.
fn noted_files(out: &Path, mut files: Vec<String>, with_manifest: bool) -> Result<Vec<String>> {
    if with_manifest && let Ok(text) = fs::read(out.join(MANIFEST)) {
        files.extend(manifest::files(&text).ok_or_else(|| in_the_way(&out.join(MANIFEST)))?);
    }
    files.retain(|name| {
        !name.is_empty()
            && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
    });
    Ok(files)
}

fn replace(out: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let path = out.join(name);
    disk::replace(&path, bytes).map_err(|error| disk::cannot_write(&path, &error))
}

/// Removes a file, and each folder that is then empty. A killed export may have done a part of
/// that, or put a folder in the file's place.
fn remove(out: &Path, name: &str) -> Result<()> {
    let path = out.join(name);
    if let Err(error) = fs::remove_file(&path)
        && path.is_file()
    {
        return Err(disk::cannot_write(&path, &error));
    }
    for folder in path.ancestors().skip(1).take_while(|folder| *folder != out) {
        if fs::remove_dir(folder).is_err_and(|error| error.kind() != io::ErrorKind::NotFound) {
            break;
        }
    }
    Ok(())
}

pub(super) fn in_the_way(path: &Path) -> Diagnostic {
    Diagnostic::new(format!("`{}` is in the way, and no export wrote it", path.display()))
        .hint("move that file, or export to another folder")
}
