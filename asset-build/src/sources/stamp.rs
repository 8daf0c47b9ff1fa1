//! Remembers the hashes of files, so that unchanged ones need not be read.
//!
//! A stamp is only a hint. Any difference in it, even an older time, means hashing again, and
//! content alone decides what is rebuilt.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use hashbrown::{HashMap, HashSet};

use crate::cache::envelope;
use crate::digest::{Digest, Id};

/// Two saves can share a tick of the file system's clock. FAT's is the coarsest.
const COARSE_TICK: Duration = Duration::from_secs(2);
/// A file system that keeps fractions of a second ticks at least every 16 ms.
const FINE_TICK: Duration = Duration::from_millis(100);
/// A file's time is set when a write starts, and writing more than this may outlast a fine tick.
const QUICKLY_WRITTEN: u64 = 1 << 20;

/// Opening a file takes about as long as hashing this many bytes, and so does saving this many
/// entries. They decide whether a few new hashes are worth saving all.
const OPENING_COST: u64 = 20_000;
const ENTRIES_PER_OPENING: u64 = 100;

/// What the file system tells of a file without reading it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub size: u64,
    /// Nanoseconds since 1970, like `changed`.
    modified: u64,
    /// When the file's metadata last changed, which unzipping or copying does not set back.
    changed: u64,
    inode: u64,
}

impl Stamp {
    fn new(metadata: &fs::Metadata, changed: u64, inode: u64) -> Self {
        // A file with no time is never trusted.
        let modified = metadata.modified().map_or(u64::MAX, nanos);
        Self { size: metadata.len(), modified, changed, inode }
    }

    /// Reads the file that has this stamp. It counts as not found if another has taken its place, or
    /// if it changes meanwhile.
    pub fn read<T>(
        self,
        location: &Path,
        read: impl FnOnce(&fs::File) -> io::Result<T>,
    ) -> io::Result<T> {
        let file = fs::File::open(location)?;
        let content = read(&file)?;
        (Self::of_open(&file)? == self).then_some(content).ok_or(io::ErrorKind::NotFound.into())
    }

    /// Whether any save after `now` will give another stamp.
    fn is_settled(self, now: u64) -> bool {
        let is_fine = !self.modified.is_multiple_of(1_000_000_000) && self.size <= QUICKLY_WRITTEN;
        let age = Duration::from_nanos(now.saturating_sub(self.modified.max(self.changed)));
        age > if is_fine { FINE_TICK } else { COARSE_TICK }
    }

    fn at(self, location: &Path) -> Sighting {
        let fields = [self.size, self.modified, self.changed, self.inode];
        Digest::of_parts(&[bytemuck::bytes_of(&fields), location.as_os_str().as_encoded_bytes()])
            .id()
    }
}

#[cfg(unix)]
impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        fs::metadata(path).map(|metadata| Self::from_metadata(&metadata))
    }

    /// The stamp of a file of which its folder's listing has told `metadata`.
    pub fn listed(_: &Path, metadata: &fs::Metadata) -> io::Result<Self> {
        Ok(Self::from_metadata(metadata))
    }

    fn of_open(file: &fs::File) -> io::Result<Self> {
        file.metadata().map(|metadata| Self::from_metadata(&metadata))
    }

    fn from_metadata(metadata: &fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let whole = metadata.ctime().unsigned_abs().saturating_mul(1_000_000_000);
        let changed = whole.saturating_add(metadata.ctime_nsec().unsigned_abs());
        Self::new(metadata, changed, metadata.ino())
    }
}

#[cfg(windows)]
impl Stamp {
    pub fn of(path: &Path) -> io::Result<Self> {
        use std::os::windows::fs::OpenOptionsExt;
        // An editor's lock does not refuse this access.
        let access = windows_sys::Win32::Storage::FileSystem::FILE_READ_ATTRIBUTES;
        Self::of_open(&fs::File::options().access_mode(access).open(path)?)
    }

    /// NTFS's listings lag behind a file that is open, or that has a second hard link.
    pub fn listed(location: &Path, _: &fs::Metadata) -> io::Result<Self> {
        Self::of(location)
    }

