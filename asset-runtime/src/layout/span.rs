//! Typed ranges of a product's bytes, and the writer that makes them.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable, checked};

use crate::entry::Entry;

/// A slice of `T` within a block of tables: its offset in bytes, and its length.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Span<T>([u32; 2], PhantomData<T>);

impl<T: Pod> Span<T> {
    /// The number of items.
    #[inline]
    pub fn len(self) -> usize {
        self.0[1] as usize
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Where the items lie, in bytes.
    #[inline]
    pub fn range(self) -> Range<usize> {
        let start = self.0[0] as usize;
        start..start + self.len() * size_of::<T>()
    }

    /// Borrows the items from the block that they were written to.
    #[inline]
    pub fn read(self, block: &[u8]) -> &[T] {
        bytemuck::cast_slice(&block[self.range()])
    }

    /// The same bytes as items of another type.
    #[inline]
    pub fn cast<U: Pod>(self) -> Span<U> {
        Span::covering(self.range())
    }

    #[inline]
    fn covering(bytes: Range<usize>) -> Self {
        // `Writer::finish` refuses a block in which these would not fit.
        Self([bytes.start as u32, (bytes.len() / size_of::<T>()) as u32], PhantomData)
    }
}

impl Span<u8> {
    /// Borrows records that hold enums, and so are checked each time.
    pub fn records<T: CheckedBitPattern>(self, block: &[u8]) -> &[T] {
        checked::cast_slice(self.read(block))
    }
}

impl<T> Default for Span<T> {
    fn default() -> Self {
        Self([0; 2], PhantomData)
    }
}

/// UTF-8 text within a block of tables.
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Str(Span<u8>);

impl Str {
    /// Borrows the text from the block that it was written to.
    pub fn read(self, block: &[u8]) -> &str {
        str::from_utf8(self.bytes(block)).expect("written from a `str`")
    }

    /// Borrows the text without checking it, to compare it.
    #[inline]
    pub fn bytes(self, block: &[u8]) -> &[u8] {
        self.0.read(block)
    }
}

/// Builds a block of tables that starts with a header of type `H`.
pub struct Writer<H> {
    block: Vec<u8>,
    header: PhantomData<H>,
}

impl<H> Default for Writer<H> {
    fn default() -> Self {
        Self { block: vec![0; size_of::<H>()], header: PhantomData }
    }
}

impl<H: NoUninit> Writer<H> {
    /// Makes room for at least `bytes` more.
    pub fn reserve(&mut self, bytes: usize) {
        self.block.reserve(bytes);
    }

    /// Appends items, aligned to 16 bytes so that SIMD types can borrow them too.
    pub fn push<T: Pod>(&mut self, items: &[T]) -> Span<T> {
        if items.is_empty() {
            return Span::default();
        }
        self.align();
        self.append(items)
    }

    /// Like [`Self::push`], for items that are not yet side by side.
    pub fn push_each<T: Pod>(&mut self, items: impl IntoIterator<Item = T>) -> Span<T> {
        let mut items = items.into_iter();
        let start = self.push(items.next().as_slice()).range();
        if start.is_empty() {
            return Span::default();
        }
        items.for_each(|item| self.block.extend_from_slice(bytemuck::bytes_of(&item)));
        Span::covering(start.start..self.block.len())
    }

    /// Appends text.
    pub fn text(&mut self, text: &str) -> Str {
        Str(self.append(text.as_bytes()))
    }

    /// Runs `write`, and also gives the span of all that it appended, padded to 16 bytes.
    pub fn section<R>(&mut self, write: impl FnOnce(&mut Self) -> R) -> (Span<u8>, R) {
        let start = self.align();
        let result = write(self);
        (Span::covering(start..self.align()), result)
    }

    /// The block, or `None` if it has outgrown 32-bit offsets.
    pub fn finish(mut self, header: &H) -> Option<Vec<u8>> {
        self.block[..size_of::<H>()].copy_from_slice(bytemuck::bytes_of(header));
        u32::try_from(self.align()).is_ok().then_some(self.block)
    }

    fn align(&mut self) -> usize {
        self.block.resize(self.block.len().next_multiple_of(Entry::ALIGN), 0);
        self.block.len()
    }

    fn append<T: Pod>(&mut self, items: &[T]) -> Span<T> {
        let start = self.block.len();
        self.block.extend_from_slice(bytemuck::cast_slice(items));
        Span::covering(start..self.block.len())
    }
}

/// Borrows the header of a block that a [`Writer`] made.
#[inline]
pub fn header<H: CheckedBitPattern>(block: &[u8]) -> &H {
    checked::from_bytes(&block[..size_of::<H>()])
}
