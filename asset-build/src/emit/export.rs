//! Writes the products and `assets.json` into a folder that may hold other files too.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Component, Path};
use std::{fs, io};

use asset_runtime::Kind;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cache::Blob;
use crate::cook::{Asset, Listing};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::disk;
use crate::source_path::SourcePath;

const MANIFEST: &str = "assets.json";
const VERSION: u32 = 1;

/// Lists the files that are ours while the manifest may not, in case the export is killed.
const JOURNAL: &str = ".assets-journal.json";

#[derive(Serialize, Deserialize)]
struct Manifest<A> {
    version: u32,
    assets: Vec<A>,
}

#[derive(Serialize)]
struct Exported<'a> {
    path: &'a str,
    kind: Kind,
    file: &'a str,
    bytes: u64,
    settings: BTreeMap<&'a str, Value>,
    depends_on: Vec<&'a str>,
}

#[derive(Deserialize)]
struct Written {
    file: String,
}

pub(crate) fn write(listing: &Listing, out: &Path) -> Result<()> {
    let world = &listing.plan.world;
    let file_names = file_names(&listing.assets);
    let ours = written_before(out)?;

    let differs = |&(blob, name): &(&Blob, &String)| {
        world.digest_of_file(&out.join(name)) != Some(blob.digest)
    };
    let stale: Vec<(&Blob, &String)> = file_names.par_iter().filter(differs).collect();
    let new: HashSet<&String> = file_names.values().collect();
    let obsolete: Vec<&String> = ours.iter().filter(|name| !new.contains(name)).collect();
    // Where case does not count, a file of ours may be in the way under another spelling.
    let real = |name: &String| std::fs::canonicalize(out.join(name)).ok();
    let leaving: HashSet<_> = obsolete.iter().copied().filter_map(real).collect();
    let is_foreign = |name: &&String| {
        !ours.contains(*name) && real(name).is_some_and(|it| it.is_file() && !leaving.contains(&it))
    };
    if let Some(name) = file_names.values().filter(is_foreign).min() {
        return Err(in_the_way(&out.join(name)));
    }

    if !stale.is_empty() {
        let all: BTreeSet<&String> = ours.iter().chain(new).collect();
        disk::update(&out.join(JOURNAL), &serde_json::to_vec(&all)?)?;
    }
    obsolete.iter().try_for_each(|name| remove(out, name))?;
    let copy = |(&blob, name): (&Blob, &String)| {
        let path = out.join(name);
        disk::replace(&path, &world.cache.get(blob)?)
            .map_err(|error| disk::cannot_write(&path, &error))
    };
    let respelled =
        file_names.iter().filter(|(_, name)| !obsolete.is_empty() && !ours.contains(*name));
    let copies: BTreeSet<(&Blob, &String)> = stale.iter().copied().chain(respelled).collect();
    copies.into_par_iter().try_for_each(copy)?;

    let assets =
        listing.assets.iter().map(|asset| exported(listing, asset, &file_names[&blob_of(asset)]));
    let manifest =
        serde_json::to_vec_pretty(&Manifest { version: VERSION, assets: assets.collect() })?;
    disk::update(&out.join(MANIFEST), &manifest)?;
    remove(out, JOURNAL)
}

fn blob_of(asset: &Asset) -> Blob {
    asset.product.as_ref().expect("an export cooks everything").blob
}

fn exported<'a>(listing: &'a Listing, asset: &'a Asset, file: &'a str) -> Exported<'a> {
    let typed = |text: &str| {
        serde_json::from_str(text)
            .ok()
            .filter(|value: &Value| value.is_number() || value.is_boolean())
    };
    let settings = asset.job.settings.changed.iter();
    Exported {
        path: asset.path.as_str(),
        kind: asset.kind,
        file,
        bytes: blob_of(asset).size,
        settings: settings
            .map(|(key, value)| (&**key, typed(value).unwrap_or_else(|| (**value).into())))
            .collect(),
        depends_on: asset.links.iter().map(|&link| listing.assets[link].path.as_str()).collect(),
    }
}

/// One file for each distinct product, named after the plainest asset that has it.
fn file_names(assets: &[Asset]) -> HashMap<Blob, String> {
    let mut named: Vec<(&Asset, String)> =
        assets.iter().map(|asset| (asset, file_name(asset, false))).collect();
    named.sort_by_key(|(asset, name)| (name != asset.path.as_str(), !asset.job.is_plain()));

    // Names must differ on a file system that ignores case, and from the names of folders.
    let folders = named
        .iter()
        .flat_map(|(_, name)| name.match_indices('/').map(|(end, _)| name[..end].to_lowercase()));
    let mut taken: HashSet<String> = folders.chain([MANIFEST.into(), JOURNAL.into()]).collect();
    let mut names = HashMap::new();
    for (asset, name) in named {
        names.entry(blob_of(asset)).or_insert_with(|| {
            if taken.insert(name.to_lowercase()) { name } else { file_name(asset, true) }
        });
    }
    names
}

/// `source.label.hash.extension`, with only the parts that are needed.
fn file_name(asset: &Asset, unique: bool) -> String {
    let portable =
        |text: &str| text.replace(|c: char| c.is_control() || r#"<>:"\|?*"#.contains(c), "_");
    let source = SourcePath::composed(&asset.path.source());
    let mut name = portable(source.as_str());
    let plain = name.len();
    if let Some(label) = asset.path.label() {
        name.push('.');
        name.extend(portable(&label).replace('/', ".").chars().take(40));
    }
    if unique || asset.path.settings().next().is_some() {
        name += &format!(".{:.10}", Digest::of(&asset.path));
    }
    let own = source.extension();
    let extension =
        asset.product.as_ref().and_then(|product| product.extension.as_deref()).unwrap_or(&own);
    if !extension.is_empty() && (name.len() > plain || extension != own) {
        name += &format!(".{}", portable(extension));
    }
    name
}

/// The files in `out` that an earlier export wrote.
fn written_before(out: &Path) -> Result<BTreeSet<String>> {
    let mut files = BTreeSet::new();
    if let Ok(bytes) = fs::read(out.join(MANIFEST)) {
        let manifest: Manifest<Written> =
            serde_json::from_slice(&bytes).map_err(|_| in_the_way(&out.join(MANIFEST)))?;
        files.extend(manifest.assets.into_iter().map(|asset| asset.file));
    }
    if let Ok(bytes) = fs::read(out.join(JOURNAL)) {
        files.extend(serde_json::from_slice::<Vec<String>>(&bytes).unwrap_or_default());
    }
    files.retain(|name| {
        !name.is_empty()
            && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
    });
    Ok(files)
}

/// Removes a file, and each folder that this leaves empty.
fn remove(out: &Path, name: &str) -> Result<()> {
    let path = out.join(name);
    match fs::remove_file(&path) {
        Ok(()) => {
            let _ = path
                .ancestors()
                .skip(1)
                .take_while(|folder| *folder != out)
                .try_for_each(fs::remove_dir);
            Ok(())
        }
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            Ok(())
        }
        Err(error) => Err(disk::cannot_write(&path, &error)),
    }
}

pub(super) fn in_the_way(path: &Path) -> Diagnostic {
    Diagnostic::new(format!("`{}` is in the way, and no export wrote it", path.display()))
        .hint("move that file, or export to another folder")
}
