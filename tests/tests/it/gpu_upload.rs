//! What we emit, wgpu takes, and a GPU reads back as the picture.

use asset_runtime::{Model, Texture};
use asset_tests::pictures::{
    assert_near, assert_whole_gradient, file, gradient, paint, pictures, png, psnr,
};
use asset_tests::samples::gltf;
use asset_tests::{Project, skip};
use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, RgbaImage};
use serde_json::{Value, json};

/// Samples the centre of each texel of one level. `SAMPLE` depends on the texture's shape.
const SHADER: &str = "
    @group(0) @binding(0) var picture: SHAPE<f32>;
    @group(0) @binding(1) var how: sampler;
    @group(0) @binding(2) var<storage, read_write> texels: array<u32>;
    override level: f32;

    @compute @workgroup_size(1)
    fn main(@builtin(workgroup_id) at: vec3u, @builtin(num_workgroups) size: vec3u) {
        let uv = (vec2f(at.xy) + 0.5) / vec2f(size.xy);
        let st = uv * 2.0 - 1.0;
        var faces = array(
            vec3(1.0, -st.y, -st.x), vec3(-1.0, -st.y, st.x), vec3(st.x, 1.0, st.y),
            vec3(st.x, -1.0, -st.y), vec3(st.x, -st.y, 1.0), vec3(-st.x, -st.y, -1.0),
        );
        let texel = textureSampleLevel(picture, how, PLACE, level);
        texels[(at.z * size.y + at.y) * size.x + at.x] = pack4x8unorm(texel);
    }";

pub struct Gpu {
    pub device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Gpu {
    pub fn new(backends: wgpu::Backends) -> Option<Self> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = backends;
        descriptor.backend_options.noop.enable = true;
        let instance = wgpu::Instance::new(descriptor);
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).ok()?;
        let required_features = adapter.features() & Texture::WGPU_FEATURES;
        let wanted = wgpu::DeviceDescriptor { required_features, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).ok()?;
        Some(Self { device, queue })
    }

    fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let wanted = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&wanted)
    }

    /// Runs the commands, and returns the `size` bytes that `copy` then puts into a buffer.
    pub fn read_back(
        &self,
        mut encoder: wgpu::CommandEncoder,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Vec<u8> {
        let buffer = self.buffer(size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        copy(&mut encoder, &buffer);
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        buffer.get_mapped_range(..).unwrap().to_vec()
    }

    /// Each layer or face of a level, as a shader sees it. Any validation error panics.
    fn sample(&self, texture: &Texture, level: u32) -> Vec<RgbaImage> {
        let Self { device, queue } = self;
        let (shape, place) = match (texture.faces(), texture.is_array()) {
            (6, _) => ("texture_cube", "faces[at.z]"),
            (_, true) => ("texture_2d_array", "uv, at.z"),
            _ => ("texture_2d", "uv"),
        };
        let source =
            wgpu::ShaderSource::Wgsl(SHADER.replace("SHAPE", shape).replace("PLACE", place).into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[("level", level.into())],
                ..Default::default()
            },
            cache: None,
        });

        let (width, height) = (texture.level(level).width(), texture.level(level).height());
        let count = texture.layers() * texture.faces();
        let size = u64::from(width * height * count * 4);
        let texels = self.buffer(size, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
        let (view, sampler) = (texture.upload(device, queue), texture.create_sampler(device));
        let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[
                entry(0, wgpu::BindingResource::TextureView(&view)),
                entry(1, wgpu::BindingResource::Sampler(&sampler)),
                entry(2, texels.as_entire_binding()),
            ],
        });

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(width, height, count);
        drop(pass);
        let bytes = self.read_back(encoder, size, |encoder, copy| {
            encoder.copy_buffer_to_buffer(&texels, 0, copy, 0, size);
        });
        let each = bytes.chunks(bytes.len() / count as usize);
        each.map(|bytes| RgbaImage::from_raw(width, height, bytes.to_vec()).unwrap()).collect()
    }
}

pub fn vulkan() -> Option<Gpu> {
    let gpu = Gpu::new(wgpu::Backends::VULKAN);
    if gpu.is_none() {
        skip("no Vulkan driver; Debian's mesa-vulkan-drivers has one that needs no GPU");
    }
    gpu
}

fn cook(source: &[u8], settings: &str) -> Texture {
    let project = Project::new();
    project.write("a.png", source);
    project.write("a.png.asset.toml", format!("mips = true\n{}", settings.replace("; ", "\n")));
    project.cook().get("a.png")
}

