//! Decides which pack file holds each product.

use std::collections::{BTreeSet, HashMap};
use std::iter;

use super::contents::Contents;
use crate::cook::{Asset, Listing};
use crate::diagnostic::{Diagnostic, Result};
use crate::source_path::SourcePath;

pub(crate) struct PackFile {
    /// All below this folder is in the file, but for what a deeper one holds.
    folder: String,
    pub name: String,
    pub contents: Contents,
}

/// The pack files of one package.
pub(crate) struct PackFiles {
    /// Sorted by folder.
    pub all: Vec<PackFile>,
    /// For each asset, the index of its pack file, unless it stays in the binary.
    pub of_asset: Vec<Option<usize>>,
}

impl PackFiles {
    /// Each file's name starts with that of the `package`.
    pub fn of(listing: &Listing, package: &str) -> Result<Self> {
        let sources: Vec<SourcePath> = listing.assets.iter().map(Asset::source).collect();
        let folders = Vec::from_iter(chosen_folders(listing, &sources));

        let mut blobs = vec![Vec::new(); folders.len()];
        let of_asset = listing.assets.iter().zip(&sources).map(|(asset, source)| {
            let blob = asset.product.as_ref()?.blob;
            (blob.size > 0 && !listing.plan.embeds(source)).then(|| {
                let index = nearest(source.as_str(), |it| folders.binary_search(&it).ok());
                blobs[index].push(blob);
                index
            })
        });
        let of_asset = of_asset.collect();

        let mut taken = HashMap::new();
        let all = folders.into_iter().zip(blobs).map(|(folder, blobs)| {
            let name = file_name(package, folder);
            match taken.insert(name.to_lowercase(), folder) {
                Some(other) => Err(Diagnostic::new(format!(
                    "the folders `{other}` and `{folder}` would both have the pack file `{name}`"
                ))
                .hint("rename one of them")),
                None => Ok(PackFile { folder: folder.into(), name, contents: Contents::of(blobs) }),
            }
        });
        Ok(Self { all: all.collect::<Result<_>>()?, of_asset })
    }

    /// The index of the pack file for `folder`, then that of each below it.
    pub fn for_folder(&self, folder: &str) -> impl Iterator<Item = usize> {
        let own =
            nearest(folder, |it| self.all.binary_search_by_key(&it, |file| &file.folder).ok());
        let is_below = move |&index: &usize| {
            index != own && ancestors(&self.all[index].folder).any(|it| it == folder)
        };
        iter::once(own).chain((own..self.all.len()).filter(is_below))
    }
}

/// The root, and each outermost folder that the pattern of a `pack_file` call matches.
fn chosen_folders<'a>(listing: &Listing, sources: &'a [SourcePath]) -> BTreeSet<&'a str> {
    let folders: BTreeSet<&str> =
        sources.iter().flat_map(|source| ancestors(source.as_str()).skip(1)).collect();
    let mut chosen = BTreeSet::from([""]);
    for rule in listing.plan.pack_file_rules() {
        let matches = |it: &str| !it.is_empty() && rule.pattern.matches(&SourcePath::composed(it));
        let outermost = |it: &&str| matches(it) && !ancestors(it).skip(1).any(matches);
        let found: Vec<&str> = folders.iter().copied().filter(outermost).collect();
        if found.is_empty() {
            let pattern = rule.pattern.as_str();
            let warning = Diagnostic::new(format!("`{pattern}` matches no folder of assets"))
                .hint("name a folder, or write `levels/*` for each folder in `levels`");
            listing.plan.world.warn(rule.origin.blame(warning));
        }
        chosen.extend(found);
    }
    chosen
}

/// `path` itself, then each folder that holds it, as far as the root.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    iter::successors(Some(path), |path| {
        (!path.is_empty()).then(|| path.rsplit_once('/').map_or("", |(folder, _)| folder))
    })
}

fn nearest<'a>(path: &'a str, index_of: impl FnMut(&'a str) -> Option<usize>) -> usize {
    ancestors(path).find_map(index_of).expect("the root has a pack file")
}

/// `package.folder.subfolder.pack`, with nothing that a file system or a URL would take amiss.
fn file_name(package: &str, folder: &str) -> String {
    let names = iter::once(package).chain(folder.split_terminator('/')).chain(["pack"]);
    let plain = |name: &str| name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
    names.map(plain).collect::<Vec<_>>().join(".")
}
