//! Checks TrueType and OpenType fonts, and collections of them.
//!
//! See "The OpenType Font File" in the OpenType specification.

use asset_runtime::Kind;
use ttf_parser::{Face, RawFace, fonts_in_collection};

use super::Product;
use crate::diagnostic::{Diagnostic, Result};

/// Far more than any collection has. Each face is read in full.
const MAX_FACES: u32 = 256;

/// The tables whose checksums count. People edit the others, such as `name`, without mending them.
const DRAWING_TABLES: [&[u8; 4]; 6] = [b"CFF ", b"CFF2", b"cmap", b"glyf", b"hmtx", b"loca"];

pub(crate) fn import(bytes: &[u8]) -> Result<Product> {
    if bytes.starts_with(b"wOF") {
        return Err(Diagnostic::new("this is a web font (WOFF), whatever its name says")
            .hint("convert it to TTF or OTF, or ship it with `kind = \"bytes\"`"));
    }
    let checked = match fonts_in_collection(bytes).unwrap_or(1) {
        faces @ 1..=MAX_FACES => (0..faces).try_for_each(|index| check_face(bytes, index)),
        faces => Err(Diagnostic::new(format!("it claims to hold {faces} faces"))),
    };
    checked.map_err(|error| {
        error
            .context("this is not a usable font")
            .hint("get the file again, or ship it unchecked with `kind = \"bytes\"`")
    })?;
    Ok(Product::new(Kind::Font, bytes.to_vec()))
}

fn check_face(bytes: &[u8], index: u32) -> Result<()> {
    for record in RawFace::parse(bytes, index)?.table_records {
        let tag = record.tag.to_bytes();
        let fail = |fault| Diagnostic::new(format!("its `{}` table {fault}", tag.escape_ascii()));
        let table =
            bytes.get(record.offset as usize..).and_then(|t| t.get(..record.length as usize));
        let table = table.ok_or_else(|| fail("is cut short"))?;
        if DRAWING_TABLES.contains(&&tag) && checksum(table) != record.check_sum {
            return Err(fail("is damaged"));
        }
    }
    let face = Face::parse(bytes, index)?;
    match face.tables() {
        tables if tables.cmap.is_none() => Err(Diagnostic::new("it maps no characters to glyphs")),
        tables if tables.hmtx.is_none() => Err(Diagnostic::new("its glyphs have no widths")),
        _ => Ok(()),
    }
}

fn checksum(table: &[u8]) -> u32 {
    let (words, rest) = table.as_chunks();
    let mut last = [0; 4];
    last[..rest.len()].copy_from_slice(rest);
    words.iter().chain([&last]).fold(0, |sum, &word| sum.wrapping_add(u32::from_be_bytes(word)))
}
