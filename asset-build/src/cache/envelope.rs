//! Values in files, behind a checksum. A damaged file reads as an absent one.

use std::fs;
use std::io;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::disk;

/// Starts each body, since the encoding does not describe itself.
const FORMAT: &[u8] = env!("ASSET_BUILD_SOURCES").as_bytes();

/// The bytes of a file, for a value that borrows from them.
pub(crate) struct Sealed(Vec<u8>);

impl Sealed {
    pub fn read(path: &Path) -> Option<Self> {
        fs::read(path).ok().map(Self)
    }

    pub fn open<'a, T: Deserialize<'a>>(&'a self) -> Option<T> {
        open(&self.0)
    }
}

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    Sealed::read(path)?.open()
}

pub(super) fn open<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    let (checksum, body) = bytes.split_first_chunk()?;
    let value = body.strip_prefix(FORMAT)?;
    (Digest::of_bytes(body).as_bytes() == checksum).then(|| postcard::from_bytes(value).ok())?
}

pub(crate) fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    disk::replace(path, &seal(value)?)
}

pub(super) fn seal(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let start = [&[0; size_of::<Digest>()], FORMAT].concat();
    let mut bytes = postcard::to_extend(value, start).map_err(io::Error::other)?;
    let (checksum, body) = bytes.split_at_mut(size_of::<Digest>());
    checksum.copy_from_slice(Digest::of_bytes(body).as_bytes());
    Ok(bytes)
}
