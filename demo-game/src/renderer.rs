//! Draws frames. Each mesh goes to the GPU when a frame first names it.

use std::collections::HashMap;

use asset_runtime::{Handle, Material, Mesh, MeshBuffers, Semantic, Texture, VertexLayout};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::assets::shaders::scene_wgsl::Surface;
use crate::world::Frame;
use crate::{Result, assets};

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    pub fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self> {
        let options =
            wgpu::RequestAdapterOptions { compatible_surface: surface, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| "there is no GPU with a Vulkan, Metal or Direct3D 12 driver")?;
        let required_features = adapter.features() & Texture::WGPU_FEATURES;
        let descriptor = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Self { adapter, device, queue })
    }

    /// A texture to draw into.
    pub fn target(
        &self,
        size: wgpu::Extent3d,
        format: wgpu::TextureFormat,
        sample_count: u32,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        texture.create_view(&Default::default())
    }

    fn buffer(&self, usage: BufferUsages, contents: &[u8]) -> wgpu::Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    fn texture(&self, texture: Handle<Texture>) -> (wgpu::TextureView, wgpu::Sampler) {
        let texture = texture.get();
        (texture.upload(&self.device, &self.queue), texture.create_sampler(&self.device))
    }

    /// Each group of the shader starts with a uniform, a texture and its sampler.
    fn bind(
        &self,
        layout: wgpu::BindGroupLayout,
        uniform: &[u8],
        (view, sampler): &(wgpu::TextureView, wgpu::Sampler),
        arrays: &[&[u8]],
    ) -> wgpu::BindGroup {
        let uniform = self.buffer(BufferUsages::UNIFORM, uniform);
        let arrays =
            Vec::from_iter(arrays.iter().map(|array| self.buffer(BufferUsages::STORAGE, array)));
        let first = [
            uniform.as_entire_binding(),
            wgpu::BindingResource::TextureView(view),
            wgpu::BindingResource::Sampler(sampler),
        ];
        let resources = first.into_iter().chain(arrays.iter().map(wgpu::Buffer::as_entire_binding));
        let entries = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let entries = &Vec::from_iter(entries);
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries,
        })
    }
}

struct GpuMesh {
    mesh: Mesh,
    buffers: MeshBuffers,
    /// One for each primitive.
    materials: Vec<wgpu::BindGroup>,
}

/// It serves one size of picture, and one version of the assets.
pub struct Renderer {
    gpu: Gpu,
    layout: VertexLayout,
    sky_pipeline: wgpu::RenderPipeline,
    mesh_pipeline: wgpu::RenderPipeline,
    samples: wgpu::TextureView,
    depths: wgpu::TextureView,
    sky: (wgpu::TextureView, wgpu::Sampler),
    meshes: HashMap<Handle<Mesh>, GpuMesh>,
}

impl Renderer {
    pub fn new(gpu: &Gpu, target: &wgpu::TextureView, format: wgpu::TextureFormat) -> Self {
        let layout = VertexLayout::new(&[Semantic::Position, Semantic::Normal, Semantic::Uv(0)]);
        let module = &assets::shaders::SCENE_WGSL.get().create_module(&gpu.device);
        let pipeline = |vertex, fragment, buffers: &[_]| {
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(format.into())],
                }),
                primitive: wgpu::PrimitiveState {
                    cull_mode: Some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(wgpu::CompareFunction::LessEqual),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            gpu: gpu.clone(),
            sky_pipeline: pipeline("sky_vertex", "sky_fragment", &[]),
            mesh_pipeline: pipeline("mesh_vertex", "mesh_fragment", &layout.buffers()),
            layout,
            samples: gpu.target(target.texture().size(), format, SAMPLES),
            depths: gpu.target(target.texture().size(), DEPTH, SAMPLES),
            sky: gpu.texture(assets::SKY_PNG),
            meshes: HashMap::new(),
        }
    }

    pub fn draw(&mut self, frame: &Frame, target: &wgpu::TextureView) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.samples,
                depth_slice: None,
                resolve_target: Some(target),
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depths,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(1.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });

        let instances = Vec::from_iter(frame.meshes.iter().map(|&(_, instance)| instance));
        let arrays = [bytemuck::cast_slice(&instances), bytemuck::cast_slice(&frame.lights)];
        self.start(&mut pass, &self.mesh_pipeline, frame, &arrays);
        for (handle, instances) in frame.batches() {
            if !self.meshes.contains_key(&handle) {
                self.meshes.insert(handle, self.upload(handle.get()));
            }
            let GpuMesh { mesh, buffers, materials } = &self.meshes[&handle];
            for (primitive, material) in mesh.primitives().zip(materials) {
                pass.set_bind_group(1, material, &[]);
                buffers.draw(&mut pass, primitive, instances.clone());
            }
        }
        self.start(&mut pass, &self.sky_pipeline, frame, &[]);
        pass.draw(0..3, 0..1);

        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn start(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        frame: &Frame,
        arrays: &[&[u8]],
    ) {
        let layout = pipeline.get_bind_group_layout(0);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(
            0,
            &self.gpu.bind(layout, frame.view.as_bytes(), &self.sky, arrays),
            &[],
        );
    }

    fn upload(&self, mesh: Mesh) -> GpuMesh {
        let materials =
            mesh.primitives().map(|primitive| self.material(primitive.material())).collect();
        GpuMesh { buffers: mesh.upload(&self.gpu.device, &self.layout), materials, mesh }
    }

    fn material(&self, material: Option<Material>) -> wgpu::BindGroup {
        let plain = Surface::new([1.0; 4], [0.0; 3]);
        let surface = material.map_or(plain, |it| Surface::new(it.base_color(), it.emissive()));
        let slot = material.and_then(Material::base_color_texture);
        let texture = self.gpu.texture(slot.map_or(assets::WHITE_PNG, |slot| slot.texture));
        self.gpu.bind(
            self.mesh_pipeline.get_bind_group_layout(1),
            surface.as_bytes(),
            &texture,
            &[],
        )
    }
}
