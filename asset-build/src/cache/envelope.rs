//! Values in files, behind a checksum. A damaged file reads as an absent one.

use std::fs;
use std::io;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::digest::Digest;
use crate::disk;

/// Starts each body, since the encoding does not describe itself.
const FORMAT: &[u8] = env!("ASSET_BUILD_SOURCES").as_bytes();

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    open(&fs::read(path).ok()?)
}

pub(super) fn open<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (checksum, body) = bytes.split_first_chunk()?;
    let value = body.strip_prefix(FORMAT)?;
    (Digest::of_bytes(body).as_bytes() == checksum).then(|| postcard::from_bytes(value).ok())?
}

pub(crate) fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    disk::replace(path, &seal(value)?)
}

pub(super) fn seal(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let body = postcard::to_extend(value, FORMAT.to_vec()).map_err(io::Error::other)?;
    Ok([&Digest::of_bytes(&body).as_bytes()[..], &body].concat())
}
