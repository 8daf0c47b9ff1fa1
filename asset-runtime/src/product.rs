//! One version of an asset's cooked bytes, which every view wraps.

use std::fmt;
use std::task::Poll;

use crate::entry::Link;
use crate::{AnyHandle, Asset, Handle, LoadError};

/// Keeps one version of a product alive. Cloning it is cheap.
#[derive(Clone)]
pub struct Product {
    link: Link,
    #[cfg(live)]
    version: std::sync::Arc<crate::live::Version>,
    /// Absent for an asset that stays in the binary.
    #[cfg(packed)]
    checked: Option<crate::pack_file::Checked>,
}

/// How much a caller needs a product.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wait {
    Block,
    Poll,
    /// Nobody needs it yet.
    Warm,
}

#[cfg(not(any(live, packed)))]
impl Product {
    #[inline]
    pub(crate) fn load(link: Link, _: Wait) -> Poll<Result<Self, LoadError>> {
        Poll::Ready(Ok(Self { link }))
    }

    #[inline]
    fn parts(&self) -> Parts<'_> {
        Parts::embedded(self.link)
    }
}

#[cfg(packed)]
impl Product {
    pub(crate) fn load(link: Link, _: Wait) -> Poll<Result<Self, LoadError>> {
        let pack = link.entry().links().last().copied().and_then(crate::PackFile::of);
        Poll::Ready(match pack.map(|pack| pack.load(link)).transpose() {
            Ok(checked) => Ok(Self { link, checked }),
            Err(error) => Err(LoadError(format!("cannot load `{}`: {error}", AnyHandle(link)))),
        })
    }

    #[inline]
    fn parts(&self) -> Parts<'_> {
        let record = Parts::embedded(self.link);
        let Some(checked) = &self.checked else { return record };
        Parts {
            header: &record.header[size_of::<crate::layout::pack_file::Id>()..],
            bytes: checked.bytes(),
            links: &record.links[..record.links.len() - 1],
            ..record
        }
    }
}

#[cfg(live)]
impl Product {
    pub(crate) fn load(link: Link, wait: Wait) -> Poll<Result<Self, LoadError>> {
        crate::live::Client::of(link).load(link, wait).map_ok(|version| Self { link, version })
    }

    #[inline]
    fn parts(&self) -> Parts<'_> {
        let crate::live::Version { settings, header, bytes, links, .. } = &*self.version;
        Parts { settings, header: header.get(), bytes: bytes.get(), links }
    }
}

struct Parts<'a> {
    settings: &'a str,
    header: &'a [u8],
    bytes: &'a [u8],
    links: &'a [Link],
}

#[cfg(not(live))]
impl Parts<'static> {
    #[inline]
    fn embedded(link: Link) -> Self {
        let entry = link.entry();
        let (settings, links) = (entry.settings(), entry.links());
        Self { settings, header: entry.header(), bytes: entry.bytes(), links }
    }
}

impl Product {
    #[cfg(any(feature = "serde", feature = "wgpu"))]
    pub(crate) fn link(&self) -> Link {
        self.link
    }

    /// The cooked bytes, aligned to [`Entry::ALIGN`](crate::entry::Entry::ALIGN).
    #[inline]
    pub(crate) fn bytes(&self) -> &[u8] {
        self.parts().bytes
    }

    /// What the importer found out about bytes that stay a plain file. Aligned like them.
    #[inline]
    pub(crate) fn header(&self) -> &[u8] {
        self.parts().header
    }

    /// The assets that the bytes refer to, in the order of the importer's references.
    #[inline]
    pub(crate) fn links(&self) -> &[Link] {
        self.parts().links
    }

    /// The asset that the bytes refer to by `index`.
    pub(crate) fn dependency<T: Asset>(&self, index: usize) -> Handle<T> {
        AnyHandle(self.links()[index]).typed().expect("the build checks the kind of each reference")
    }

    /// The resolved value of a setting, in its canonical spelling.
    pub(crate) fn setting(&self, key: &str) -> Option<&str> {
        crate::path::raw_pairs(self.parts().settings)
            .find_map(|(name, value)| (name == key).then_some(value))
    }
}

impl fmt::Debug for Product {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}, {} bytes", self.link, self.bytes().len())
    }
}
