//! A wgpu device, and pipelines that take their resources by the names in their shaders.

use asset_runtime::{Handle, Shader, ShaderStage, Texture, VertexLayout};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindingResource, BufferUsages};

use crate::Result;

pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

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
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        texture.create_view(&Default::default())
    }

    pub fn buffer<T: bytemuck::Pod>(&self, name: &'static str, items: &[T]) -> Resource {
        // wgpu cannot bind an empty buffer.
        let nothing = [T::zeroed()];
        let contents = bytemuck::cast_slice(if items.is_empty() { &nothing } else { items });
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE;
        let descriptor = BufferInitDescriptor { label: Some(name), contents, usage };
        Resource::Buffer(name, self.device.create_buffer_init(&descriptor))
    }

    pub fn texture(&self, name: &'static str, texture: Handle<Texture>) -> Resource {
        let texture = texture.get();
        let view = texture.upload(&self.device, &self.queue);
        Resource::Texture(name, view, texture.create_sampler(&self.device))
    }

    /// With no `target`, it draws only depth, and with one sample.
    pub fn pipeline(
        &self,
        shader: Handle<Shader>,
        vertices: &VertexLayout,
        target: Option<wgpu::ColorTargetState>,
    ) -> Pipeline {
        let count = if target.is_some() { SAMPLES } else { 1 };
        let (label, shader, targets) = (Some(shader.as_str()), shader.get(), [target]);
        let module = &shader.create_module(&self.device);
        let raw = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &vertices.buffers(),
            },
            fragment: targets[0].is_some().then(|| wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &targets,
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
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            multiview_mask: None,
            cache: None,
        });
        Pipeline { device: self.device.clone(), shader, raw }
    }
}

/// Something to bind, with its name in the shaders.
#[derive(Clone)]
pub enum Resource {
    Buffer(&'static str, wgpu::Buffer),
    /// A shader calls these `NAME_texture` and `NAME_sampler`.
    Texture(&'static str, wgpu::TextureView, wgpu::Sampler),
}

impl Resource {
    fn named(&self, wanted: &str) -> Option<BindingResource<'_>> {
        match self {
            Self::Buffer(name, buffer) => (wanted == *name).then(|| buffer.as_entire_binding()),
            Self::Texture(name, view, sampler) => match wanted.strip_prefix(name)? {
                "_texture" => Some(BindingResource::TextureView(view)),
                "_sampler" => Some(BindingResource::Sampler(sampler)),
                _ => None,
            },
        }
    }
}

pub struct Pipeline {
    device: wgpu::Device,
    shader: Shader,
    raw: wgpu::RenderPipeline,
}

impl Pipeline {
    /// Sets the pipeline, and its first group.
    pub fn start(&self, pass: &mut wgpu::RenderPass, resources: &[Resource]) {
        pass.set_pipeline(&self.raw);
        pass.set_bind_group(0, &self.bind(0, resources), &[]);
    }

    /// Picks what the shader uses, so an edit to it may drop or renumber bindings.
    pub fn bind(&self, group: u32, resources: &[Resource]) -> Option<wgpu::BindGroup> {
        let used = self.shader.bindings().filter(|it| {
            it.group == group
                && (it.is_used_by(ShaderStage::Vertex) || it.is_used_by(ShaderStage::Fragment))
        });
        let entries = Vec::from_iter(used.filter_map(|it| {
            let resource = resources.iter().find_map(|resource| resource.named(it.name))?;
            Some(wgpu::BindGroupEntry { binding: it.binding, resource })
        }));
        (!entries.is_empty()).then(|| {
            let (layout, entries) = (&self.raw.get_bind_group_layout(group), &entries);
            self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries,
            })
        })
    }
}
