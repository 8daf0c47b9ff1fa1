//! Embeds the records and products as Rust statics, for targets whose linker we do not write for.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use asset_runtime::internal::Entry;

use super::records::Records;
use crate::diagnostic::{Diagnostic, Result};
use crate::disk;
use crate::engine::World;

/// Appends a module that defines each record's symbol. Returns the files that it includes.
pub(super) fn write(
    world: &World,
    records: &Records,
    folder: &Path,
    out: &mut String,
) -> Result<Vec<PathBuf>> {
    writeln!(
        out,
        "mod __records {{ use ::asset_runtime::internal::{{Entry, Link}};
#[repr(C, align({}))] struct Aligned<T>(T);
static EMPTY: Aligned<[u8; 0]> = Aligned([]);",
        Entry::ALIGN
    )?;
    let mut files = Vec::new();
    for blob in records.blobs() {
        let symbol = records.blob_symbol(blob);
        let file = folder.join(&symbol);
        if !file.exists() {
            disk::replace(&file, &world.cache.get(blob)?)
                .map_err(|error| disk::cannot_write(&file, &error))?;
        }
        let path = file
            .to_str()
            .ok_or_else(|| Diagnostic::new("the path of the target folder is not valid Unicode"))?;
        writeln!(
            out,
            "static {symbol}: Aligned<[u8; {}]> = Aligned(*::core::include_bytes!({path:?}));",
            blob.size
        )?;
        files.push(file);
    }
    for record in &records.all {
        let bytes = record.blob.map_or("EMPTY".into(), |blob| records.blob_symbol(blob));
        let links: String = record
            .links
            .iter()
            .map(|&link| format!("Link::new(&{}),", records.all[link].symbol))
            .collect();
        writeln!(
            out,
            "#[unsafe(no_mangle)] static {}: Entry = {{
static HEADER: Aligned<[u8; {}]> = Aligned(*b\"{}\"); static LINKS: [Link; {}] = [{links}];
Entry::new({:?}, {:?}, &HEADER.0, &{bytes}.0, &LINKS, {}) }};",
            record.symbol,
            record.header.len(),
            record.header.escape_ascii(),
            record.links.len(),
            record.text,
            record.settings,
            record.kind,
        )?;
    }
    writeln!(out, "}}")?;
    Ok(files)
}
