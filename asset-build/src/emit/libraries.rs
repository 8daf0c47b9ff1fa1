//! Embeds the records and products as static libraries, so that no asset passes through rustc.
//!
//! The products are spread over several libraries, each named after its content. Saving one asset
//! then rewrites a few megabytes, however large the project is.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use asset_runtime::internal::Entry;

use super::object::{Format, ObjectFile, Pointer};
use super::records::{Record, Records};
use crate::cache::Blob;
use crate::diagnostic::Result;
use crate::digest::Digest;
use crate::disk;
use crate::engine::World;
use crate::engine::pool::map_in_order;

/// A library holds about this many bytes, until there are `SHARD_LIMIT` of them.
const SHARD_SIZE: u64 = 8 << 20;

/// Each library lengthens the linker's command line.
const SHARD_LIMIT: u64 = 128;

pub(crate) struct Library {
    pub name: String,
    pub path: PathBuf,
}

/// Returns the libraries in the order for the linker: the one that refers to the others first.
pub(super) fn write(
    world: &World,
    records: &Records,
    format: Format,
    folder: &Path,
) -> Result<Vec<Library>> {
    let library = |name: String| {
        let msvc = world.target.triple.ends_with("-msvc");
        Library {
            path: folder.join(if msvc { format!("{name}.lib") } else { format!("lib{name}.a") }),
            name,
        }
    };
    let index = library(records.prefix.clone());
    disk::update(&index.path, &format.archive(&index.name, index_objects(records, format)?)?)?;

    let shards = map_in_order(&shards(records.blobs()), |blobs| {
        let content = Digest::of(&(env!("ASSET_BUILD_SOURCES"), &world.target.triple, blobs));
        let shard = library(format!("{}_{content:.16}", records.prefix));
        if !shard.path.exists() {
            let objects = blobs.chunks(ObjectFile::DEFINITION_LIMIT).map(|blobs| {
                let mut object = ObjectFile::new(format);
                for &blob in blobs {
                    object.define(&records.blob_symbol(blob), &world.cache.get(blob)?, &[])?;
                }
                object.finish()
            });
            let archive = format.archive(&shard.name, objects.collect::<Result<_>>()?)?;
            disk::replace(&shard.path, &archive)
                .map_err(|error| disk::cannot_write(&shard.path, &error))?;
        }
        Ok(shard)
    });
    [Ok(index)].into_iter().chain(shards).collect()
}

/// A product's shard follows from its hash, so other products do not move it.
pub(super) fn shards(mut blobs: Vec<Blob>) -> Vec<Vec<Blob>> {
    blobs.retain(|blob| blob.size > 0);
    let total: u64 = blobs.iter().map(|blob| blob.size).sum();
    let count = (total / SHARD_SIZE).next_power_of_two().min(SHARD_LIMIT);
    let mut shards: BTreeMap<u64, Vec<Blob>> = BTreeMap::new();
    for blob in blobs {
        shards.entry(blob.digest.prefix() % count).or_default().push(blob);
    }
    shards.into_values().collect()
}

fn index_objects(records: &Records, format: Format) -> Result<Vec<Vec<u8>>> {
    // Most assets share their settings with many others.
    let distinct: BTreeSet<&str> =
        records.all.iter().map(|record| record.settings).filter(|text| !text.is_empty()).collect();
    let settings: BTreeMap<&str, String> = distinct
        .into_iter()
        .map(|text| (text, format!("{}_{:.20}", records.prefix, Digest::of(&("settings", text)))))
        .collect();

    let mut objects = Vec::new();
    for chunk in records.all.chunks(ObjectFile::DEFINITION_LIMIT) {
        let mut object = ObjectFile::new(format);
        for record in chunk {
            let blob = record
                .blob
                .filter(|blob| blob.size > 0)
                .map(|blob| (records.blob_symbol(blob), blob.size as usize));
            let mut entry = EntryWriter::new(record, format.pointer_size());
            entry.inline(record.text.as_bytes(), 1, record.text.len());
            entry.outside(
                settings.get(record.settings).map(|symbol| (&**symbol, record.settings.len())),
            );
            entry.inline(&record.header, Entry::ALIGN, record.header.len());
            entry.outside(blob.as_ref().map(|(symbol, size)| (&**symbol, *size)));
            entry.links(record.links.iter().map(|&link| &*records.all[link].symbol));
            entry.word(record.kind);
            object.define(&record.symbol, &entry.bytes, &entry.pointers)?;
        }
        objects.push(object.finish()?);
    }
    for chunk in settings.iter().collect::<Vec<_>>().chunks(ObjectFile::DEFINITION_LIMIT) {
        let mut object = ObjectFile::new(format);
        chunk.iter().try_for_each(|(text, symbol)| object.define(symbol, text.as_bytes(), &[]))?;
        objects.push(object.finish()?);
    }
    Ok(objects)
}

/// Lays out an [`Entry`] field by field, followed by the data that only it points to.
struct EntryWriter<'a> {
    symbol: &'a str,
    word_size: usize,
    words_written: usize,
    bytes: Vec<u8>,
    pointers: Vec<Pointer<'a>>,
}

impl<'a> EntryWriter<'a> {
    fn new(record: &'a Record, word_size: usize) -> Self {
        let bytes = vec![0; size_of::<Entry>() / size_of::<usize>() * word_size];
        Self { symbol: &record.symbol, word_size, words_written: 0, bytes, pointers: Vec::new() }
    }

    fn word(&mut self, value: usize) {
        let bytes = &(value as u64).to_le_bytes()[..self.word_size];
        self.bytes[self.words_written * self.word_size..][..self.word_size].copy_from_slice(bytes);
        self.words_written += 1;
    }

    fn span(&mut self, symbol: &'a str, addend: usize, length: usize) {
        self.pointers.push(Pointer { offset: self.words_written * self.word_size, symbol, addend });
        self.word(0);
        self.word(length);
    }

    /// An empty span points at the entry itself, which is aligned and never null.
    fn outside(&mut self, data: Option<(&'a str, usize)>) {
        let (symbol, length) = data.unwrap_or((self.symbol, 0));
        self.span(symbol, 0, length);
    }

    /// Returns where the data starts.
    fn inline(&mut self, data: &[u8], align: usize, length: usize) -> usize {
        let start = if data.is_empty() { 0 } else { self.bytes.len().next_multiple_of(align) };
        self.bytes.resize(start.max(self.bytes.len()), 0);
        self.bytes.extend(data);
        self.span(self.symbol, start, length);
        start
    }

    fn links(&mut self, symbols: impl ExactSizeIterator<Item = &'a str>) {
        let size = self.word_size;
        let start = self.inline(&vec![0; symbols.len() * size], size, symbols.len());
        let pointer = |(index, symbol)| Pointer { offset: start + index * size, symbol, addend: 0 };
        self.pointers.extend(symbols.enumerate().map(pointer));
    }
}
