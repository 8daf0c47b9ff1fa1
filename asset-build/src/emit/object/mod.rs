//! Object files, and the static libraries that hold them, for each kind of linker.

mod native;
mod wasm;

use std::io::Cursor;

use ar_archive_writer::{
    ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream,
};

use crate::diagnostic::Result;
use crate::target::Target;

/// The object format of a target. All that we write are little-endian.
#[derive(Debug, Clone, Copy)]
pub(super) enum Format {
    Native(native::Format),
    Wasm32,
}

impl Format {
    /// `None` for a target whose linker we do not write for.
    pub fn of(target: &Target) -> Option<Self> {
        match target.arch() {
            "wasm32" => Some(Self::Wasm32),
            _ => native::Format::of(target).map(Self::Native),
        }
    }

    pub fn pointer_size(self) -> usize {
        match self {
            Self::Native(format) => format.pointer_size(),
            Self::Wasm32 => 4,
        }
    }

    /// A static library of `objects`.
    pub fn archive(self, name: &str, objects: Vec<Vec<u8>>) -> Result<Vec<u8>> {
        let kind = match self {
            Self::Native(format) => format.archive_kind(),
            // Its index stays empty, since `wasm-ld` reads the symbols from the members.
            Self::Wasm32 => ArchiveKind::Gnu,
        };
        let member = |(index, object)| {
            NewArchiveMember::new(object, &DEFAULT_OBJECT_READER, format!("{name}_{index}.o"))
        };
        let members: Vec<_> = objects.into_iter().enumerate().map(member).collect();
        let mut archive = Cursor::new(Vec::new());
        write_archive_to_stream(&mut archive, &members, kind, false, Some(false))?;
        Ok(archive.into_inner())
    }
}

/// One object file of read-only data. The linker can drop each definition by itself.
pub(super) enum ObjectFile {
    Native(Box<native::ObjectFile>),
    Wasm32(wasm::ObjectFile),
}

/// A word of a definition that holds the address of `symbol`, plus `addend`.
pub(super) struct Pointer<'a> {
    pub offset: usize,
    pub symbol: &'a str,
    pub addend: usize,
}

impl ObjectFile {
    /// COFF counts sections in 16 bits.
    pub const DEFINITION_LIMIT: usize = 30_000;

    pub fn new(format: Format) -> Self {
        match format {
            Format::Native(format) => Self::Native(native::ObjectFile::new(format).into()),
            Format::Wasm32 => Self::Wasm32(wasm::ObjectFile::default()),
        }
    }

    /// Defines `name` as `bytes`, aligned as every product is.
    pub fn define(&mut self, name: &str, bytes: &[u8], pointers: &[Pointer]) -> Result<()> {
        match self {
            Self::Native(object) => object.define(name, bytes, pointers)?,
            Self::Wasm32(object) => object.define(name, bytes, pointers),
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        match self {
            Self::Native(object) => object.finish(),
            Self::Wasm32(object) => Ok(object.finish()),
        }
    }
}
