//! What the views of a model's parts share: the way to its tables.

use bytemuck::Pod;

use super::{Parts, Props};
use crate::layout::model::{self, Header, Numbers};
use crate::layout::{Span, Str, header};
use crate::product::Product;

#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    pub product: &'a Product,
    pub block: &'a [u8],
}

impl<'a> Tables<'a> {
    #[inline]
    pub fn new(product: &'a Product) -> Self {
        Self { product, block: model::block(product.bytes()) }
    }

    #[inline]
    pub fn header(self) -> &'a Header {
        header(self.block)
    }

    #[inline]
    pub fn slice<T: Pod>(self, span: Span<T>) -> &'a [T] {
        span.read(self.block)
    }

    /// Reads a span that is empty where there is no such thing.
    #[inline]
    pub fn optional<T: Pod>(self, span: Span<T>) -> Option<&'a [T]> {
        (!span.is_empty()).then(|| self.slice(span))
    }

    pub fn text(self, text: Str) -> &'a str {
        text.read(self.block)
    }

    pub fn props(self, json: Str) -> Props<'a> {
        Props::new(self.text(json))
    }

    pub fn numbers(self, table: Span<Numbers>, name: &str) -> Option<&'a [f32]> {
        let found = self.slice(table).iter().find(|numbers| self.text(numbers.name) == name);
        Some(self.slice(found?.values))
    }

    #[inline]
    pub fn row<T: Pod>(self, table: Span<T>, index: usize) -> Row<'a, T> {
        Row { tables: self, record: &self.slice(table)[index], index }
    }

    #[inline]
    pub fn rows<T: Pod>(self, table: Span<T>) -> impl Parts<Row<'a, T>> {
        let records = self.slice(table).iter().enumerate();
        records.map(move |(index, record)| Row { tables: self, record, index })
    }
}

/// One record, and its place in its table.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a, T> {
    pub tables: Tables<'a>,
    pub record: &'a T,
    pub index: usize,
}
