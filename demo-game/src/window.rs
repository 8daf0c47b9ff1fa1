//! Shows the race in a window, and reloads it when an asset is saved.

use std::sync::Arc;
use std::time::Instant;

use wgpu::CurrentSurfaceTexture;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::renderer::{Gpu, Renderer};
use crate::world::World;
use crate::{Result, assets};

pub fn run() -> Result {
    let mut app = App(None);
    EventLoop::new().map_err(|_| "there is no display")?.run_app(&mut app)?;
    app.0.transpose().map(drop)
}

/// Empty until the event loop lets us open a window.
struct App(Option<Result<Game>>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.0.get_or_insert_with(|| Game::open(event_loop)).is_err() {
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(Ok(game)) = &mut self.0 else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(_) => game.fit_window(),
            WindowEvent::RedrawRequested => {
                game.reload();
                game.draw();
                game.window.request_redraw();
            }
            _ => {}
        }
    }
}

struct Game {
    world: World,
    start: Instant,
    window: Arc<Window>,
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Dropped when it is out of date, and made again by the next frame.
    renderer: Option<Renderer>,
}

impl Game {
    fn open(event_loop: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes().with_title("Race at dusk");
        let window = Arc::new(
            event_loop.create_window(attributes.with_inner_size(LogicalSize::new(1280, 720)))?,
        );
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(window.clone())?;
        let gpu = Gpu::open(&instance, Some(&surface))?;
        let mut config =
            surface.get_default_config(&gpu.adapter, 1, 1).ok_or("the GPU cannot draw to it")?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        config.view_formats = vec![config.format.add_srgb_suffix()];

        let (world, start) = (World::load()?, Instant::now());
        let mut game = Self { world, start, window, gpu, surface, config, renderer: None };
        game.fit_window();
        Ok(game)
    }

    fn fit_window(&mut self) {
        let size = self.window.inner_size();
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.gpu.device, &self.config);
        self.renderer = None;
    }

    /// A sealed build has no changes, so this needs no `cfg`.
    fn reload(&mut self) {
        if assets::changes().inspect(|asset| println!("Reloaded {asset}")).count() > 0 {
            self.renderer = None;
            match World::load() {
                Ok(world) => self.world = world,
                Err(error) => eprintln!("{error}"),
            }
        }
    }

    fn draw(&mut self) {
        let picture = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(it) | CurrentSurfaceTexture::Suboptimal(it) => it,
            CurrentSurfaceTexture::Outdated => return self.fit_window(),
            _ => return,
        };
        let format = self.config.view_formats[0];
        let view = wgpu::TextureViewDescriptor { format: Some(format), ..Default::default() };
        let target = picture.texture.create_view(&view);
        let aspect_ratio = self.config.width as f32 / self.config.height as f32;
        let frame = self.world.frame(self.start.elapsed().as_secs_f32(), aspect_ratio);
        let renderer =
            self.renderer.get_or_insert_with(|| Renderer::new(&self.gpu, &target, format));
        renderer.draw(&frame, &target);
        self.gpu.queue.present(picture);
    }
}
