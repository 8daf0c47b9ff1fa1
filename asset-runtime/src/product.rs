//! One version of an asset's cooked bytes, which every view wraps.

use std::fmt;

use crate::entry::Link;
use crate::{AnyHandle, Asset, Handle};

/// Keeps one version of a product alive. Cloning it is cheap.
#[derive(Clone)]
pub struct Product {
    link: Link,
}

impl Product {
    #[inline]
    pub(crate) fn load(link: Link) -> Result<Self, LoadError> {
        Ok(Self { link })
    }

    pub(crate) fn link(&self) -> Link {
        self.link
    }

    /// The cooked bytes, aligned to [`Entry::ALIGN`](crate::entry::Entry::ALIGN).
    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        self.link.entry().bytes()
    }

    /// What the importer found out about bytes that stay a plain file. Aligned like them.
    #[inline]
    pub(crate) fn header(&self) -> &[u8] {
        self.link.entry().header()
    }

    /// The assets that the bytes refer to, in the order of the importer's references.
    #[inline]
    pub(crate) fn links(&self) -> &[Link] {
        self.link.entry().links()
    }

    /// The asset that the bytes refer to by `index`.
    pub(crate) fn dependency<T: Asset>(&self, index: usize) -> Handle<T> {
        AnyHandle(self.links()[index]).typed().expect("the build checks the kind of each reference")
    }

    /// The resolved value of a setting, in its canonical spelling.
    pub(crate) fn setting(&self, key: &str) -> Option<&str> {
        crate::path::raw_pairs(self.link.entry().settings())
            .find_map(|(name, value)| (name == key).then_some(value))
    }
}

impl fmt::Debug for Product {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}, {} bytes", self.link, self.bytes().len())
    }
}

/// Why a live build has no product for a handle.
#[derive(Debug, Clone)]
pub struct LoadError(pub(crate) String);

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LoadError {}
