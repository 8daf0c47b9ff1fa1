//! Lists the files of the roots.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use walkdir::WalkDir;

use super::stamp::Stamp;
use super::{File, Root, SIZE_LIMIT, unreadable};
use crate::diagnostic::{Diagnostic, Result};
use crate::source_path::{SourcePath, outside_roots};

/// Folders that are large and that no asset has a reason to read.
pub(super) const VERSION_CONTROL: [&str; 4] = [".git", ".hg", ".svn", ".jj"];

pub(super) fn scan(
    roots: &[Root],
    outputs: &[PathBuf],
) -> Result<BTreeMap<SourcePath, Result<Arc<File>>>> {
    let mut files = BTreeMap::new();
    for root in roots {
        let folder = format!("{}/", root.name);
        let taken = |path: &SourcePath| *path == root.name || path.as_str().starts_with(&folder);
        if let Some(path) = files.keys().find(|path| taken(path)) {
            return Err(Diagnostic::new(format!("the mount `{}` would hide `{path}`", root.name))
                .hint("mount the folder under another name"));
        }

        let mut walk = WalkDir::new(&root.folder).follow_links(true).min_depth(1).into_iter();
        while let Some(entry) = walk.next() {
            let (location, file) = match entry {
                Ok(entry) => {
                    let escape = entry.path_is_symlink().then(|| escape(entry.path(), roots));
                    let escape = escape.flatten();
                    if entry.file_type().is_dir() {
                        let ignored = VERSION_CONTROL.iter().any(|name| entry.file_name() == *name)
                            || outputs.iter().any(|output| output == entry.path());
                        if ignored || escape.is_some() {
                            walk.skip_current_dir();
                        }
                        if escape.is_none() {
                            continue;
                        }
                    }
                    let file = escape.map_or_else(|| describe(entry.path()), Err);
                    (entry.into_path(), file)
                }
                Err(error) => {
                    let location = error.path().unwrap_or(&root.folder).to_owned();
                    let fault = match error.io_error() {
                        Some(error) => unreadable(error),
                        None => unreadable(&"it links to a folder that holds it"),
                    };
                    (location, Err(fault))
                }
            };
            insert(&mut files, root, &location, file);
        }
    }
    Ok(files)
}

fn insert(
    files: &mut BTreeMap<SourcePath, Result<Arc<File>>>,
    root: &Root,
    location: &Path,
    mut file: Result<Arc<File>>,
) {
    let relative = location.strip_prefix(&root.folder).unwrap_or(location);
    if relative.to_str().is_none() {
        file = Err(Diagnostic::new("the name is not valid Unicode").hint("rename the file"));
    }
    match files.entry(root.path_of(relative)) {
        Entry::Vacant(slot) => drop(slot.insert(file)),
        Entry::Occupied(mut slot) => {
            let fault =
                Diagnostic::new("two files have this name, with accents encoded differently")
                    .hint("delete or rename one of them");
            drop(slot.insert(Err(fault)));
        }
    }
}

pub(super) fn describe(location: &Path) -> Result<Arc<File>> {
    let metadata = fs::metadata(location).map_err(|error| unreadable(&error))?;
    if !metadata.is_file() {
        return Err(unreadable(&"it is not a regular file"));
    }
    if metadata.len() > SIZE_LIMIT {
        return Err(Diagnostic::new(format!("larger than the limit of {} GiB", SIZE_LIMIT >> 30))
            .hint("split the file, or `shun` it in build.rhai"));
    }
    let stamp = Stamp::from(&metadata);
    Ok(Arc::new(File {
        location: location.into(),
        stamp,
        digest: OnceLock::new(),
        suspect: false.into(),
    }))
}

/// The fault of a symlink that leaves the roots.
pub(super) fn escape(link: &Path, roots: &[Root]) -> Option<Diagnostic> {
    match fs::canonicalize(link) {
        Ok(end) if roots.iter().any(|root| end.starts_with(&root.folder)) => None,
        Ok(end) => Some(outside_roots(&end.to_string_lossy()).context("this is a symlink")),
        Err(error) => Some(unreadable(&error)),
    }
}

impl Root {
    /// The name of the file at `relative`, below this root's folder.
    pub fn path_of(&self, relative: &Path) -> SourcePath {
        let names: Vec<_> = relative.iter().map(|name| name.to_string_lossy()).collect();
        self.name.child(&names.join("/"))
    }
}
