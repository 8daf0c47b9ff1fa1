//! Remembers the hashes of files, so that unchanged ones need not be read.
//!
//! A stamp is only a hint. Any difference in it, even an older time, means hashing again, and
//! content alone decides what is rebuilt.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::cache::envelope;
use crate::digest::Digest;

/// Two saves can share a tick of the file system's clock. FAT's is the coarsest.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// What the file system tells of a file without reading it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub size: u64,
    /// Nanoseconds since 1970, like `changed`.
    modified: u128,
    /// When the file's metadata last changed, which no program can set back. Where the system
    /// does not tell that, when the file was created.
    changed: u128,
    inode: u64,
}

impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        fs::metadata(path).map(|metadata| Self::from(&metadata))
    }
}

impl From<&fs::Metadata> for Stamp {
    fn from(metadata: &fs::Metadata) -> Self {
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            let nanos =
                i128::from(metadata.ctime()) * 1_000_000_000 + i128::from(metadata.ctime_nsec());
            (nanos.unsigned_abs(), metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, inode) = (metadata.created().map_or(0, nanos), 0);

        // A file with no time is never trusted.
        let modified = metadata.modified().map_or(u128::MAX, nanos);
        Self { size: metadata.len(), modified, changed, inode }
    }
}

fn nanos(time: SystemTime) -> u128 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos()
}

/// Hashes by file, kept between runs in one file of the cache.
pub(crate) struct Stamps {
    file: PathBuf,
    /// Files touched after this could be saved again under the same stamp.
    settled_before: u128,
    known: HashMap<Digest, (Stamp, Digest)>,
    /// What this run confirmed or found.
    current: Mutex<HashMap<Digest, (Stamp, Digest)>>,
}

impl Stamps {
    /// Call this before taking any of the stamps that it will be asked about.
    pub fn load(file: PathBuf) -> Self {
        Self {
            settled_before: nanos(SystemTime::now()).saturating_sub(CLOCK_TICK.as_nanos()),
            known: envelope::read(&file).unwrap_or_default(),
            current: Mutex::default(),
            file,
        }
    }

    /// The hash of the file at `location`, which has `stamp`.
    pub fn digest(&self, location: &Path, stamp: Stamp) -> io::Result<Digest> {
        self.digest_by(location, stamp, || Digest::of_reader(fs::File::open(location)?))
    }

    /// Like [`Self::digest`], for a file that is always hashed in a way of its own.
    pub fn digest_by(
        &self,
        location: &Path,
        stamp: Stamp,
        hash: impl FnOnce() -> io::Result<Digest>,
    ) -> io::Result<Digest> {
        let digest = match self.known.get(&key(location)) {
            Some(&(known, digest)) if known == stamp => digest,
            _ => hash()?,
        };
        self.remember(location, stamp, digest);
        Ok(digest)
    }

    pub fn remember(&self, location: &Path, stamp: Stamp, digest: Digest) {
        if stamp.modified.max(stamp.changed) < self.settled_before {
            self.current.lock().unwrap().insert(key(location), (stamp, digest));
        }
    }

    pub fn forget(&self, location: &Path) {
        // No file has this stamp, and the entry displaces the known one.
        let void = Stamp { size: u64::MAX, modified: 0, changed: 0, inode: 0 };
        self.current.lock().unwrap().insert(key(location), (void, Digest::of(&())));
    }

    /// Keeps what is known of the `listed` files too, which a live build does not hash. Deleted
    /// files drop out. A failure to save only costs the next run some hashing.
    pub fn save<'a>(&self, listed: impl Iterator<Item = &'a Path>) {
        let current = &mut *self.current.lock().unwrap();
        if current.iter().any(|(key, found)| self.known.get(key) != Some(found)) {
            for (key, known) in listed.filter_map(|path| self.known.get_key_value(&key(path))) {
                current.entry(*key).or_insert(*known);
            }
            let _ = envelope::write(&self.file, current);
        }
    }
}

fn key(location: &Path) -> Digest {
    Digest::of_bytes(location.as_os_str().as_encoded_bytes())
}
