//! Writes a pack file from the cache, a product at a time.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use asset_runtime::internal::Entry;
use asset_runtime::layout::pack_file::{Header, Id, Row};

use crate::cache::{Blob, Cache};
use crate::diagnostic::Result;
use crate::digest::Digest;
use crate::disk;

/// Linux caches a file in the pieces in which it was written, and maps large, aligned ones several
/// times as fast.
const PIECE: usize = 512 << 10;

/// What one file holds.
pub(crate) struct Contents {
    /// Distinct, in the order in which they are written.
    pub blobs: Vec<Blob>,
    pub id: Id,
}

impl Contents {
    pub fn of(mut blobs: Vec<Blob>) -> Self {
        let mut seen = HashSet::new();
        blobs.retain(|&blob| seen.insert(blob));
        let mut ids: Vec<Id> = blobs.iter().map(|blob| blob.digest.id()).collect();
        ids.sort_unstable();
        Self { blobs, id: Digest::of_bytes(ids.as_flattened()).id() }
    }

    /// The size of the file.
    pub fn length(&self) -> u64 {
        let with_row = |blob| padded(blob) + size_of::<Row>() as u64;
        size_of::<Header>() as u64 + self.blobs.iter().map(with_row).sum::<u64>()
    }

    /// Renames the new file over any old one, which a running game may have mapped.
    pub fn write(&self, cache: &Cache, path: &Path) -> Result<()> {
        disk::replace_with(path, |file| self.fill(cache, file))
            .map_err(|error| disk::cannot_write(path, &error))
    }

    /// Like [`Self::write`], and returns the file's hash.
    pub fn write_and_hash(&self, cache: &Cache, path: &Path) -> Result<Digest> {
        disk::replace_with(path, |file| Digest::of_written(file, |file| self.fill(cache, file)))
            .map_err(|error| disk::cannot_write(path, &error))
    }

    fn fill(&self, cache: &Cache, file: &mut dyn Write) -> io::Result<()> {
        let header = Header::new(self.length(), self.blobs.len() as u64, self.id);
        let mut piece = bytemuck::bytes_of(&header).to_vec();
        let mut append = |mut bytes: &[u8]| -> io::Result<()> {
            while let Some(rest_of_piece) = bytes.split_off(..PIECE - piece.len()) {
                piece.extend_from_slice(rest_of_piece);
                file.write_all(&piece)?;
                piece.clear();
            }
            piece.extend_from_slice(bytes);
            Ok(())
        };

        let (mut table, mut offset) = (Vec::new(), size_of::<Header>() as u64);
        for blob in &self.blobs {
            let product = cache.get(*blob).map_err(|error| io::Error::other(error.to_string()))?;
            table.push(Row::new(blob.digest.id(), offset, &product));
            append(&product)?;
            append(&[0; Entry::ALIGN][..(padded(blob) - blob.size) as usize])?;
            offset += padded(blob);
        }
        table.sort_unstable_by_key(|row| row.id);
        append(bytemuck::cast_slice(&table))?;
        file.write_all(&piece)
    }
}

fn padded(blob: &Blob) -> u64 {
    blob.size.next_multiple_of(Entry::ALIGN as u64)
}
