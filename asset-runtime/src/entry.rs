//! The record that a build writes for each asset, folder, pack file and catalog.
//!
//! The records sit in an object file, each in a section of its own. One points to its bytes and
//! to the records that it needs, so the linker keeps exactly what a game can reach.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr::NonNull;
use std::{slice, str};

use crate::Kind;

/// Eleven pointer-sized words, which `asset-build` writes in this order.
#[repr(C)]
pub struct Entry {
    text: Span<u8>,
    settings: Span<u8>,
    header: Span<u8>,
    bytes: Span<u8>,
    links: Span<Link>,
    /// An index into [`Kind::ALL`], [`Entry::FOLDER`] or [`Entry::PACK_FILE`].
    kind: usize,
}

/// A `&'static [T]` with a defined layout.
#[repr(C)]
struct Span<T> {
    start: *const T,
    len: usize,
}

// SAFETY: a span stands for a `&'static [T]`.
unsafe impl<T: Sync> Sync for Span<T> {}

impl<T> Span<T> {
    const fn new(items: &'static [T]) -> Self {
        Self { start: items.as_ptr(), len: items.len() }
    }

    #[inline]
    fn get(&self) -> &'static [T] {
        // SAFETY: both `new` and the object file give a non-null, aligned start of `len` items
        // that are never changed or freed.
        unsafe { slice::from_raw_parts(self.start, self.len) }
    }
}

impl Entry {
    /// The kind word of a folder or a catalog.
    pub const FOLDER: usize = 0xff;
    /// The kind word of a pack file.
    pub const PACK_FILE: usize = 0xfe;
    /// Every product and header starts at a multiple of this.
    pub const ALIGN: usize = 16;

    /// Builds a record in Rust, where there is no object file.
    pub const fn new(
        text: &'static str,
        settings: &'static str,
        header: &'static [u8],
        bytes: &'static [u8],
        links: &'static [Link],
        kind: usize,
    ) -> Self {
        Self {
            text: Span::new(text.as_bytes()),
            settings: Span::new(settings.as_bytes()),
            header: Span::new(header),
            bytes: Span::new(bytes),
            links: Span::new(links),
            kind,
        }
    }

    #[inline]
    pub(crate) fn text(&self) -> &'static str {
        // SAFETY: written from a `str`.
        unsafe { str::from_utf8_unchecked(self.text.get()) }
    }

    pub(crate) fn settings(&self) -> &'static str {
        // SAFETY: written from a `str`.
        unsafe { str::from_utf8_unchecked(self.settings.get()) }
    }

    #[inline]
    pub(crate) fn header(&self) -> &'static [u8] {
        self.header.get()
    }

    #[cfg(not(live))]
    #[inline]
    pub(crate) fn bytes(&self) -> &'static [u8] {
        self.bytes.get()
    }

    #[inline]
    pub(crate) fn links(&self) -> &'static [Link] {
        self.links.get()
    }

    #[inline]
    pub(crate) fn is(&self, kind: usize) -> bool {
        self.kind == kind
    }

    pub(crate) fn kind(&self) -> Option<Kind> {
        Kind::ALL.get(self.kind).copied()
    }
}

/// A `&'static Entry` that compares by address, and that a `const` may take of an extern static.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Link(NonNull<Entry>);

// SAFETY: a link stands for a `&'static Entry`, and `Entry` is `Sync`.
unsafe impl Send for Link {}
// SAFETY: as above.
unsafe impl Sync for Link {}

impl Link {
    /// Points to a record.
    pub const fn new(entry: &'static Entry) -> Self {
        Self(NonNull::from_ref(entry))
    }

    #[inline]
    pub(crate) fn entry(self) -> &'static Entry {
        // SAFETY: made from a `&'static Entry`, here or by the linker.
        unsafe { self.0.as_ref() }
    }
}

impl std::fmt::Debug for Link {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.entry().text().fmt(f)
    }
}

/// How generated code declares the record of a `T`.
#[repr(transparent)]
pub struct Symbol<T>(Entry, PhantomData<fn() -> T>);

impl<T> Symbol<T> {
    /// Gives a record its type.
    pub const fn new(entry: Entry) -> Self {
        Self(entry, PhantomData)
    }

    /// Points to the record.
    pub const fn link(&'static self) -> Link {
        Link::new(&self.0)
    }
}
