//! Lists the files of the roots.

use std::fs::{self, DirEntry, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;

use super::stamp::Stamp;
use super::{File, Listed, Root, SIZE_LIMIT, unreadable};
use crate::diagnostic::{Diagnostic, Result};
use crate::source_path::{SourcePath, outside_roots};

/// Folders that are large and that no asset has a reason to read.
pub(super) const VERSION_CONTROL: [&str; 4] = [".git", ".hg", ".svn", ".jj"];

/// A folder's entries are shared out among threads in parts of at least this many.
const PART: usize = 256;

/// Folders that each link twice to the next would double the listing at every step.
const MAX_LINKED_FOLDERS: usize = 10_000;

/// Sorted by path.
pub(super) fn scan(roots: &[Root], outputs: &[PathBuf]) -> Result<Vec<Listed>> {
    let mut files: Vec<Listed> = Vec::new();
    for root in roots {
        let folder = format!("{}/", root.name);
        let taken = |path: &&SourcePath| **path == root.name || path.as_str().starts_with(&folder);
        if let Some(path) = files.iter().map(|(path, _)| path).find(taken) {
            return Err(Diagnostic::new(format!("the mount `{}` would hide `{path}`", root.name))
                .hint("mount the folder under another name"));
        }

        let walk = Walk { roots, outputs, found: Mutex::default(), linked_folders: 0.into() };
        let top = Folder { path: root.name.clone(), location: root.folder.clone(), is_named: true };
        rayon::scope(|scope| walk.list(top, scope));
        if walk.linked_folders.into_inner() > MAX_LINKED_FOLDERS {
            let (folder, most) = (root.given.display(), MAX_LINKED_FOLDERS);
            let error =
                Diagnostic::new(format!("`{folder}` holds more than {most} symlinks to folders"));
            return Err(error.hint("remove the links that lead to folders with further links"));
        }
        // Ordering the folders first leaves little for the sort of all files.
        let mut found = walk.found.into_inner().unwrap();
        found.sort_by(|a, b| a[0].0.cmp(&b[0].0));
        files.reserve(found.iter().map(Vec::len).sum());
        files.extend(found.into_iter().flatten());
    }
    files.sort_by(|a, b| a.0.cmp(&b.0));
    files.dedup_by(|(path, _), (kept, file)| {
        if path == kept {
            *file =
                Err(Diagnostic::new("two files have this name, with accents encoded differently")
                    .hint("delete or rename one of them"));
        }
        path == kept
    });
    Ok(files)
}

struct Walk<'a> {
    roots: &'a [Root],
    outputs: &'a [PathBuf],
    /// The files of each folder that has any.
    found: Mutex<Vec<Vec<Listed>>>,
    linked_folders: AtomicUsize,
}

struct Folder {
    path: SourcePath,
    location: PathBuf,
    /// Whether `path` spells it exactly, which takes valid Unicode.
    is_named: bool,
}

impl Walk<'_> {
    fn list<'s>(&'s self, folder: Folder, scope: &rayon::Scope<'s>) {
        let entries = fs::read_dir(&folder.location).and_then(Iterator::collect::<io::Result<_>>);
        let mut files: Vec<Listed> = match entries {
            Ok(entries) => (Vec::into_par_iter(entries).with_min_len(PART))
                .filter_map(|entry| self.visit(&folder, &entry, scope))
                .collect(),
            Err(error) => vec![(folder.path, Err(unreadable(&error)))],
        };
        if !files.is_empty() {
            files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
            self.found.lock().unwrap().push(files);
        }
    }

    /// Describes a file, or has a folder listed later.
    fn visit<'s>(
        &'s self,
        folder: &Folder,
        entry: &DirEntry,
        scope: &rayon::Scope<'s>,
    ) -> Option<Listed> {
        let (name, location) = (entry.file_name(), entry.path());
        let path = folder.path.child(&name.to_string_lossy());
        let is_named = folder.is_named && name.to_str().is_some();
        let file = match self.metadata(entry, &location) {
            Ok(metadata) if metadata.is_dir() => {
                if !VERSION_CONTROL.iter().any(|it| name == *it)
                    && !self.outputs.contains(&location)
                {
                    scope.spawn(move |scope| self.list(Folder { path, location, is_named }, scope));
                }
                return None;
            }
            _ if !is_named => {
                Err(Diagnostic::new("the name is not valid Unicode").hint("rename the file"))
            }
            metadata => metadata.and_then(|metadata| File::new(location, &metadata)),
        };
        Some((path, file))
    }

    /// Follows a symlink, if that is allowed.
    fn metadata(&self, entry: &DirEntry, location: &Path) -> Result<Metadata> {
        if !entry.file_type().is_ok_and(|it| it.is_symlink()) {
            return entry.metadata().map_err(|error| unreadable(&error));
        }
        let end = confine(location, self.roots)?;
        let metadata = fs::metadata(&end).map_err(|error| unreadable(&error))?;
        let is_end = |folder| fs::canonicalize(folder).is_ok_and(|folder| folder == end);
        if metadata.is_dir() && location.ancestors().skip(1).any(is_end) {
            return Err(unreadable(&"it links to a folder that holds it"));
        }
        if metadata.is_dir()
            && self.linked_folders.fetch_add(1, Ordering::Relaxed) >= MAX_LINKED_FOLDERS
        {
            return Err(unreadable(&"there are too many symlinks"));
        }
        Ok(metadata)
    }
}

impl File {
    /// Another look at a file that was listed.
    pub(super) fn look_again(&self, roots: &[Root]) -> Result<Arc<Self>> {
        let metadata = fs::metadata(confine(&self.location, roots)?);
        Self::new(self.location.clone(), &metadata.map_err(|error| unreadable(&error))?)
    }

    fn new(location: PathBuf, metadata: &Metadata) -> Result<Arc<Self>> {
        if !metadata.is_file() {
            return Err(unreadable(&"it is not a regular file"));
        }
        if metadata.len() > SIZE_LIMIT {
            let limit = SIZE_LIMIT >> 30;
            return Err(Diagnostic::new(format!("larger than the limit of {limit} GiB"))
                .hint("split the file, or `shun` it in build.rhai"));
        }
        let stamp = Stamp::listed(&location, metadata).map_err(|error| unreadable(&error))?;
        Ok(Arc::new(Self { location, stamp, digest: OnceLock::new(), suspect: false.into() }))
    }
}

/// Where `link` leads, which must be within the roots.
fn confine(link: &Path, roots: &[Root]) -> Result<PathBuf> {
    match fs::canonicalize(link) {
        Ok(end) if roots.iter().any(|root| end.starts_with(&root.folder)) => Ok(end),
        Ok(end) => {
            Err(outside_roots(&dunce::simplified(&end).to_string_lossy())
                .context("this is a symlink"))
        }
        Err(error) => Err(unreadable(&error)),
    }
}

impl Root {
    /// The name of the file at `relative`, below this root's folder.
    pub fn path_of(&self, relative: &Path) -> SourcePath {
        let names: Vec<_> = relative.iter().map(|name| name.to_string_lossy()).collect();
        self.name.child(&names.join("/"))
    }
}
