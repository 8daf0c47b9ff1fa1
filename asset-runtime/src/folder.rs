//! Iterating the assets of a folder.

use std::cmp::Ordering;
use std::fmt;

use crate::entry::{Entry, Link, Symbol};
use crate::product::{Product, Wait};
use crate::{AnyHandle, Asset, Handle};

/// A folder of assets. Each generated module has a `folder()` that returns its own.
///
/// Iteration is in natural order, so `run2.png` comes before `run10.png`. A binary that uses a
/// folder holds everything below it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Folder(Link);

impl Folder {
    #[doc(hidden)]
    pub const fn new(symbol: &'static Symbol<Folder>) -> Self {
        Self(symbol.link())
    }

    /// The folder's path, relative to the root.
    pub fn as_str(self) -> &'static str {
        self.0.entry().text()
    }

    /// The assets of type `T` directly in this folder.
    pub fn iter<T: Asset>(self) -> impl Iterator<Item = Handle<T>> {
        self.assets().filter_map(AnyHandle::typed)
    }

    /// The assets of every kind directly in this folder.
    pub fn assets(self) -> impl Iterator<Item = AnyHandle> {
        self.children().filter(|link| link.entry().kind().is_some()).map(AnyHandle)
    }

    /// The folders directly in this one. A source with labelled products is a folder of them.
    pub fn folders(self) -> impl Iterator<Item = Folder> {
        self.children().filter(|link| link.entry().is(Entry::FOLDER)).map(Folder)
    }

    /// The assets of every kind in this folder, then those of each folder below it.
    pub fn walk(self) -> impl Iterator<Item = AnyHandle> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let folder = pending.pop()?;
            let first = pending.len();
            pending.extend(folder.folders());
            pending[first..].reverse();
            Some(folder.assets())
        })
        .flatten()
    }

    /// In a live build, cooks all that [`Folder::walk`] gives in the background.
    pub fn warm(self) {
        if cfg!(live) {
            self.walk().for_each(|asset| drop(Product::load(asset.0, Wait::Warm)));
        }
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Link> {
        self.0.entry().links().iter().copied()
    }
}

impl fmt::Debug for Folder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Folder({:?})", self.as_str())
    }
}

/// Orders names as people do: runs of digits compare as numbers.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn keys(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| {
            if run[0].is_ascii_digit() {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (b'0', digits.len(), digits)
            } else {
                (run[0], 0, &[][..])
            }
        })
    }
    keys(a).cmp(keys(b)).then_with(|| a.cmp(b))
}
