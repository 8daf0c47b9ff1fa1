//! Draws frames. Each mesh goes to the GPU when a frame first names it.

use std::collections::HashMap;

use asset_runtime::Semantic::{Normal, Position, Tangent, Uv};
use asset_runtime::{Handle, Material, Mesh, MeshBuffers, TextureSlot, VertexLayout};
use wgpu::TextureUsages;

use crate::assets::shaders::{HUD_WGSL, MESH_WGSL, SHADOW_WGSL, SKY_WGSL, mesh_wgsl::Surface};
use crate::assets::{self, FLAT_PNG, NOISE_PNG, SKY_PNG, WHITE_PNG};
use crate::frame::{Frame, SHADOW_SIZE};
use crate::gpu::{DEPTH, Gpu, Pipeline, Resource, SAMPLES};

/// It serves one size of picture, and one version of the assets.
pub struct Renderer {
    gpu: Gpu,
    vertices: VertexLayout,
    shadow_pipeline: Pipeline,
    mesh_pipeline: Pipeline,
    sky_pipeline: Pipeline,
    hud_pipeline: Pipeline,
    samples: wgpu::TextureView,
    depths: wgpu::TextureView,
    shadows: wgpu::TextureView,
    textures: [Resource; 4],
    meshes: HashMap<Handle<Mesh>, GpuMesh>,
}

struct GpuMesh {
    mesh: Mesh,
    buffers: MeshBuffers,
    /// By `Material::index`, and then one for the primitives that have none.
    materials: Vec<Option<wgpu::BindGroup>>,
}

impl Renderer {
    pub fn new(gpu: &Gpu, target: &wgpu::TextureView, format: wgpu::TextureFormat) -> Self {
        let vertices = VertexLayout::new(&[Position, Normal, Tangent, Uv(0)]);
        let no_vertices = VertexLayout::new(&[]);
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let blended = wgpu::ColorTargetState { blend, ..format.into() };

        let size = target.texture().size();
        let square = wgpu::Extent3d { width: SHADOW_SIZE, height: SHADOW_SIZE, ..size };
        let shadows = gpu.target(square, DEPTH, 1, TextureUsages::TEXTURE_BINDING);
        let comparing = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        Self {
            gpu: gpu.clone(),
            shadow_pipeline: gpu.pipeline(SHADOW_WGSL, &vertices, None),
            mesh_pipeline: gpu.pipeline(MESH_WGSL, &vertices, Some(format.into())),
            sky_pipeline: gpu.pipeline(SKY_WGSL, &no_vertices, Some(format.into())),
            hud_pipeline: gpu.pipeline(HUD_WGSL, &no_vertices, Some(blended)),
            vertices,
            samples: gpu.target(size, format, SAMPLES, TextureUsages::empty()),
            depths: gpu.target(size, DEPTH, SAMPLES, TextureUsages::empty()),
            textures: [
                gpu.texture("sky", SKY_PNG),
                gpu.texture("noise", NOISE_PNG),
                gpu.texture("page", assets::hud::DIAL_PNG.get().page()),
                Resource::Texture("shadow", shadows.clone(), comparing),
            ],
            shadows,
            meshes: HashMap::new(),
        }
    }

    pub fn draw(&mut self, frame: &Frame, target: &wgpu::TextureView) {
        for &(mesh, _) in frame.batches.keys() {
            if !self.meshes.contains_key(&mesh) {
                self.meshes.insert(mesh, self.upload(mesh.get()));
            }
        }
        let instances = Vec::from_iter(frame.batches.values().flatten().copied());
        let mut resources = Vec::from(self.textures.clone());
        resources.extend([
            self.gpu.buffer("view", &[frame.view]),
            self.gpu.buffer("instances", &instances),
            self.gpu.buffer("lights", &frame.lights),
            self.gpu.buffer("world_to_cars", &frame.world_to_cars),
            self.gpu.buffer("quads", &frame.hud),
        ]);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());

        let mut pass = begin(&mut encoder, &[], &self.shadows);
        self.shadow_pipeline.start(&mut pass, &resources);
        self.draw_meshes(&mut pass, frame);
        drop(pass);

        let color = wgpu::RenderPassColorAttachment {
            view: &self.samples,
            depth_slice: None,
            resolve_target: Some(target),
            ops: Default::default(),
        };
        let mut pass = begin(&mut encoder, &[Some(color)], &self.depths);
        self.mesh_pipeline.start(&mut pass, &resources);
        self.draw_meshes(&mut pass, frame);
        self.sky_pipeline.start(&mut pass, &resources);
        pass.draw(0..3, 0..1);
        self.hud_pipeline.start(&mut pass, &resources);
        pass.draw(0..6, 0..frame.hud.len() as u32);
        drop(pass);

        self.gpu.queue.submit([encoder.finish()]);
    }

    fn draw_meshes(&self, pass: &mut wgpu::RenderPass, frame: &Frame) {
        let mut instances = 0..0;
        for ((handle, level), batch) in &frame.batches {
            instances = instances.end..instances.end + batch.len() as u32;
            let GpuMesh { mesh, buffers, materials } = &self.meshes[handle];
            for primitive in mesh.lods().nth(*level).iter().flat_map(|lod| lod.primitives()) {
                let material = primitive.material().map_or(materials.len() - 1, Material::index);
                pass.set_bind_group(1, &materials[material], &[]);
                buffers.draw(pass, primitive, instances.clone());
            }
        }
    }

    fn upload(&self, mesh: Mesh) -> GpuMesh {
        let materials = mesh.materials().map(Some).chain([None]);
        let materials = materials.map(|material| self.material(material)).collect();
        GpuMesh { buffers: mesh.upload(&self.gpu.device, &self.vertices), materials, mesh }
    }

    fn material(&self, material: Option<Material>) -> Option<wgpu::BindGroup> {
        let surface = material.map_or(Surface::new([1.0; 4], [0.0; 3], 1.0, 0.0), |it| {
            let painted = f32::from(it.name() == "paint");
            Surface::new(it.base_color(), it.emissive(), it.roughness(), painted)
        });
        let map = |name, slot: Option<TextureSlot>, plain| {
            self.gpu.texture(name, slot.map_or(plain, |slot| slot.texture))
        };
        let resources = [
            self.gpu.buffer("surface", &[surface]),
            map("color", material.and_then(Material::base_color_texture), WHITE_PNG),
            map("normal", material.and_then(Material::normal_texture), FLAT_PNG),
        ];
        self.mesh_pipeline.bind(1, &resources)
    }
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
    depths: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let clear = wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments,
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depths,
            depth_ops: Some(clear),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
