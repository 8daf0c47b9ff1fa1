//! Meshes on a wgpu device.

use std::ops::Range;

use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::{AttributeFormat, Indices, Mesh, MeshRef, Model, Primitive, Semantic, Topology};
use crate::product::Product;

/// The attributes that a vertex shader reads, each from a buffer slot of its own.
///
/// The first has `@location(0)` and slot 0, and so on. Later ones are free for the game's use.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct VertexLayout(Vec<(Semantic<'static>, wgpu::VertexAttribute)>);

impl VertexLayout {
    /// A [`Semantic::Custom`] here is one number. See [`Self::with`] for wider ones.
    pub fn new(semantics: &[Semantic<'static>]) -> Self {
        semantics.iter().fold(Self(Vec::new()), |layout, &semantic| {
            let format = match semantic {
                Semantic::Custom(_) => AttributeFormat::Float32,
                Semantic::Uv(_) => AttributeFormat::Float32x2,
                Semantic::Position | Semantic::Normal => AttributeFormat::Float32x3,
                Semantic::Tangent | Semantic::Color(_) | Semantic::Weights => {
                    AttributeFormat::Float32x4
                }
                Semantic::Joints => AttributeFormat::Uint16x4,
            };
            layout.with(semantic, format)
        })
    }

    /// Adds an attribute at the next location.
    #[must_use]
    pub fn with(mut self, semantic: Semantic<'static>, format: AttributeFormat) -> Self {
        let (format, shader_location) = (format.into(), self.0.len() as u32);
        self.0.push((semantic, wgpu::VertexAttribute { format, offset: 0, shader_location }));
        self
    }

    /// For a pipeline's [`wgpu::VertexState::buffers`].
    pub fn buffers(&self) -> Vec<Option<wgpu::VertexBufferLayout<'_>>> {
        let buffers = self.0.iter().map(|(_, attribute)| wgpu::VertexBufferLayout {
            array_stride: attribute.format.size(),
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: std::slice::from_ref(attribute),
        });
        buffers.map(Some).collect()
    }
}

/// The vertices and indices of a [`Mesh`] or a [`Model`], at all levels of detail, on a device.
///
/// ```
/// # use asset_runtime::{Handle, Model, Semantic, VertexLayout};
/// # fn example(barrel: Handle<Model>, device: &wgpu::Device, pass: &mut wgpu::RenderPass) {
/// let layout = VertexLayout::new(&[Semantic::Position, Semantic::Normal, Semantic::Uv(0)]);
/// let model = barrel.get();
/// let buffers = model.upload(device, &layout);
/// for (_node, primitive) in model.primitives() {
///     buffers.draw(pass, primitive, 0..1);
/// }
/// # }
/// ```
#[derive(Debug, Clone)]
pub struct MeshBuffers {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// For each slot, its meaning and a stand-in for the primitives that lack it.
    slots: Vec<(Semantic<'static>, Option<wgpu::Buffer>)>,
}

impl Mesh {
    /// Creates the buffers from which to draw this mesh with a pipeline of that layout.
    ///
    /// An attribute that a primitive lacks reads as white for a colour, all on the first joint for
    /// weights, +Y for a normal, +X for a tangent, and otherwise zero.
    ///
    /// # Panics
    ///
    /// If the layout gives an attribute another format than the vertices have.
    pub fn upload(&self, device: &wgpu::Device, layout: &VertexLayout) -> MeshBuffers {
        let bytes = [self.vertex_bytes(), self.index_bytes()];
        MeshBuffers::new(device, layout, &self.0, bytes, &[self.as_ref()])
    }
}

impl Model {
    /// Like [`Mesh::upload`], for all of the model's meshes.
    pub fn upload(&self, device: &wgpu::Device, layout: &VertexLayout) -> MeshBuffers {
        let bytes = [self.vertex_bytes(), self.index_bytes()];
        MeshBuffers::new(device, layout, &self.0, bytes, &Vec::from_iter(self.meshes()))
    }
}

impl MeshBuffers {
    fn new(
        device: &wgpu::Device,
        layout: &VertexLayout,
        product: &Product,
        [vertices, indices]: [&[u8]; 2],
        meshes: &[MeshRef],
    ) -> Self {
        let label = format!("{:?}", product.link());
        let buffer = |contents: &[u8], usage| {
            device.create_buffer_init(&BufferInitDescriptor {
                label: Some(&label),
                contents,
                usage,
            })
        };
        let slots = layout.0.iter().map(|&(semantic, wgpu::VertexAttribute { format, .. })| {
            let mut lacking = 0;
            for primitive in
                meshes.iter().flat_map(|mesh| mesh.lods()).flat_map(|lod| lod.primitives())
            {
                match primitive.attribute(semantic).map(|found| found.format.into()) {
                    Some(stored) => assert!(
                        format == stored,
                        "{semantic:?} of {label} is {stored:?}, and the layout says {format:?}",
                    ),
                    None => lacking = lacking.max(primitive.vertex_count()),
                }
            }
            let value = neutral(semantic);
            let values = bytemuck::bytes_of(&value)[..format.size() as usize].repeat(lacking);
            (semantic, (lacking > 0).then(|| buffer(&values, wgpu::BufferUsages::VERTEX)))
        });
        Self {
            vertices: buffer(vertices, wgpu::BufferUsages::VERTEX),
            indices: buffer(indices, wgpu::BufferUsages::INDEX),
            slots: slots.collect(),
        }
    }

    /// Binds and draws a primitive of the very view that was uploaded. Keep that view beside the
    /// buffers: after a reload, the handle gives another.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, primitive: Primitive, instances: Range<u32>) {
        for (slot, (semantic, stand_in)) in (0..).zip(&self.slots) {
            let slice = match primitive.attribute(*semantic) {
                Some(attribute) => self.vertices.slice(attribute.range),
                None => stand_in.as_ref().expect("the primitive is of another mesh").slice(..),
            };
            pass.set_vertex_buffer(slot, slice);
        }
        let format = match primitive.indices() {
            Indices::U16(_) => wgpu::IndexFormat::Uint16,
            Indices::U32(_) => wgpu::IndexFormat::Uint32,
        };
        pass.set_index_buffer(self.indices.slice(primitive.index_range()), format);
        pass.draw_indexed(0..primitive.indices().len() as u32, 0, instances);
    }
}

fn neutral(semantic: Semantic) -> [f32; 4] {
    match semantic {
        Semantic::Color(_) => [1.0; 4],
        Semantic::Normal => [0.0, 1.0, 0.0, 0.0],
        Semantic::Tangent => [1.0, 0.0, 0.0, 1.0],
        Semantic::Weights => [1.0, 0.0, 0.0, 0.0],
        _ => [0.0; 4],
    }
}

impl From<AttributeFormat> for wgpu::VertexFormat {
    fn from(format: AttributeFormat) -> Self {
        match format {
            AttributeFormat::Float32 => Self::Float32,
            AttributeFormat::Float32x2 => Self::Float32x2,
            AttributeFormat::Float32x3 => Self::Float32x3,
            AttributeFormat::Float32x4 => Self::Float32x4,
            AttributeFormat::Uint16x4 => Self::Uint16x4,
        }
    }
}

impl From<Topology> for wgpu::PrimitiveTopology {
    fn from(topology: Topology) -> Self {
        match topology {
            Topology::Points => Self::PointList,
            Topology::Lines => Self::LineList,
            Topology::Triangles => Self::TriangleList,
        }
    }
}
