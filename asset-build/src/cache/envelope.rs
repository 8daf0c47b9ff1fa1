//! Values in files, behind a checksum. A damaged file reads as an absent one.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::digest::Digest;
use crate::disk;

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = fs::read(path).ok()?;
    let (checksum, body) = bytes.split_first_chunk()?;
    (checksum_of(body).as_bytes() == checksum).then(|| postcard::from_bytes(body).ok())?
}

pub(crate) fn write(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
    disk::replace_with(path, |file| {
        file.write_all(checksum_of(&body).as_bytes())?;
        file.write_all(&body)
    })
}

/// Covers this crate's sources too, since the encoding does not describe itself.
fn checksum_of(body: &[u8]) -> Digest {
    Digest::of(&(env!("ASSET_BUILD_SOURCES"), Digest::of_bytes(body)))
}
