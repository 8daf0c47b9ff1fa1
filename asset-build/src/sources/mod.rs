//! The only code that touches input files.
//!
//! The roots are listed once, and every later question about which files exist is answered from
//! that listing. So the answers are the same on every host, whatever its file system thinks of
//! case and accents, and nothing outside the roots can be reached.

pub(crate) mod litter;
mod locate;
mod scan;
pub(crate) mod seen;
pub(crate) mod stamp;
pub(crate) mod watch;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

pub(crate) use locate::Names;
use stamp::{Stamp, Stamps};

use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::disk::SHARING_VIOLATION;
use crate::import::Content;
use crate::source_path::SourcePath;

/// The largest input file.
const SIZE_LIMIT: u64 = 2 << 30;

/// A folder of sources, which appears under `name`. The main root has the empty name.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Root {
    pub name: SourcePath,
    /// Canonical.
    pub folder: PathBuf,
    /// The path as it was given, made absolute. It may be a symlink.
    pub given: PathBuf,
}

/// The files on disk.
#[derive(Clone)]
pub(crate) struct Sources {
    roots: Vec<Root>,
    /// Sorted by path.
    files: Arc<Vec<Listed>>,
    /// Later looks at some of those, which take their place.
    saved: BTreeMap<SourcePath, Result<Arc<File>>>,
    pub stamps: Arc<Stamps>,
    changed_meanwhile: Arc<AtomicBool>,
    /// Present during [`Sources::observe`].
    observed: Arc<Mutex<Option<BTreeSet<SourcePath>>>>,
}

/// A file that cannot be read is listed with the reason, which matters only if it is used.
type Listed = (SourcePath, Result<Arc<File>>);

struct File {
    location: PathBuf,
    stamp: Stamp,
    digest: OnceLock<Result<Digest>>,
    /// Set once reading it has failed, which a later listing must not take over.
    suspect: AtomicBool,
}

impl Sources {
    /// Lists the roots, except for the `outputs` folders that lie in them. The hashes of files are
    /// kept in `stamp_file`.
    pub fn scan(roots: Vec<Root>, outputs: &[PathBuf], stamp_file: PathBuf) -> Result<Self> {
        let start = SystemTime::now();
        let (stamps, files) =
            rayon::join(|| Stamps::load(stamp_file, start), || scan::scan(&roots, outputs));
        let (files, stamps) = (Arc::new(files?), Arc::new(stamps));
        Ok(Self {
            roots,
            files,
            saved: BTreeMap::new(),
            stamps,
            changed_meanwhile: Arc::default(),
            observed: Arc::default(),
        })
    }

    /// Takes over the hashes of the files that are as they were in an `earlier` listing.
    pub fn inherit(&mut self, earlier: &Self) {
        for (path, file) in Arc::make_mut(&mut self.files) {
            if let (Ok(file), Some(Ok(old))) = (file, earlier.entry(path))
                && file.stamp == old.stamp
                && !old.suspect.load(Ordering::Relaxed)
            {
                *file = old.clone();
            }
        }
    }

    /// This listing, with another look at each of its files that was `saved`.
    pub fn with_saved(&self, saved: &BTreeSet<SourcePath>) -> Self {
        let look = |path: &SourcePath| {
            Some((path.clone(), self.listed(path)?.as_ref().ok()?.look_again(&self.roots)))
        };
        let mut later = Self { changed_meanwhile: Arc::default(), ..self.clone() };
        later.saved.extend(saved.iter().filter_map(look));
        later
    }

    /// The files that this listing has not inherited from an `earlier` one.
    pub fn changed_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a SourcePath> {
        let is_same = |path, file: &Result<Arc<File>>| match (file, earlier.entry(path)) {
            (Ok(file), Some(Ok(old))) => Arc::ptr_eq(file, old),
            (Err(_), Some(Err(_))) => true,
            _ => false,
        };
        self.files.iter().filter(move |(path, file)| !is_same(path, file)).map(|(path, _)| path)
    }

    pub fn roots(&self) -> &[Root] {
        &self.roots
    }

