//! The vertices and indices of one draw call.

use std::ops::Range;

use super::tables::Row;
use super::{Bounds, Material, Parts};
use crate::layout::{Span, model as layout};
use crate::views::parts::debug_by;

/// What one draw call shows. Each attribute is a slice of its own, with one item for each vertex.
#[derive(Clone, Copy)]
pub struct Primitive<'a>(pub(super) Row<'a, layout::Primitive>);

debug_by!(Primitive: topology, vertex_count, material);

/// What a [`Primitive`]'s indices list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topology {
    /// One index for each point.
    Points,
    /// Two for each line.
    Lines,
    /// Three for each triangle, counter-clockwise from the front.
    Triangles,
}

impl<'a> Primitive<'a> {
    #[inline]
    pub(super) fn vertices(self) -> &'a layout::Vertices {
        &self.0.record.vertices
    }

    /// What the indices list.
    pub fn topology(self) -> Topology {
        match self.0.record.corners {
            1 => Topology::Points,
            2 => Topology::Lines,
            _ => Topology::Triangles,
        }
    }

    /// How it is shaded, unless the source leaves that to the game.
    pub fn material(self) -> Option<Material<'a>> {
        let Row { tables, record, .. } = self.0;
        Some(Material(tables.row(tables.header().materials, record.material.get()?)))
    }

    /// The box around its vertices, before skinning and morphing.
    pub fn bounds(self) -> Bounds {
        self.vertices().bounds
    }

    /// The indices, which are never empty.
    pub fn indices(self) -> Indices<'a> {
        let Row { tables, record, .. } = self.0;
        match record.index_size {
            2 => Indices::U16(tables.slice(record.indices.cast())),
            _ => Indices::U32(tables.slice(record.indices.cast())),
        }
    }

    /// Where the indices lie in the product's `index_bytes`.
    pub fn index_range(self) -> Range<u64> {
        within(self.0.tables.header().index_bytes, self.0.record.indices)
    }

    /// The corners of each triangle. Points and lines have none.
    pub fn triangles(self) -> impl Parts<[u32; 3]> {
        let indices = self.indices();
        let count = if self.topology() == Topology::Triangles { indices.len() / 3 } else { 0 };
        (0..count).map(move |triangle| [0, 1, 2].map(|corner| indices.at(3 * triangle + corner)))
    }

    /// The length of each attribute's slice.
    pub fn vertex_count(self) -> usize {
        self.vertices().positions.len()
    }

    /// In metres.
    pub fn positions(self) -> &'a [[f32; 3]] {
        self.0.tables.slice(self.vertices().positions)
    }

    /// Of unit length. Triangles always have them.
    pub fn normals(self) -> Option<&'a [[f32; 3]]> {
        self.0.tables.optional(self.vertices().normals)
    }

    /// A unit direction and a sign: the bitangent is `cross(normal, xyz) * w`. Triangles have them
    /// wherever their material needs them.
    pub fn tangents(self) -> Option<&'a [[f32; 4]]> {
        self.0.tables.optional(self.vertices().tangents)
    }

    /// One set of texture coordinates, counted from 0. `[0.0, 0.0]` is an image's top left corner.
    pub fn uvs(self, set: usize) -> Option<&'a [[f32; 2]]> {
        let tables = self.0.tables;
        Some(tables.slice(*tables.slice(self.vertices().uv_sets).get(set)?))
    }

    /// One set of colours, counted from 0: linear RGB, and alpha that is not premultiplied.
    pub fn colors(self, set: usize) -> Option<&'a [[f32; 4]]> {
        let tables = self.0.tables;
        Some(tables.slice(*tables.slice(self.vertices().color_sets).get(set)?))
    }

    /// The four joints that move each vertex, as positions in [`Skin::joints`](crate::Skin::joints).
    pub fn joints(self) -> Option<&'a [[u16; 4]]> {
        self.0.tables.optional(self.vertices().joints)
    }

    /// The weight of each of [`Self::joints`]: heaviest first, with a sum of 1.
    pub fn weights(self) -> Option<&'a [[f32; 4]]> {
        self.0.tables.optional(self.vertices().weights)
    }

    /// An attribute of the artist's own, such as `_WIND`, with 1 to 4 numbers for each vertex.
    pub fn custom(self, name: &str) -> Option<&'a [f32]> {
        self.0.tables.numbers(self.vertices().custom, name)
    }

    /// What each of the mesh's morph targets adds to the vertices.
    pub fn morph_deltas(self) -> impl Parts<MorphDeltas<'a>> {
        let targets = self.0.tables.rows(self.vertices().morph_deltas);
        targets.map(|Row { tables, record, .. }| MorphDeltas {
            positions: tables.slice(record.positions),
            normals: tables.optional(record.normals),
            tangents: tables.optional(record.tangents),
        })
    }
}

/// Where `part` lies within `whole`, in the type that graphics APIs take.
pub(super) fn within(whole: Span<u8>, part: Span<u8>) -> Range<u64> {
    let (origin, part) = (whole.range().start, part.range());
    (part.start - origin) as u64..(part.end - origin) as u64
}

/// What one morph target adds to each vertex at a weight of 1.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MorphDeltas<'a> {
    /// Added to the positions.
    pub positions: &'a [[f32; 3]],
    /// Added to the normals.
    pub normals: Option<&'a [[f32; 3]]>,
    /// Added to the tangents' directions.
    pub tangents: Option<&'a [[f32; 3]]>,
}

/// A [`Primitive`]'s indices, in the narrowest type that holds them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Indices<'a> {
    /// For up to 65,535 vertices.
    U16(&'a [u16]),
    /// For more.
    U32(&'a [u32]),
}

impl<'a> Indices<'a> {
    /// The number of indices.
    pub fn len(self) -> usize {
        match self {
            Self::U16(indices) => indices.len(),
            Self::U32(indices) => indices.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Each index, whatever its width.
    pub fn iter(self) -> impl Parts<u32> {
        (0..self.len()).map(move |position| self.at(position))
    }

    /// The indices as they are stored.
    pub fn bytes(self) -> &'a [u8] {
        match self {
            Self::U16(indices) => bytemuck::cast_slice(indices),
            Self::U32(indices) => bytemuck::cast_slice(indices),
        }
    }

    #[inline]
    fn at(self, position: usize) -> u32 {
        match self {
            Self::U16(indices) => indices[position].into(),
            Self::U32(indices) => indices[position],
        }
    }
}
