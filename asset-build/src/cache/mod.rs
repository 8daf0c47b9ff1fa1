//! The content-addressed store of products, and of the steps that made them.
//!
//! Any number of builds may share it. Files appear by rename and never change their meaning, so
//! a build takes no lock unless it has to start again. It is disposable: whatever is absent or
//! damaged is made again.

pub(crate) mod code;
pub(crate) mod envelope;
pub(crate) mod remote;
pub(crate) mod trim;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::disk;
use crate::import::Content;

/// BLAKE3 needs pieces of this size for its full speed.
const PIECE: usize = 64 << 10;

/// Bytes in the cache.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Blob {
    pub digest: Digest,
    pub size: u64,
}

impl Blob {
    fn of(bytes: &[u8]) -> Self {
        Self { digest: Digest::of_bytes(bytes), size: bytes.len() as u64 }
    }
}

pub(crate) struct Cache {
    folder: PathBuf,
    /// Whether to read a blob through before counting on it. Normally its size is enough, since
    /// it is checked anyway if it is ever used.
    wary: bool,
    /// While a wary run has this, nothing is trimmed.
    hold: Mutex<Option<fs::File>>,
    found_damage: AtomicBool,
    /// What could not be written lives here for the run.
    unwritten: Arc<Mutex<HashMap<Digest, Content>>>,
    write_error: OnceLock<io::Error>,
    /// The blobs and records that this run has asked for, which trimming spares.
    used: Mutex<Vec<Digest>>,
    /// About how many bytes this run has added.
    written: AtomicU64,
}

impl Cache {
    pub fn new(folder: PathBuf, wary: bool) -> Self {
        let hold = Mutex::new(wary.then(|| trim::hold_off(&folder)).flatten());
        Self {
            folder,
            wary,
            hold,
            found_damage: AtomicBool::default(),
            unwritten: Arc::default(),
            write_error: OnceLock::new(),
            used: Mutex::default(),
            written: AtomicU64::default(),
        }
    }

    /// The same cache, with no memory of damage.
    pub fn reopen(&self) -> Self {
        Self { unwritten: self.unwritten.clone(), ..Self::new(self.folder.clone(), false) }
    }

    pub fn put(&self, bytes: Content) -> Blob {
        self.put_as(Blob::of(&bytes), bytes)
    }

    fn put_as(&self, blob: Blob, bytes: Content) -> Blob {
        if self.holds(blob) {
            return blob;
        }
        self.written.fetch_add(blob.size, Ordering::Relaxed);
        if let Err(error) = disk::replace(&self.location(blob), &bytes) {
            let _ = self.write_error.set(error);
            self.unwritten.lock().unwrap().insert(blob.digest, bytes);
        }
        blob
    }

    pub fn holds(&self, blob: Blob) -> bool {
        let location = self.location(blob);
        if self.wary {
            fs::File::open(location).and_then(Digest::of_reader).is_ok_and(|it| it == blob.digest)
        } else {
            fs::metadata(location).is_ok_and(|metadata| metadata.len() == blob.size)
        }
    }

    pub fn get(&self, blob: Blob) -> Result<Content> {
        if let Some(bytes) = self.unwritten.lock().unwrap().get(&blob.digest) {
            return Ok(bytes.clone());
        }
        match fs::read(self.location(blob)) {
            Ok(bytes) if Digest::of_bytes(&bytes) == blob.digest => Ok(Arc::new(bytes)),
            read => {
                // One that was absent may just have been written by another build.
                let _ = read.and_then(|_| fs::remove_file(self.location(blob)));
                self.found_damage.store(true, Ordering::Relaxed);
                Err(Diagnostic::new("a file in the cache keeps getting damaged")
                    .hint(format!("delete `{}`", dunce::simplified(&self.folder).display())))
            }
        }
    }

    /// Checks a blob while it goes to `path`, so that a large one is never in memory. On a failure,
    /// `path` is as it was, and [`Self::get`] tells whether the cache is at fault.
    pub fn copy(&self, blob: Blob, path: &Path) -> io::Result<()> {
        let mut from = io::BufReader::with_capacity(PIECE, fs::File::open(self.location(blob))?);
        disk::replace_with(path, |to| {
            match Digest::of_written(to, |to| io::copy(&mut from, to).map(drop))? == blob.digest {
                true => Ok(()),
                false => Err(io::ErrorKind::InvalidData.into()),
            }
        })
    }

    pub fn location(&self, blob: Blob) -> PathBuf {
        self.file("blobs", blob.digest)
    }

    pub fn record<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        envelope::read(&self.file("steps", key))
    }

    /// Put the blobs that a record names first.
    pub fn put_record(&self, key: Digest, record: &impl Serialize) {
        if let Err(error) = envelope::write(&self.file("steps", key), record) {
            let _ = self.write_error.set(error);
        }
    }

    /// Keeps blobs and records from being trimmed after this run.
    pub fn spare(&self, digests: impl IntoIterator<Item = Digest>) {
        self.used.lock().unwrap().extend(digests);
    }

    /// The file for what the project in `root` remembers of `subject` from run to run.
    pub fn notes(&self, root: &Path, subject: &impl Serialize) -> PathBuf {
        self.folder.join(format!("stamps/{:.32}", Digest::of(&(root.as_os_str(), subject))))
    }

    /// Whether a blob turned out to be damaged. The run should then start again, warily.
    pub fn found_damage(&self) -> bool {
        self.found_damage.load(Ordering::Relaxed)
    }

    pub fn warning(&self) -> Option<Diagnostic> {
        let error = self.write_error.get()?;
        let folder = dunce::simplified(&self.folder).display();
        Some(
            Diagnostic::new(format!("cannot write to the cache `{folder}`: {error}")).hint(
                "the next build will redo this work; set ASSET_BUILD_CACHE to move the cache",
            ),
        )
    }

    /// The files of all that was spared.
    fn in_use(&self) -> HashSet<PathBuf> {
        let files = |&digest: &Digest| ["blobs", "steps"].map(|area| self.path(area, digest));
        self.used.lock().unwrap().iter().flat_map(files).collect()
    }

    fn file(&self, area: &str, digest: Digest) -> PathBuf {
        self.spare([digest]);
        self.path(area, digest)
    }

    /// Sixteen folders keep each listing short without costing a small project many of them.
    fn path(&self, area: &str, digest: Digest) -> PathBuf {
        self.folder.join(format!("{area}/{digest:.1}/{digest:.40}"))
    }
}