    /// Every file, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &SourcePath> {
        self.files.iter().map(|(path, _)| path)
    }

    pub fn contains(&self, path: &SourcePath) -> bool {
        self.listed(path).is_some()
    }

    pub fn size(&self, path: &SourcePath) -> Option<u64> {
        Some(self.entry(path)?.as_ref().ok()?.stamp.size)
    }

    /// The hash of a file's content, or `None` if it is absent.
    pub fn digest(&self, path: &SourcePath) -> Option<Result<Digest>> {
        Some(self.file(path)?.and_then(|file| self.hash(path, file)))
    }

    /// The very content that [`Sources::digest`] stands for, or `None` if the file is absent.
    pub fn read(&self, path: &SourcePath) -> Option<Result<Content>> {
        let read = |file: &File| {
            let bytes = file.stamp.read(&file.location, |mut open| {
                let mut bytes = Vec::new();
                open.read_to_end(&mut bytes).map(|_| bytes)
            });
            let bytes = bytes.map_err(|error| self.failed(file, &error).in_file(path));
            // A failure too must be what the hash says, since a script may catch it.
            let digest = bytes.as_deref().map(Digest::of_bytes).map_err(Diagnostic::clone);
            let by_stamp =
                |found| Ok(self.stamps.digest_by(&file.location, file.stamp, || Ok(found))?);
            if *file.digest.get_or_init(|| digest.clone().and_then(by_stamp)) != digest {
                return Err(self.disturbed(file));
            }
            let bytes = bytes?;
            if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
                return Err(Diagnostic::new("this is a Git LFS pointer, not the file itself")
                    .hint("fetch the LFS content with `git lfs install` and `git lfs pull`"));
            }
            Ok(Arc::new(bytes))
        };
        Some(self.file(path)?.and_then(read).map_err(|error| error.in_file(path)))
    }

    /// Where an outside program finds a file, provided that it is still as it was listed. Few
    /// programs on Windows take the canonical form, `\\?\C:\…`.
    pub fn location(&self, path: &SourcePath) -> Option<Result<&Path>> {
        Some(self.file(path)?.and_then(|file| match Stamp::of(&file.location) {
            Ok(stamp) if stamp == file.stamp => Ok(dunce::simplified(&file.location)),
            _ => Err(self.disturbed(file).in_file(path)),
        }))
    }

    /// Whether a file was seen to change during the run, which should then start again.
    pub fn changed_meanwhile(&self) -> bool {
        self.changed_meanwhile.load(Ordering::Relaxed)
    }

    fn hash(&self, path: &SourcePath, file: &File) -> Result<Digest> {
        let hash = || {
            let digest = self.stamps.digest(&file.location, file.stamp);
            digest.map_err(|error| self.failed(file, &error).in_file(path))
        };
        file.digest.get_or_init(hash).clone()
    }

    fn failed(&self, file: &File, error: &io::Error) -> Diagnostic {
        if error.kind() == io::ErrorKind::NotFound {
            return self.disturbed(file);
        }
        // Windows refuses a file that an editor or a virus scanner still has open.
        if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) {
            std::thread::sleep(std::time::Duration::from_millis(100));
            return self.disturbed(file);
        }
        file.suspect.store(true, Ordering::Relaxed);
        unreadable(error)
    }

    fn disturbed(&self, file: &File) -> Diagnostic {
        file.suspect.store(true, Ordering::Relaxed);
        self.stamps.forget(&file.location, file.stamp);
        self.changed_meanwhile.store(true, Ordering::Relaxed);
        if !file.location.exists() {
            return Diagnostic::new("the file was deleted or moved").hint("put it back");
        }
        Diagnostic::new("the file keeps changing while it is read")
            .hint("build again once it is saved")
    }

    fn entry(&self, path: &SourcePath) -> Option<&Result<Arc<File>>> {
        self.saved.get(path).or_else(|| self.listed(path))
    }

    fn listed(&self, path: &SourcePath) -> Option<&Result<Arc<File>>> {
        let index = self.files.binary_search_by(|(other, _)| other.cmp(path));
        Some(&self.files[index.ok()?].1)
    }

    /// The one way to a file's content.
    fn file(&self, path: &SourcePath) -> Option<Result<&File>> {
        let entry = self.entry(path)?;
        if let Some(observed) = &mut *self.observed.lock().unwrap() {
            observed.insert(path.clone());
        }
        Some(entry.as_deref().map_err(|fault| fault.clone().in_file(path)))
    }
}

fn unreadable(error: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot be read: {error}"))
        .hint("check that it exists and that you may read it, or `shun` it in build.rhai")
}
