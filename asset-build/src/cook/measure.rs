//! What a product costs on the GPU.

use asset_runtime::layout::texture::{Ktx2Header, Ktx2Level};
use asset_runtime::layout::{Span, model};
use asset_runtime::{Kind, TextureFormat};
use bytemuck::{Pod, pod_read_unaligned};
use serde::{Deserialize, Serialize};

use super::Asset;
use crate::diagnostic::Result;
use crate::digest::Digest;
use crate::engine::World;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Measure {
    /// Of the texels, vertices and indices, without a driver's padding.
    pub gpu_bytes: u64,
    /// A texture's width and height.
    pub size: Option<[u32; 2]>,
    pub format: Option<String>,
    /// What drawing the whole of a model or mesh takes at full detail.
    pub triangles: Option<u64>,
}

impl Measure {
    pub fn of(world: &World, asset: &Asset) -> Result<Self> {
        let (measure, product): (fn(&[u8]) -> Self, _) = match (asset.kind, &asset.product) {
            (Kind::Texture, Some(product)) => (Self::of_texture, product),
            (Kind::Model | Kind::Mesh, Some(product)) => (Self::of_geometry, product),
            _ => return Ok(Self::default()),
        };
        let key = Digest::of(&("measure", product.blob));
        world.remember(key, || Ok(measure(&world.cache.get(product.blob)?)))
    }

    fn of_texture(file: &[u8]) -> Self {
        if !file.starts_with(&Ktx2Header::IDENTIFIER) {
            // A PNG file, whose first chunk starts with the size.
            let size = [16, 20].map(|offset| u32::from_be_bytes(first(&file[offset..])));
            let gpu_bytes = 4 * u64::from(size[0]) * u64::from(size[1]);
            return Self {
                gpu_bytes,
                size: Some(size),
                format: Some("Png".into()),
                triangles: None,
            };
        }
        let header: Ktx2Header = first(file);
        let levels =
            all::<Ktx2Level>(&file[size_of::<Ktx2Header>()..]).take(header.levels as usize);
        Self {
            gpu_bytes: levels.map(|level| level.uncompressed_length).sum(),
            size: Some([header.width, header.height]),
            format: TextureFormat::from_vk_format(header.vk_format).map(|it| format!("{it:?}")),
            triangles: None,
        }
    }

    fn of_geometry(glb: &[u8]) -> Self {
        let geometry = Geometry::new(glb);
        let indices =
            geometry.triangle_lists().map(|(_, it)| it.indices.len() / it.index_size as usize);
        let model::Header { vertex_bytes, index_bytes, .. } = geometry.header;
        Self {
            gpu_bytes: (vertex_bytes.len() + index_bytes.len()) as u64,
            triangles: Some(indices.map(|count| count as u64 / 3).sum()),
            ..Self::default()
        }
    }
}

/// The tables of a model or a mesh. Bytes from the cache may not be aligned, so rows are copied.
pub(crate) struct Geometry<'a> {
    block: &'a [u8],
    header: model::Header,
}

impl<'a> Geometry<'a> {
    pub fn new(glb: &'a [u8]) -> Self {
        let block = model::block(glb);
        Self { block, header: first(block) }
    }

    pub fn rows<T: Pod>(&self, table: Span<T>) -> impl Iterator<Item = T> + use<'a, T> {
        all(&self.block[table.range()])
    }

    /// Each primitive of triangles at full detail, with each node that shows it.
    pub fn triangle_lists(&self) -> impl Iterator<Item = (model::Node, model::Primitive)> {
        let meshes: Vec<model::Mesh> = self.rows(self.header.meshes).collect();
        self.rows(self.header.nodes).flat_map(move |node| {
            let full = node.mesh.get().and_then(|mesh| self.rows(meshes[mesh].lods).next());
            let primitives = self.rows(full.map_or_else(Span::default, |lod| lod.primitives));
            primitives.filter(|it| it.corners == 3).map(move |primitive| (node, primitive))
        })
    }
}

fn first<T: Pod>(bytes: &[u8]) -> T {
    pod_read_unaligned(&bytes[..size_of::<T>()])
}

fn all<T: Pod>(bytes: &[u8]) -> impl Iterator<Item = T> {
    bytes.chunks_exact(size_of::<T>()).map(pod_read_unaligned)
}
