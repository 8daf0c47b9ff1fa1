//! Keeps the cache under a size, by removing what has gone unused the longest.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{Cache, envelope};
use crate::diagnostic::Result;
use crate::disk;
use crate::settings::expected;

const SIZE_VARIABLE: &str = "ASSET_BUILD_CACHE_SIZE";
const DEFAULT_SIZE: ByteSize = ByteSize::gib(10);

/// Listing a large cache takes longer than a small build. So builds only add up what they write,
/// and trim when that reaches this fraction of the limit.
const TRIM_EVERY: u64 = 16;

/// A temporary file that is older than this was left by a build that was killed.
const LONGEST_WRITE: Duration = Duration::from_secs(3600);

/// What a cache held before it was trimmed, and holds now.
#[derive(Serialize, Deserialize)]
pub(crate) struct Trimmed {
    pub removed_files: usize,
    pub removed_bytes: u64,
    pub kept_bytes: u64,
}

/// Reads a number of bytes, such as `4096`, `2 MB` or `1.5 GiB`.
pub(crate) fn parse_size(text: &str) -> Result<u64> {
    let size: ByteSize = text.parse().map_err(|_| expected("a size, such as `500 MB`", text))?;
    Ok(size.as_u64())
}

/// The size that the cache keeps to.
pub(crate) fn limit() -> Result<u64> {
    match env::var(SIZE_VARIABLE) {
        Ok(text) if !text.is_empty() => parse_size(&text).map_err(|it| it.context(SIZE_VARIABLE)),
        _ => Ok(DEFAULT_SIZE.as_u64()),
    }
}

impl Cache {
    /// Call this after a run. What the run used stays, even if that is more than the limit.
    pub fn keep_small(&self) -> Result<()> {
        drop(self.hold.lock().unwrap().take());
        let (limit, written) = (limit()?, self.written.swap(0, Ordering::Relaxed));
        if written == 0 {
            return Ok(());
        }
        let counter = self.folder.join("written");
        let mut since_trim = written.saturating_add(envelope::read(&counter).unwrap_or(0));
        let allowance = limit / TRIM_EVERY;
        // While the cache is held, trimming is left to a later build.
        if since_trim >= allowance
            && let lock = lock_file(&self.folder)
            && !matches!(lock.as_ref().map(File::try_lock), Some(Err(TryLockError::WouldBlock)))
        {
            remove_oldest(&self.folder, limit - allowance, &self.in_use());
            since_trim = 0;
        }
        // A lost count only puts off the next trim.
        let _ = envelope::write(&counter, &since_trim);
        Ok(())
    }
}

/// Keeps the cache from being trimmed while the file is open. So a run that has lost a file to
/// trimming, and starts again, cannot lose another.
pub(super) fn hold_off(cache: &Path) -> Option<File> {
    lock_file(cache).filter(|file| file.lock_shared().is_ok())
}

/// Removes files until at most `limit` bytes are left, once no run holds that off.
#[cfg(feature = "cli")]
pub(crate) fn trim(cache: &Path, limit: u64) -> Trimmed {
    let _lock = lock_file(cache).filter(|file| file.lock().is_ok());
    remove_oldest(cache, limit, &HashSet::new())
}

fn lock_file(cache: &Path) -> Option<File> {
    File::options().read(true).append(true).create(true).open(cache.join("lock")).ok()
}

/// Other builds may be running: to them, a file that goes is a miss like any other.
fn remove_oldest(cache: &Path, limit: u64, in_use: &HashSet<PathBuf>) -> Trimmed {
    let areas = ["blobs", "steps", "stamps"].map(|area| WalkDir::new(cache.join(area)));
    let mut files: Vec<(SystemTime, u64, PathBuf)> = (areas.into_iter().flatten().flatten())
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| {
            let metadata = entry.metadata().ok()?;
            let last_use = metadata.modified().ok().max(metadata.accessed().ok())?;
            is_ours(entry.path(), last_use).then(|| (last_use, metadata.len(), entry.into_path()))
        })
        .collect();
    files.sort();

    let kept_bytes = files.iter().map(|(_, size, _)| size).sum();
    let mut trimmed = Trimmed { removed_files: 0, removed_bytes: 0, kept_bytes };
    for (_, size, path) in files {
        if trimmed.kept_bytes <= limit {
            break;
        }
        if in_use.contains(&path) {
            // A hit does not read its blob, so this is how other projects learn that it is wanted.
            let file = File::options().write(true).open(&path);
            let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        } else if fs::remove_file(&path).is_ok() {
            trimmed.removed_files += 1;
            trimmed.removed_bytes += size;
            trimmed.kept_bytes -= size;
        }
    }
    trimmed
}

/// The cache's files are named by hashes. A killed build may also leave a temporary file.
fn is_ours(path: &Path, last_use: SystemTime) -> bool {
    let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
    let is_abandoned = last_use.elapsed().is_ok_and(|age| age > LONGEST_WRITE);
    (disk::is_temporary(path) && is_abandoned)
        || (stem.len() >= 32 && stem.iter().all(u8::is_ascii_hexdigit))
}
