//! Accessors: typed arrays within buffer views.

use super::Budget;
use super::buffers::{Buffer, View};
use super::elements::{Elements, Format};
use super::schema::{Accessor, Document, Shape, Sparse, Whole};
use super::{at, each, get, invalid};
use crate::diagnostic::Result;

/// A file's binary data.
pub(super) struct Accessors<'a> {
    list: &'a [Accessor],
    views: Vec<View<'a>>,
    pub budget: &'a Budget,
}

impl<'a> Accessors<'a> {
    pub fn new(document: &'a Document, buffers: &'a [Buffer], budget: &'a Budget) -> Result<Self> {
        let views =
            each("bufferViews", &document.buffer_views, |view| View::new(view, buffers, budget))?;
        Ok(Self { list: &document.accessors, views, budget })
    }

    pub fn view(&self, index: Whole) -> Result<&View<'a>> {
        get("bufferViews", &self.views, index)
    }

    pub fn describe(&self, index: Whole) -> Result<&Accessor> {
        get("accessors", self.list, index)
    }

    /// Hands an accessor's elements to `convert`. An error says which accessor it was.
    pub fn read<T>(&self, index: Whole, convert: impl FnOnce(&Elements) -> Result<T>) -> Result<T> {
        let elements = self.elements(self.describe(index)?);
        elements.and_then(|elements| convert(&elements)).map_err(at("accessors", index.0))
    }

    fn elements(&self, accessor: &Accessor) -> Result<Elements<'_>> {
        let width = match accessor.shape {
            Shape::Scalar => 1,
            Shape::Vec2 => 2,
            Shape::Vec3 => 3,
            Shape::Vec4 => 4,
            Shape::Mat4 => 16,
            Shape::Mat2 | Shape::Mat3 => return Err(invalid("a matrix makes no sense here")),
        };
        let format =
            Format { component: accessor.component_type, normalized: accessor.normalized, width };
        let mut elements = match accessor.buffer_view {
            Some(view) => self.within(view, accessor.byte_offset, accessor.count, format)?,
            None => Elements::zeros(accessor.count.0, format, self.budget)?,
        };
        if let Some(sparse) = &accessor.sparse {
            self.apply(sparse, format, &mut elements).map_err(|error| error.context("sparse"))?;
        }
        Ok(elements)
    }

    fn apply(&self, sparse: &Sparse, format: Format, elements: &mut Elements) -> Result<()> {
        let Sparse { count, indices, values } = sparse;
        let component =
            indices.component_type.ok_or_else(|| invalid("its indices have no type"))?;
        let index_format = Format { component, normalized: false, width: 1 };
        let indices =
            self.within(indices.buffer_view, indices.byte_offset, *count, index_format)?;
        let values = self.within(values.buffer_view, values.byte_offset, *count, format)?;
        elements.replace(&indices.indices()?, &values)
    }

    fn within(
        &self,
        view: Whole,
        Whole(offset): Whole,
        Whole(count): Whole,
        format: Format,
    ) -> Result<Elements<'_>> {
        let view = self.view(view)?;
        let bytes = view.bytes.get(offset..).unwrap_or_default();
        Elements::new(bytes, view.stride, count, format, self.budget)
    }
}
