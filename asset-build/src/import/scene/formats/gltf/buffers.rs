//! Buffers, and the views into them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Deref;

use super::Budget;
use super::schema::{self, Whole};
use super::uri::{self, Resource};
use super::{Source, each, get, invalid, meshopt};
use crate::diagnostic::Result;
use crate::import::Content;

pub(super) enum Buffer<'a> {
    Borrowed(&'a [u8]),
    Loaded(Content),
}

impl Deref for Buffer<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            Self::Loaded(bytes) => bytes,
        }
    }
}

/// Loads every buffer. The first without a URI is a GLB's `binary` chunk.
pub(super) fn load<'a>(source: Source, mut binary: Option<&'a [u8]>) -> Result<Vec<Buffer<'a>>> {
    // Any number of buffers may name one file.
    let mut files = HashMap::new();
    each("buffers", &source.document.buffers, |buffer| {
        // Only a reader that cannot decompress needs a fallback, so it may be absent.
        let fallback = buffer.extensions.meshopt.as_ref().is_some_and(|meshopt| meshopt.fallback);
        match buffer.uri.as_deref().map(|uri| uri::resolve(source, uri)) {
            Some(Ok(Resource::Inline(bytes))) => Ok(Buffer::Loaded(bytes.into())),
            Some(Ok(Resource::File(path))) => {
                let file = files.entry(path).or_insert_with_key(|path| source.inputs.consume(path));
                file.clone().map(Buffer::Loaded)
            }
            _ if fallback => Ok(Buffer::Borrowed(&[])),
            Some(Err(error)) => Err(error),
            None => Ok(Buffer::Borrowed(binary.take().unwrap_or_default())),
        }
    })
}

/// The bytes that the buffers hold, with each file counted once.
pub(super) fn size(buffers: &[Buffer]) -> usize {
    let distinct: HashMap<_, _> = buffers.iter().map(|it| (it.as_ptr(), it.len())).collect();
    distinct.values().sum()
}

/// A buffer view, decompressed.
pub(super) struct View<'a> {
    pub bytes: Cow<'a, [u8]>,
    /// Zero for elements that are tightly packed.
    pub stride: usize,
}

impl<'a> View<'a> {
    pub fn new(view: &schema::BufferView, buffers: &'a [Buffer], budget: &Budget) -> Result<Self> {
        let bytes = match &view.extensions.meshopt {
            Some(packed) => {
                let bytes = slice(buffers, packed.buffer, packed.byte_offset, packed.byte_length)?;
                budget.spend(packed.count.0, packed.byte_stride.0)?;
                meshopt::decode(packed, bytes)?.into()
            }
            None => slice(buffers, view.buffer, view.byte_offset, view.byte_length)?.into(),
        };
        Ok(Self { bytes, stride: view.byte_stride.0 })
    }
}

fn slice<'a>(
    buffers: &'a [Buffer],
    index: Whole,
    Whole(offset): Whole,
    Whole(length): Whole,
) -> Result<&'a [u8]> {
    let buffer = get("buffers", buffers, index)?;
    let end = offset.saturating_add(length);
    buffer.get(offset..end).ok_or_else(|| {
        invalid(format!("it ends at byte {end}, but buffers[{}] has {}", index.0, buffer.len()))
    })
}
