//! Products that lie in files, not in the binary.
//!
//! The records stay in the binary. That of a packed asset starts its header with the id of its
//! product, and ends its links with the record of its pack file.

// A live build has the same interface, and no pack file to use it on.
#![cfg_attr(live, allow(dead_code))]

mod locate;
mod memory;
mod reader;

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, LazyLock, RwLock};
use std::{fmt, io};

use self::memory::Memory;
pub(crate) use self::reader::Checked;
use self::reader::{Fault, Reader};
use crate::entry::{Entry, Link};
use crate::layout::pack_file::Id;
use crate::{Folder, LoadError};

/// A file of products that ships with the game, as [`Folder::pack_file`] gives it.
///
/// The first use of any of its assets opens it. Open it sooner to report a fault at start, or to
/// hand it over where it does not lie beside the executable.
///
/// ```no_run
/// # use asset_runtime::{Folder, LoadError, PackFile};
/// # mod assets { pub fn folder() -> asset_runtime::Folder { unimplemented!() } }
/// assets::folder().pack_files().try_for_each(PackFile::open)?;
/// # Ok::<(), LoadError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PackFile(Link);

struct Open {
    /// One, but for the build's own copy, which comes in parts.
    readers: Vec<Reader>,
    /// By asset.
    checked: RwLock<HashMap<Link, Checked>>,
}

static OPEN: LazyLock<RwLock<HashMap<PackFile, Arc<Open>>>> = LazyLock::new(RwLock::default);

impl PackFile {
    /// The file's name, such as `game.pack` or `game.levels.forest.pack`.
    pub fn name(self) -> &'static str {
        self.0.entry().text()
    }

    /// Maps the file from beside the executable, unless it is open already. A game that runs from
    /// Cargo's target folder needs no file there.
    ///
    /// Like the other ways to open, this reads only the header.
    ///
    /// # Errors
    ///
    /// If the file is missing, cut short, no pack file, or made for another build of the game.
    pub fn open(self) -> Result<(), LoadError> {
        self.opened().map(drop)
    }

    /// Maps the file from another place, such as the resources of a macOS application.
    ///
    /// # Errors
    ///
    /// As for [`PackFile::open`]. A file that was open before then stays so.
    pub fn open_at(self, path: impl AsRef<Path>) -> Result<(), LoadError> {
        self.hand_over(path.as_ref().display(), Memory::of_file(path.as_ref()))
    }

    /// Takes the file's content, as a web page has fetched it. It may have any alignment.
    ///
    /// # Errors
    ///
    /// As for [`PackFile::open`]. A file that was open before then stays so.
    pub fn open_bytes(self, bytes: Vec<u8>) -> Result<(), LoadError> {
        self.hand_over(self.name(), Ok(Memory::aligned(bytes)))
    }

    /// Maps `length` bytes of `file` from `offset`, as for an uncompressed entry of an APK. Unless
    /// `offset` is a multiple of 16, each product is copied when it is first used.
    ///
    /// `file` may be closed or replaced afterwards, but must not be written to.
    ///
    /// # Errors
    ///
    /// As for [`PackFile::open`]. A file that was open before then stays so.
    pub fn open_range(self, file: &File, offset: u64, length: u64) -> Result<(), LoadError> {
        self.hand_over(self.name(), Memory::of_range(file, offset, length))
    }

    /// Opens the file, reads all of it, and checks each product as its first use would.
    ///
    /// # Errors
    ///
    /// If the file cannot be opened, or any product is damaged.
    pub fn verify(self) -> Result<(), LoadError> {
        self.opened()?.readers.iter().try_for_each(Reader::verify)
    }

    /// Frees the file's memory once the last view of its products is dropped. Handles stay valid,
    /// and the file can be opened again.
    pub fn close(self) {
        OPEN.write().unwrap().remove(&self);
    }

    pub(crate) fn of(link: Link) -> Option<Self> {
        link.entry().is(Entry::PACK_FILE).then_some(Self(link))
    }

    /// The product of `asset`, which is checked once while the file is open.
    pub(crate) fn load(self, asset: Link) -> Result<Checked, LoadError> {
        let open = self.opened()?;
        if let Some(product) = open.checked.read().unwrap().get(&asset) {
            return Ok(product.clone());
        }
        let id = ids(asset)[0];
        let product = open.readers.iter().find_map(|reader| reader.product(id));
        let product = product.unwrap_or_else(|| Err(Fault::Table.of(self.name())))?;
        Ok(open.checked.write().unwrap().entry(asset).or_insert(product).clone())
    }

    fn opened(self) -> Result<Arc<Open>, LoadError> {
        if let Some(open) = OPEN.read().unwrap().get(&self) {
            return Ok(open.clone());
        }
        let open = Open::new(locate::open(self)?);
        Ok(OPEN.write().unwrap().entry(self).or_insert(open).clone())
    }

    fn hand_over(
        self,
        name: impl fmt::Display,
        memory: io::Result<Memory>,
    ) -> Result<(), LoadError> {
        let reader = Reader::new(name, memory, self.contents())?;
        OPEN.write().unwrap().insert(self, Open::new(vec![reader]));
        Ok(())
    }

    /// What the file must hold.
    fn contents(self) -> Id {
        ids(self.0)[0]
    }

    /// What each part of the build's own copy must hold.
    fn parts(self) -> &'static [Id] {
        &ids(self.0)[1..]
    }

    /// Where those parts lie, within the folder of Cargo's profile.
    fn build_folder(self) -> &'static str {
        self.0.entry().settings()
    }
}

impl Open {
    fn new(readers: Vec<Reader>) -> Arc<Self> {
        Arc::new(Self { readers, checked: RwLock::default() })
    }
}

fn ids(record: Link) -> &'static [Id] {
    record.entry().header().as_chunks().0
}

impl fmt::Debug for PackFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PackFile({:?})", self.name())
    }
}

impl Folder {
    /// The pack file for this folder's assets: its own, or that of the nearest folder above that
    /// has one. A live build has none.
    pub fn pack_file(self) -> Option<PackFile> {
        self.pack_files().next()
    }

    /// [`Folder::pack_file`], then those of the folders below.
    pub fn pack_files(self) -> impl Iterator<Item = PackFile> {
        self.children().filter_map(PackFile::of)
    }
}