#[test]
fn every_level_of_every_desktop_format_covers_the_picture() {
    let Some(gpu) = vulkan() else { return };
    for size in [[5, 7], [12, 20]] {
        let picture = DynamicImage::from(gradient(size));
        let (eight, sixteen) = (png(picture.clone()), png(picture.to_rgba16()));
        let float = file(picture.to_rgb32f(), ImageFormat::Hdr);
        for (source, format, channels) in [
            (&eight, "lossless", 4),
            (&sixteen, "lossless", 4),
            (&float, "lossless", 4),
            (&eight, "bc1", 4),
            (&eight, "bc3", 4),
            (&eight, "bc4", 1),
            (&eight, "bc5", 2),
            (&float, "bc6h", 4),
            (&eight, "bc7", 4),
        ] {
            let texture = cook(source, &format!("role = 'data'; format = '{format}'"));
            for level in 0..texture.level_count() {
                let seen = gpu.sample(&texture, level).remove(0);
                assert_whole_gradient(&seen, channels, &format!("{format} {size:?} level {level}"));
            }
        }
    }
}

#[test]
fn a_sixteen_bit_grey_occlusion_map_can_be_filtered_and_keeps_its_values() {
    let Some(gpu) = vulkan() else { return };
    let grey = |x: u32| (x * 4000 + 123) as u16;
    let mut scene: Value = serde_json::from_str(&gltf("ao.png", 10497)).unwrap();
    scene["materials"][0] = json!({ "occlusionTexture": { "index": 0 } });
    let project = Project::with(&[("a.gltf", &scene.to_string())]);
    project.write("ao.png", png(ImageBuffer::from_fn(16, 4, |x, _| Luma([grey(x)]))));

    for (sidecar, tolerance) in [("", 3), ("format = 'lossless'", 1)] {
        project.write("ao.png.asset.toml", sidecar);
        let model: Model = project.cook().get("a.gltf");
        let texture = model.materials().next().unwrap().occlusion_texture().unwrap().texture.get();
        let format = wgpu::TextureFormat::from(texture.format());
        let filterable = wgpu::TextureSampleType::Float { filterable: true };
        assert_eq!(format.sample_type(None, None), Some(filterable));
        for (x, _, texel) in gpu.sample(&texture, 0)[0].enumerate_pixels() {
            assert!(texel[0].abs_diff((grey(x) / 257) as u8) <= tolerance, "{format:?}: {texel:?}");
        }
    }
}

#[test]
fn colour_is_sampled_as_linear_light() {
    let Some(gpu) = vulkan() else { return };
    let grey = DynamicImage::from(paint([4, 4], |_, _| [188, 188, 188, 255]));
    for source in [png(grey.clone()), png(grey.to_rgb16())] {
        for format in ["lossless", "gpu", "bc6h"] {
            let seen = gpu.sample(&cook(&source, &format!("format = '{format}'")), 0);
            assert_near(seen[0][(1, 1)], [128, 128, 128, 255], 2);
        }
    }
}

#[test]
fn cubes_and_arrays_keep_their_order() {
    let Some(gpu) = vulkan() else { return };
    let strip =
        png(paint([72, 12], |x, y| [(x / 12 * 50) as u8, (x % 12 * 9) as u8, y as u8 * 9, 255]));
    for shape in ["cube", "array"] {
        for format in ["lossless", "bc7"] {
            let texture =
                cook(&strip, &format!("role = 'data'; shape = '{shape}'; format = '{format}'"));
            for level in [0, 2] {
                let seen = gpu.sample(&texture, level);
                assert_eq!(seen.len(), 6);
                for (seen, stored) in seen.iter().zip(pictures(texture.bytes(), level)) {
                    assert!(psnr(seen, &stored, 4) > 45.0, "{shape} {format} level {level}");
                }
            }
        }
    }
}

/// Lavapipe reads no mobile format, so wgpu's validation alone judges these.
#[cfg(feature = "mobile")]
#[test]
fn mobile_formats_pass_validation() {
    let Gpu { device, queue } = Gpu::new(wgpu::Backends::NOOP).unwrap();
    for format in ["etc2", "astc4x4", "astc5x5", "astc6x6", "astc8x8", "astc10x10", "astc12x12"] {
        for (size, role) in [([5, 7], "color"), ([12, 20], "normal"), ([61, 3], "data")] {
            let texture =
                cook(&png(gradient(size)), &format!("format = '{format}'; role = '{role}'"));
            let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
            let view = texture.upload(&device, &queue);
            assert!(pollster::block_on(scope.pop()).is_none(), "{format} {size:?}");
            assert_eq!(view.texture().mip_level_count(), texture.level_count());
        }
    }
}