    /// The standard library does not tell the change time. The creation time stands for the inode.
    #[allow(unsafe_code)]
    fn of_open(file: &fs::File) -> io::Result<Self> {
        use std::os::windows::io::AsRawHandle;

        use windows_sys::Win32::Storage::FileSystem::{
            FILE_BASIC_INFO, FileBasicInfo, GetFileInformationByHandleEx,
        };

        /// Windows counts ticks of 100 ns from 1601.
        const TICKS_UNTIL_1970: u64 = 116_444_736_000_000_000;

        let mut info = FILE_BASIC_INFO::default();
        let (buffer, size) = ((&raw mut info).cast(), size_of::<FILE_BASIC_INFO>() as u32);
        // SAFETY: the handle is open, and the buffer has the type and size that the class asks for.
        if unsafe {
            GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, buffer, size)
        } == 0
        {
            return Err(io::Error::last_os_error());
        }
        let ticks = info.ChangeTime.unsigned_abs().saturating_sub(TICKS_UNTIL_1970);
        Ok(Self::new(
            &file.metadata()?,
            ticks.saturating_mul(100),
            info.CreationTime.unsigned_abs(),
        ))
    }
}

fn nanos(time: SystemTime) -> u64 {
    let elapsed = time.duration_since(SystemTime::UNIX_EPOCH);
    elapsed.ok().and_then(|elapsed| elapsed.as_nanos().try_into().ok()).unwrap_or(u64::MAX)
}

/// The hash of a location, and of the stamp that was found there.
type Sighting = Id;

/// The hashes of files, kept between runs in one file of the cache.
pub(crate) struct Stamps {
    file: PathBuf,
    start: u64,
    /// With whether this run has asked for it.
    known: HashMap<Sighting, (Digest, AtomicBool)>,
    news: Mutex<News>,
}

#[derive(Default)]
struct News {
    learned: Vec<(Sighting, Digest)>,
    /// About how many bytes' worth of hashing that took.
    cost: u64,
    refuted: HashSet<Sighting>,
}

impl Stamps {
    /// No stamp that this will be asked about may have been taken before `start`.
    pub fn load(file: PathBuf, start: SystemTime) -> Self {
        let known: Vec<(Sighting, Digest)> = envelope::read(&file).unwrap_or_default();
        let known = known.into_iter().map(|(key, digest)| (key, (digest, false.into()))).collect();
        // A clock that makes no sense settles nothing.
        let start = Some(nanos(start)).filter(|&start| start < u64::MAX).unwrap_or_default();
        Self { file, start, known, news: Mutex::default() }
    }

    /// The hash of the file at `location`, which has `stamp`.
    pub fn digest(&self, location: &Path, stamp: Stamp) -> io::Result<Digest> {
        self.digest_by(location, stamp, || stamp.read(location, |file| Digest::of_reader(file)))
    }

    /// Like [`Self::digest`], with the way to hash the file if that is needed.
    pub fn digest_by(
        &self,
        location: &Path,
        stamp: Stamp,
        hash: impl FnOnce() -> io::Result<Digest>,
    ) -> io::Result<Digest> {
        let sighting = stamp.at(location);
        if let Some((digest, is_used)) = self.known.get(&sighting) {
            is_used.store(true, Ordering::Relaxed);
            return Ok(*digest);
        }
        let digest = hash()?;
        if stamp.is_settled(self.start) {
            let news = &mut *self.news.lock().unwrap();
            news.learned.push((sighting, digest));
            news.cost += OPENING_COST + stamp.size;
        }
        Ok(digest)
    }

    /// The file was not what its stamp stood for.
    pub fn forget(&self, location: &Path, stamp: Stamp) {
        self.news.lock().unwrap().refuted.insert(stamp.at(location));
    }

    /// A failure to save only costs the next run some hashing.
    pub fn save(&self) {
        let News { learned, cost, refuted } = std::mem::take(&mut *self.news.lock().unwrap());
        let saving_cost = self.known.len() as u64 / ENTRIES_PER_OPENING * OPENING_COST;
        if cost <= saving_cost && refuted.is_empty() {
            return;
        }
        // Not every run asks about every file, so entries go only once most of them look dead.
        let is_used = |(_, is_used): &(Digest, AtomicBool)| is_used.load(Ordering::Relaxed);
        let alive = learned.len() + self.known.values().filter(|it| is_used(it)).count();
        let kept = self.known.iter().filter(|(_, it)| self.known.len() <= 2 * alive || is_used(it));
        let mut all = learned;
        all.extend(kept.map(|(&sighting, &(digest, _))| (sighting, digest)));
        all.retain(|(sighting, _)| !refuted.contains(sighting));
        let _ = envelope::write(&self.file, &all);
    }
}
