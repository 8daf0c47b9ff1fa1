//! Embeds the records and products as static libraries, so that no asset passes through rustc.

use std::fs;
use std::path::{Path, PathBuf};

use asset_runtime::internal::Entry;

use super::object::{Format, ObjectFile, Pointer};
use super::records::{Record, Records};
use super::shards::{self, Shard};
use crate::diagnostic::Result;
use crate::digest::Digest;
use crate::disk;
use crate::engine::World;
use crate::engine::pool::map_in_order;

pub(crate) struct Library {
    pub name: String,
    pub path: PathBuf,
}

impl Library {
    /// The file that says what the library was written from.
    pub(super) fn receipt(&self) -> PathBuf {
        self.path.with_extension("digest")
    }
}

/// Writes the libraries that have changed, and returns all in the order for the linker.
pub(super) fn write(
    world: &World,
    records: &Records,
    format: Format,
    folder: &Path,
) -> Result<Vec<Library>> {
    let msvc = world.target.triple.ends_with("-msvc");
    let libraries = map_in_order(&shards::of(records), |shard| {
        let Shard { name, records: members, blobs, settings } = shard;
        let file = if msvc { format!("{name}.lib") } else { format!("lib{name}.a") };
        let library = Library { name: name.clone(), path: folder.join(file) };

        let links = members.iter().flat_map(|record| &record.links);
        let links: Vec<_> = links.map(|&link| &records.all[link].symbol).collect();
        let writer = (env!("ASSET_BUILD_SOURCES"), &world.target.triple);
        let digest = Digest::of(&(writer, members, links, blobs, settings));
        let receipt = library.receipt();
        if !(library.path.exists() && fs::read(&receipt).is_ok_and(|it| it == digest.as_bytes())) {
            let archive = format.archive(name, objects(world, records, shard, format)?)?;
            // A build that is killed in between must leave no receipt that the library belies.
            disk::update(&receipt, &[])?;
            disk::replace(&library.path, &archive)
                .map_err(|error| disk::cannot_write(&library.path, &error))?;
            disk::update(&receipt, digest.as_bytes())?;
        }
        Ok(library)
    });
    libraries.into_iter().collect()
}

fn objects(
    world: &World,
    records: &Records,
    shard: &Shard,
    format: Format,
) -> Result<Vec<Vec<u8>>> {
    let settings_symbol =
        |text: &str| format!("{}_{:.20}", records.prefix, Digest::of(&("settings", text)));
    let record = |object: &mut ObjectFile, record: &&Record| {
        let settings = settings_symbol(record.settings);
        let (blob, size) = record
            .blob
            .map_or_else(Default::default, |blob| (records.blob_symbol(blob), blob.size as usize));
        let mut entry = EntryWriter::new(record, format.pointer_size());
        entry.inline(record.text.as_bytes(), 1, record.text.len());
        entry.outside(&settings, record.settings.len());
        entry.inline(&record.header, Entry::ALIGN, record.header.len());
        entry.outside(&blob, size);
        entry.links(record.links.iter().map(|&link| &*records.all[link].symbol));
        entry.word(record.kind);
        object.define(&record.symbol, &entry.bytes, &entry.pointers)
    };

    let mut objects = define_all(format, &shard.records, record)?;
    objects.extend(define_all(format, &shard.settings, |object, text| {
        object.define(&settings_symbol(text), text.as_bytes(), &[])
    })?);
    objects.extend(define_all(format, &shard.blobs, |object, &blob| {
        object.define(&records.blob_symbol(blob), &world.cache.get(blob)?, &[])
    })?);
    Ok(objects)
}

/// As many object files as it takes to `define` each of `items`.
fn define_all<T>(
    format: Format,
    items: &[T],
    define: impl Fn(&mut ObjectFile, &T) -> Result<()>,
) -> Result<Vec<Vec<u8>>> {
    let object = |items: &[T]| {
        let mut object = ObjectFile::new(format);
        items.iter().try_for_each(|item| define(&mut object, item))?;
        object.finish()
    };
    items.chunks(ObjectFile::DEFINITION_LIMIT).map(object).collect()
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
    fn outside(&mut self, symbol: &'a str, length: usize) {
        self.span(if length == 0 { self.symbol } else { symbol }, 0, length);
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
