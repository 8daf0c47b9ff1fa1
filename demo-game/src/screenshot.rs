//! Draws a moment just after the start to a PNG file, with no window.

use std::path::Path;

use crate::Result;
use crate::frame::Frame;
use crate::gpu::Gpu;
use crate::level::Level;
use crate::race::Race;
use crate::renderer::Renderer;

/// A copy from the GPU needs rows that are a multiple of 256 bytes, as these are.
const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;

pub fn save(level: &Level, file: &Path) -> Result {
    let gpu = Gpu::open(&wgpu::Instance::default(), None)?;
    let size = wgpu::Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 };
    let format = wgpu::TextureFormat::Rgba8UnormSrgb;
    let target = gpu.target(size, format, 1, wgpu::TextureUsages::COPY_SRC);
    let mut race = Race::new(level);
    while race.seconds() < 1.0 {
        race.step(level, None);
    }
    let frame = Frame::new(level, &race, 0.0, glam::vec2(WIDTH as f32, HEIGHT as f32));
    Renderer::new(&gpu, &target, format).draw(&frame, &target);

    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&read_back(&gpu, target.texture())?)?;
    crate::write(file, &png)
}

fn read_back(gpu: &Gpu, texture: &wgpu::Texture) -> Result<wgpu::BufferView> {
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * WIDTH * HEIGHT),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * WIDTH), ..Default::default() };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    gpu.queue.submit([encoder.finish()]);

    // If the mapping fails, so does asking for its range.
    buffer.map_async(wgpu::MapMode::Read, .., drop);
    gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?)
}
