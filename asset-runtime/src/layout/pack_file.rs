//! A pack file: a [`Header`], the products, and a table with a [`Row`] for each, sorted by id.
//!
//! Unlike the other layouts, this one outlives the build that wrote it, so it never changes under
//! one [`VERSION`].

use bytemuck::{Pod, Zeroable};

/// How every pack file starts.
pub const MAGIC: [u8; 8] = *b"ASSETPAK";
/// The version of the format.
pub const VERSION: u32 = 1;

/// The first half of a BLAKE3 hash: of a product, or of the sorted ids of a file's products.
pub type Id = [u8; 16];

/// The name of a part of a pack file, as a build keeps it for a game in the target folder.
pub fn part_name(contents: Id) -> String {
    format!("{:032x}.pack", u128::from_be_bytes(contents))
}

/// All that opening a file reads.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    /// [`MAGIC`].
    pub magic: [u8; 8],
    /// [`VERSION`].
    pub version: u32,
    checksum: u32,
    /// The size of the whole file.
    pub length: u64,
    /// The number of rows, with which the file ends.
    pub rows: u64,
    /// Stands for the set of products.
    pub contents: Id,
}

impl Header {
    /// A header of this version.
    pub fn new(length: u64, rows: u64, contents: Id) -> Self {
        let header = Self { magic: MAGIC, version: VERSION, checksum: 0, length, rows, contents };
        Self { checksum: header.checksum(), ..header }
    }

    /// Whether the fields after the checksum are as they were written.
    pub fn is_intact(&self) -> bool {
        self.checksum == self.checksum()
    }

    fn checksum(&self) -> u32 {
        crc32fast::hash(&bytemuck::bytes_of(self)[std::mem::offset_of!(Self, length)..])
    }
}

/// Where one product lies.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    /// Which product.
    pub id: Id,
    /// From the start of the file.
    pub offset: u64,
    /// In bytes.
    pub size: u64,
    checksum: u32,
    padding: u32,
}

impl Row {
    /// The row of `product`.
    pub fn new(id: Id, offset: u64, product: &[u8]) -> Self {
        Self { id, offset, size: product.len() as u64, checksum: checksum(id, product), padding: 0 }
    }

    /// Whether `product` is the one that was written.
    pub fn describes(&self, product: &[u8]) -> bool {
        self.checksum == checksum(self.id, product)
    }
}

/// It covers the id, so that a damaged row cannot pass one product off as another.
fn checksum(id: Id, product: &[u8]) -> u32 {
    let mut crc = crc32fast::Hasher::new();
    crc.update(&id);
    crc.update(product);
    crc.finalize()
}
