//! A primitive's vertices as a graphics API wants them: bytes, with a description.

use std::ops::Range;

use super::Primitive;
use super::primitive::within;
use crate::layout::Span;

/// One attribute of all of a [`Primitive`]'s vertices, tightly packed: one vertex buffer binding.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attribute<'a> {
    /// What the numbers mean.
    pub semantic: Semantic<'a>,
    /// How they are stored.
    pub format: AttributeFormat,
    /// The numbers, aligned to 16 bytes.
    pub bytes: &'a [u8],
    /// Where `bytes` lie in the product's `vertex_bytes`.
    pub range: Range<u64>,
}

/// What an [`Attribute`] means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Semantic<'a> {
    /// See [`Primitive::positions`].
    Position,
    /// See [`Primitive::normals`].
    Normal,
    /// See [`Primitive::tangents`].
    Tangent,
    /// See [`Primitive::uvs`].
    Uv(usize),
    /// See [`Primitive::colors`].
    Color(usize),
    /// See [`Primitive::joints`].
    Joints,
    /// See [`Primitive::weights`].
    Weights,
    /// See [`Primitive::custom`].
    Custom(&'a str),
}

/// How an [`Attribute`] is stored. The names are WebGPU's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum AttributeFormat {
    /// `f32`
    Float32,
    /// `[f32; 2]`
    Float32x2,
    /// `[f32; 3]`
    Float32x3,
    /// `[f32; 4]`
    Float32x4,
    /// `[u16; 4]`
    Uint16x4,
}

impl AttributeFormat {
    /// The bytes from one vertex to the next.
    pub const fn stride(self) -> u64 {
        match self {
            Self::Float32 => 4,
            Self::Float32x2 | Self::Uint16x4 => 8,
            Self::Float32x3 => 12,
            Self::Float32x4 => 16,
        }
    }
}

impl<'a> Primitive<'a> {
    /// Every attribute that the vertices have, in the order of [`Semantic`].
    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        use AttributeFormat::{Float32, Float32x2, Float32x3, Float32x4, Uint16x4};

        let (tables, vertices) = (self.0.tables, self.vertices());
        let surface = [
            (Semantic::Position, Float32x3, vertices.positions.cast()),
            (Semantic::Normal, Float32x3, vertices.normals.cast()),
            (Semantic::Tangent, Float32x4, vertices.tangents.cast()),
        ];
        let uvs = (tables.rows(vertices.uv_sets))
            .map(|set| (Semantic::Uv(set.index), Float32x2, set.record.cast()));
        let colors = (tables.rows(vertices.color_sets))
            .map(|set| (Semantic::Color(set.index), Float32x4, set.record.cast()));
        let skin = [
            (Semantic::Joints, Uint16x4, vertices.joints.cast()),
            (Semantic::Weights, Float32x4, vertices.weights.cast()),
        ];
        let custom = tables.slice(vertices.custom).iter().map(move |custom| {
            let width = custom.values.len() / self.vertex_count();
            let format = [Float32, Float32x2, Float32x3, Float32x4][width - 1];
            (Semantic::Custom(tables.text(custom.name)), format, custom.values.cast())
        });

        let all = surface.into_iter().chain(uvs).chain(colors).chain(skin).chain(custom);
        all.filter_map(move |(semantic, format, span): (_, _, Span<u8>)| {
            let bytes = tables.optional(span)?;
            let range = within(tables.header().vertex_bytes, span);
            Some(Attribute { semantic, format, bytes, range })
        })
    }

    /// The attribute with this meaning, if the vertices have it.
    pub fn attribute(self, semantic: Semantic<'_>) -> Option<Attribute<'a>> {
        self.attributes().find(|attribute| attribute.semantic == semantic)
    }
}
