//! Meshes, on their own or within a model, and their levels of detail.

use super::tables::{Row, Tables};
use super::{Bounds, Material, Parts, Primitive, Props};
use crate::layout::model as layout;
use crate::product::Product;
use crate::views::parts::debug_by;

/// One mesh with its materials and levels of detail, such as a scene script exports.
///
/// ```
/// # fn draw(_: &[[f32; 3]], _: asset_runtime::Indices) {}
/// # fn example(pole: asset_runtime::Handle<asset_runtime::Mesh>, metres_per_pixel: f32) {
/// let mesh = pole.get();
/// for primitive in mesh.lod_within(metres_per_pixel).primitives() {
///     draw(primitive.positions(), primitive.indices());
/// }
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct Mesh(pub(crate) Product);

impl Mesh {
    /// The same view that a model gives of its meshes, so that one function can draw both.
    pub fn as_ref(&self) -> MeshRef<'_> {
        let tables = Tables::new(&self.0);
        MeshRef(tables.row(tables.header().meshes, 0))
    }

    /// See [`MeshRef::bounds`].
    pub fn bounds(&self) -> Bounds {
        self.as_ref().bounds()
    }

    /// See [`MeshRef::primitives`].
    pub fn primitives(&self) -> impl Parts<Primitive<'_>> {
        self.as_ref().primitives()
    }

    /// See [`MeshRef::lods`].
    pub fn lods(&self) -> impl Parts<Lod<'_>> {
        self.as_ref().lods()
    }

    /// See [`MeshRef::lod_within`].
    pub fn lod_within(&self, error: f32) -> Lod<'_> {
        self.as_ref().lod_within(error)
    }

    /// See [`MeshRef::morph_targets`].
    pub fn morph_targets(&self) -> impl Parts<MorphTarget<'_>> {
        self.as_ref().morph_targets()
    }

    /// Every material that a primitive uses.
    pub fn materials(&self) -> impl Parts<Material<'_>> {
        Material::all(Tables::new(&self.0))
    }

    /// The vertices of all levels, to upload as one buffer. See
    /// [`Attribute::range`](crate::Attribute::range).
    pub fn vertex_bytes(&self) -> &[u8] {
        let tables = Tables::new(&self.0);
        tables.slice(tables.header().vertex_bytes)
    }

    /// The indices of all levels, to upload as one buffer. See [`Primitive::index_range`].
    pub fn index_bytes(&self) -> &[u8] {
        let tables = Tables::new(&self.0);
        tables.slice(tables.header().index_bytes)
    }

    /// The product as a GLB file, for another library's loader. It holds no images.
    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }
}

/// A mesh, borrowed from a [`Model`](crate::Model) or a [`Mesh`].
#[derive(Clone, Copy)]
pub struct MeshRef<'a>(pub(super) Row<'a, layout::Mesh>);

debug_by!(MeshRef: index, name, bounds);

impl<'a> MeshRef<'a> {
    /// Its position in [`Model::meshes`](crate::Model::meshes).
    pub fn index(self) -> usize {
        self.0.index
    }

    /// The artist's name for it, which may be empty.
    pub fn name(self) -> &'a str {
        self.0.tables.text(self.0.record.name)
    }

    /// Its user-defined properties.
    pub fn props(self) -> Props<'a> {
        self.0.tables.props(self.0.record.props)
    }

    /// The box around its vertices at full detail, before skinning and morphing.
    pub fn bounds(self) -> Bounds {
        self.0.record.bounds
    }

    /// What to draw at full detail.
    pub fn primitives(self) -> impl Parts<Primitive<'a>> {
        self.full_detail().primitives()
    }

    /// The levels of detail, from the full one to the coarsest. There is always at least one.
    pub fn lods(self) -> impl Parts<Lod<'a>> {
        self.0.tables.rows(self.0.record.lods).map(Lod)
    }

    /// The coarsest level whose [`Lod::error`] is at most `error` metres, or else the full detail.
    ///
    /// Give it the size of a pixel at the mesh's distance, and no change of level will show.
    pub fn lod_within(self, error: f32) -> Lod<'a> {
        self.lods().rfind(|lod| lod.error() <= error).unwrap_or_else(|| self.full_detail())
    }

    /// The shapes that it can morph to, in the order of [`Primitive::morph_deltas`].
    pub fn morph_targets(self) -> impl Parts<MorphTarget<'a>> {
        self.0.tables.rows(self.0.record.morph_targets).map(|Row { tables, record, .. }| {
            MorphTarget { name: tables.text(record.name), weight: record.weight }
        })
    }

    fn full_detail(self) -> Lod<'a> {
        Lod(self.0.tables.row(self.0.record.lods, 0))
    }
}

/// A shape that a mesh can morph to.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget<'a> {
    /// The artist's name for it, which may be empty.
    pub name: &'a str,
    /// Its weight at rest, unless a node has its own.
    pub weight: f32,
}

/// One level of detail of a mesh. Levels that the build made share the full level's vertices.
#[derive(Clone, Copy)]
pub struct Lod<'a>(Row<'a, layout::Lod>);

debug_by!(Lod: level, error, triangle_count);

impl<'a> Lod<'a> {
    /// Its position in [`MeshRef::lods`]: 0 for the full detail.
    pub fn level(self) -> usize {
        self.0.index
    }

    /// About how far it strays from the full detail, in metres of the mesh's own space. It never
    /// falls from one level to the next.
    pub fn error(self) -> f32 {
        self.0.record.error
    }

    /// What to draw at this level.
    pub fn primitives(self) -> impl Parts<Primitive<'a>> {
        self.0.tables.rows(self.0.record.primitives).map(Primitive)
    }

    /// The triangles in all of its primitives.
    pub fn triangle_count(self) -> usize {
        self.primitives().map(|primitive| primitive.triangles().len()).sum()
    }
}
