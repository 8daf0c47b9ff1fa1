//! The views of models and meshes, and of their parts.

mod material;
mod mesh;
mod node;
mod optics;
mod primitive;
mod props;
pub(super) mod space;
mod tables;
#[cfg(feature = "wgpu")]
mod upload;
mod vertex_layout;

pub use material::{AlphaMode, Material, MaterialExtension, TextureSlot, UvTransform};
pub use mesh::{Lod, Mesh, MeshRef, MorphTarget};
pub use node::{Node, Skin};
pub use optics::{Camera, Light, LightKind, Projection};
pub use primitive::{Indices, MorphDeltas, Primitive, Topology};
pub use props::Props;
pub use space::{Bounds, Matrix, Transform};
#[cfg(feature = "wgpu")]
pub use upload::{MeshBuffers, VertexLayout};
pub use vertex_layout::{Attribute, AttributeFormat, Semantic};

use crate::product::Product;
use crate::{Clip, Parts, Pose};
use tables::Tables;

/// A whole scene: a hierarchy of nodes, with their meshes, materials, skins, lights and cameras,
/// and the clips that move them. Space is in metres, with Y up, and right-handed.
///
/// ```
/// # fn draw(_: asset_runtime::Matrix, _: &[[f32; 3]], _: asset_runtime::Indices) {}
/// # fn example(barrel: asset_runtime::Handle<asset_runtime::Model>) {
/// let model = barrel.get();
/// for (node, primitive) in model.primitives() {
///     draw(node.world(), primitive.positions(), primitive.indices());
/// }
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct Model(pub(crate) Product);

impl Model {
    #[inline]
    pub(crate) fn tables(&self) -> Tables<'_> {
        Tables::new(&self.0)
    }

    /// The scene's name, which may be empty.
    pub fn name(&self) -> &str {
        self.tables().text(self.tables().header().name)
    }

    /// The scene's own properties.
    pub fn props(&self) -> Props<'_> {
        self.tables().props(self.tables().header().props)
    }

    /// The box around all meshes where the nodes and skins place them at rest, before morphing.
    pub fn bounds(&self) -> Bounds {
        self.tables().header().bounds
    }

    /// Every node, depth first, so each comes after its parent.
    pub fn nodes(&self) -> impl Parts<Node<'_>> {
        let tables = self.tables();
        tables.rows(tables.header().nodes).map(Node)
    }

    /// The nodes that have no parent.
    pub fn roots(&self) -> impl Parts<Node<'_>> {
        Node::listed(self.tables(), self.tables().header().roots)
    }

    /// The first node of this name.
    pub fn node(&self, name: &str) -> Option<Node<'_>> {
        Node::named(self.tables(), name.as_bytes())
    }

    /// The node with this [`Node::index`].
    pub fn node_at(&self, index: usize) -> Option<Node<'_>> {
        let tables = self.tables();
        (index < tables.header().nodes.len()).then(|| Node::at(tables, index))
    }

    /// All that there is to draw at full detail, each with the node that places it.
    pub fn primitives(&self) -> impl Iterator<Item = (Node<'_>, Primitive<'_>)> {
        let placed = self.nodes().filter_map(|node| Some((node, node.mesh()?)));
        placed.flat_map(|(node, mesh)| mesh.primitives().map(move |primitive| (node, primitive)))
    }

    /// Every mesh, once, however many nodes place it.
    pub fn meshes(&self) -> impl Parts<MeshRef<'_>> {
        let tables = self.tables();
        tables.rows(tables.header().meshes).map(MeshRef)
    }

    /// Every material that a mesh uses.
    pub fn materials(&self) -> impl Parts<Material<'_>> {
        Material::all(self.tables())
    }

    /// Every skin that a node uses.
    pub fn skins(&self) -> impl Parts<Skin<'_>> {
        let tables = self.tables();
        tables.rows(tables.header().skins).map(Skin)
    }

    /// Every animation clip.
    pub fn clips(&self) -> impl Parts<Clip<'_>> {
        let tables = self.tables();
        tables.rows(tables.header().clips).map(|row| Clip::new(row.tables.block, row.record))
    }

    /// The first clip of this name.
    pub fn clip(&self, name: &str) -> Option<Clip<'_>> {
        self.clips().find(|clip| clip.name() == name)
    }

    /// The pose at rest, for clips to change.
    pub fn pose(&self) -> Pose {
        Pose::new(self.clone())
    }

    /// The vertices of all meshes, to upload as one buffer. See [`Attribute::range`].
    pub fn vertex_bytes(&self) -> &[u8] {
        self.tables().slice(self.tables().header().vertex_bytes)
    }

    /// The indices of all meshes, to upload as one buffer. See [`Primitive::index_range`].
    pub fn index_bytes(&self) -> &[u8] {
        self.tables().slice(self.tables().header().index_bytes)
    }

    /// The product as a GLB file, for another library's loader. It holds no images.
    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }
}
