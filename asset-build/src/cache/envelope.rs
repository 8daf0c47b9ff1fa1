//! Values in files, behind a checksum. A damaged file reads as an absent one.

use std::fs;
use std::io;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::digest::Digest;
use crate::disk;

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    open(&fs::read(path).ok()?)
}

pub(super) fn open<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (checksum, body) = bytes.split_first_chunk()?;
    (checksum_of(body).as_bytes() == checksum).then(|| postcard::from_bytes(body).ok())?
}

pub(crate) fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    disk::replace(path, &seal(value)?)
}

pub(super) fn seal(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
    Ok([&checksum_of(&body).as_bytes()[..], &body].concat())
}

/// Covers this crate's sources too, since the encoding does not describe itself.
fn checksum_of(body: &[u8]) -> Digest {
    Digest::of(&(env!("ASSET_BUILD_SOURCES"), Digest::of_bytes(body)))
}
