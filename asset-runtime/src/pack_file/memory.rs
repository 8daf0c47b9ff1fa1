//! The bytes of an open pack file.

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::path::Path;

use memmap2::{Mmap, MmapOptions};

use crate::entry::Entry;

pub(super) enum Memory {
    Mapped(Mmap),
    Owned { bytes: Vec<u8>, start: usize },
}

impl Memory {
    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut options = File::options();
        // FILE_SHARE_READ and FILE_SHARE_DELETE: others may replace the file, but not write to it.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0x1 | 0x4);
        let file = options.read(true).open(path)?;
        Self::map(&file, 0, file.metadata()?.len())
    }

    pub fn of_range(file: &File, offset: u64, length: u64) -> io::Result<Self> {
        // Reading a mapping past the end of its file would kill the process.
        let size = file.metadata()?.len();
        if offset.checked_add(length).is_none_or(|end| end > size) {
            let message = format!("{length} bytes at {offset} lie outside a file of {size}");
            return Err(io::Error::other(message));
        }
        Self::map(file, offset, length)
    }

    /// Moves `bytes` up within their allocation, if they do not start at a multiple of
    /// [`Entry::ALIGN`]. The allocator of wasm32 promises only half of that.
    pub fn aligned(mut bytes: Vec<u8>) -> Self {
        if misalignment(&bytes) != 0 {
            bytes.reserve_exact(Entry::ALIGN);
        }
        let start = misalignment(&bytes);
        bytes.splice(..0, std::iter::repeat_n(0, start));
        Self::Owned { bytes, start }
    }

    #[allow(unsafe_code)]
    fn map(file: &File, offset: u64, length: u64) -> io::Result<Self> {
        let length = usize::try_from(length).map_err(|_| io::ErrorKind::FileTooLarge)?;
        // SAFETY: the range lies within the file, and a pack file does not change in place: builds
        // and exports rename a new file over it. As with the executable and its libraries, other
        // programs must do the same.
        unsafe { MmapOptions::new().offset(offset).len(length).map(file) }.map(Self::Mapped)
    }
}

impl Deref for Memory {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::Owned { bytes, start } => &bytes[*start..],
        }
    }
}

/// How far `bytes` start before a multiple of [`Entry::ALIGN`].
pub(super) fn misalignment(bytes: &[u8]) -> usize {
    bytes.as_ptr().addr().wrapping_neg() % Entry::ALIGN
}
