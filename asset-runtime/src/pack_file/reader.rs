//! Reads one file, and trusts none of it. Opening checks the header, and each product is checked
//! when it is asked for.

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, io};

use bytemuck::pod_read_unaligned;

use super::memory::{Memory, misalignment};
use crate::LoadError;
use crate::layout::pack_file::{Header, Id, MAGIC, Row, VERSION};

pub(super) struct Reader {
    /// What errors call the file.
    name: String,
    memory: Arc<Memory>,
    table_start: usize,
}

/// A product that has been checked, and is aligned. It keeps its file mapped.
#[derive(Clone)]
pub(crate) struct Checked {
    memory: Arc<Memory>,
    range: Range<usize>,
}

impl Checked {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.memory[self.range.clone()]
    }
}

impl Reader {
    /// Takes the same time for a file of any size.
    pub fn new(
        name: impl fmt::Display,
        memory: io::Result<Memory>,
        contents: Id,
    ) -> Result<Self, LoadError> {
        let checked = memory
            .map_err(Fault::from)
            .and_then(|memory| Ok((table_start(&memory, contents)?, Arc::new(memory))));
        let (table_start, memory) = checked.map_err(|fault| fault.of(&name))?;
        Ok(Self { name: name.to_string(), memory, table_start })
    }

    /// The product `id`, if the table has it.
    pub fn product(&self, id: Id) -> Option<Result<Checked, LoadError>> {
        let index = self.table().binary_search_by_key(&id, |bytes| row(bytes).id).ok()?;
        Some(self.check(row(&self.table()[index])).map(|range| {
            let product = &self.memory[range.clone()];
            if misalignment(product) == 0 {
                return Checked { memory: self.memory.clone(), range };
            }
            // An archive may put the file at any offset.
            Checked { memory: Memory::aligned(product.to_vec()).into(), range: 0..product.len() }
        }))
    }

    pub fn verify(&self) -> Result<(), LoadError> {
        let mut rows: Vec<Row> = self.table().iter().map(row).collect();
        if !rows.is_sorted_by(|a, b| a.id < b.id) {
            return Err(Fault::Table.of(&self.name));
        }
        // A disk is fastest from start to end.
        rows.sort_unstable_by_key(|row| row.offset);
        rows.into_iter().try_for_each(|row| self.check(row).map(drop))
    }

    fn check(&self, row: Row) -> Result<Range<usize>, LoadError> {
        let end = row.offset.checked_add(row.size).filter(|&end| end <= self.table_start as u64);
        let range = row.offset as usize..end.ok_or_else(|| Fault::Table.of(&self.name))? as usize;
        if !row.describes(&self.memory[range.clone()]) {
            return Err(Fault::Product { offset: row.offset }.of(&self.name));
        }
        Ok(range)
    }

    fn table(&self) -> &[[u8; size_of::<Row>()]] {
        self.memory[self.table_start..].as_chunks().0
    }
}

fn row(bytes: &[u8; size_of::<Row>()]) -> Row {
    pod_read_unaligned(bytes)
}

/// Checks the header.
fn table_start(file: &[u8], contents: Id) -> Result<usize, Fault> {
    if !file.starts_with(&MAGIC) {
        return Err(Fault::Foreign);
    }
    let header: Header = pod_read_unaligned(file.get(..size_of::<Header>()).ok_or(Fault::Header)?);
    let length = file.len() as u64;
    if header.version != VERSION {
        Err(Fault::Version(header.version))
    } else if !header.is_intact() {
        Err(Fault::Header)
    } else if header.contents != contents {
        Err(Fault::OtherBuild)
    } else if header.length != length {
        Err(Fault::Length { length, expected: header.length })
    } else {
        let table = header.rows.checked_mul(size_of::<Row>() as u64);
        Ok(table.and_then(|table| length.checked_sub(table)).ok_or(Fault::Header)? as usize)
    }
}

/// What can be wrong with a pack file.
pub(super) enum Fault {
    Missing,
    /// The system has no executable to look beside.
    NotHandedOver,
    /// A build has removed the copy that it made for this executable.
    Outdated,
    Unreadable(io::Error),
    Foreign,
    Version(u32),
    OtherBuild,
    Length {
        length: u64,
        expected: u64,
    },
    Header,
    Table,
    Product {
        offset: u64,
    },
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound {
            Self::Missing
        } else {
            Self::Unreadable(error)
        }
    }
}

impl Fault {
    pub fn of(self, file: impl fmt::Display) -> LoadError {
        const EXPORT: &str = "install the game again, or export the file with `cargo assets build` \
                              and the target, profile and features that the game was built with";
        let (cause, remedy): (String, _) = match self {
            Self::Missing => ("is missing".into(), EXPORT),
            Self::NotHandedOver => (
                "is not open".into(),
                "hand it over with `PackFile::open_bytes` or `PackFile::open_range` first",
            ),
            Self::Outdated => {
                ("is no longer in the target folder".into(), "build the game and start it again")
            }
            Self::Unreadable(error) => (format!("cannot be read: {error}"), EXPORT),
            Self::Foreign => ("does not start as a pack file does".into(), EXPORT),
            Self::Version(version) => (
                format!("has version {version} of the format, and this game reads {VERSION}"),
                EXPORT,
            ),
            Self::OtherBuild => ("holds other assets than this build of the game".into(), EXPORT),
            Self::Length { length, expected } => {
                (format!("is damaged: it has {length} bytes and should have {expected}"), EXPORT)
            }
            Self::Header => ("is damaged in its header".into(), EXPORT),
            Self::Table => ("is damaged in its table".into(), EXPORT),
            Self::Product { offset } => {
                (format!("is damaged in the product at byte {offset}"), EXPORT)
            }
        };
        LoadError(format!("the pack file `{file}` {cause}; {remedy}"))
    }
}
