//! Meshes and shaders, put on a device by the runtime, draw what their sources hold.

use asset_runtime::{AttributeFormat, Indices, Model, Primitive, Semantic, Shader, VertexLayout};
use serde_json::json;

use crate::gpu_upload::{Gpu, vulkan};
use crate::models::source::{Gltf, Shape};

/// One row of 256 bytes, in which the unit squares at X = 0 and X = 1 each fill a half.
const WIDTH: u32 = 64;
const SHADER: &str = "
    struct Point { @builtin(position) clip: vec4f, @location(0) color: vec4f }

    @vertex fn vertex(@location(0) at: vec3f, @location(1) color: vec4f, @location(2) fade: vec2f) -> Point {
        return Point(vec4(at.x - 1.0, 2.0 * at.y - 1.0, 0.0, 1.0), color * (1.0 - fade.y));
    }

    @fragment fn fragment(point: Point) -> @location(0) vec4f { return point.color; }";

/// A small square with colours, and beside it a square with many vertices and no colours.
fn squares(settings: &str) -> (Model, Shader) {
    let mut gltf = Gltf::of(&Shape::quad());
    gltf.attribute("COLOR_0", &[[1.0, 0.5, 0.0]; 4]);
    gltf.attribute("_FADE", &[[0.0, 0.2]; 4]);
    let mut fine = Shape::surface(256, |_, _| 0.0);
    fine.positions.iter_mut().for_each(|position| position[0] += 1.0);
    gltf.json["meshes"][0]["primitives"] =
        json!([gltf.first_primitive().clone(), gltf.primitive(&fine)]);
    let project = gltf.project(settings);
    project.write("a.wgsl", SHADER);
    let cooked = project.cook();
    (cooked.get("a.gltf"), cooked.get("a.wgsl"))
}

/// The colour in the middle of each half.
fn draw(gpu: &Gpu, model: &Model, shader: &Shader, primitives: &[Primitive]) -> [[u8; 4]; 2] {
    let Gpu { device, .. } = gpu;
    let layout = VertexLayout::new(&[Semantic::Position, Semantic::Color(0)])
        .with(Semantic::Custom("_FADE"), AttributeFormat::Float32x2);
    let (buffers, module) = (model.upload(device, &layout), &shader.create_module(device));
    let (format, entry_point) = (wgpu::TextureFormat::Rgba8Unorm, None);
    let options = wgpu::PipelineCompilationOptions::default;
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        vertex: wgpu::VertexState {
            module,
            entry_point,
            compilation_options: options(),
            buffers: &layout.buffers(),
        },
        primitive: wgpu::PrimitiveState {
            topology: primitives[0].topology().into(),
            ..Default::default()
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            compilation_options: options(),
            targets: &[Some(format.into())],
        }),
        label: None,
        layout: None,
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let target = device.create_texture(&wgpu::TextureDescriptor {
        size: wgpu::Extent3d { width: WIDTH, ..Default::default() },
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        dimension: wgpu::TextureDimension::D2,
        format,
        label: None,
        mip_level_count: 1,
        sample_count: 1,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let view = &target.create_view(&Default::default());
    let color = wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    primitives.iter().for_each(|&primitive| buffers.draw(&mut pass, primitive, 0..1));
    drop(pass);
    let row = gpu.read_back(encoder, u64::from(4 * WIDTH), |encoder, buffer| {
        let copy = wgpu::TexelCopyBufferInfo { buffer, layout: Default::default() };
        encoder.copy_texture_to_buffer(target.as_image_copy(), copy, target.size());
    });
    [1, 3].map(|quarter| row.as_chunks().0[(quarter * WIDTH / 4) as usize])
}

#[test]
fn every_level_draws_and_a_missing_attribute_is_neutral() {
    let Some(gpu) = vulkan() else { return };
    let (model, shader) = squares("lods = [0.5]");
    let mesh = model.meshes().next().unwrap();
    let is_wide = mesh.primitives().map(|it| matches!(it.indices(), Indices::U32(_)));
    assert_eq!((Vec::from_iter(is_wide), mesh.lods().len()), (vec![false, true], 2));
    for level in mesh.lods() {
        let colors = draw(&gpu, &model, &shader, &Vec::from_iter(level.primitives()));
        assert_eq!(colors, [[204, 102, 0, 204], [255; 4]], "{level:?}");
    }
}

#[test]
#[should_panic(expected = "is Float32x3, and the layout says Float32")]
fn a_layout_that_disagrees_with_the_vertices_is_refused() {
    let mut gltf = Gltf::of(&Shape::quad());
    gltf.attribute("_WIND", &[[0.0; 3]; 4]);
    let gpu = Gpu::new(wgpu::Backends::NOOP).unwrap();
    gltf.cook("").upload(&gpu.device, &VertexLayout::new(&[Semantic::Custom("_WIND")]));
}
