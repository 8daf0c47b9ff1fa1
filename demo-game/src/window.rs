//! Plays the race in a window, and reloads it when an asset is saved.

use std::sync::Arc;
use std::time::Instant;

use wgpu::CurrentSurfaceTexture;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

use crate::frame::Frame;
use crate::gpu::Gpu;
use crate::input::{self, Keys, Recording};
use crate::level::Level;
use crate::race::{Race, STEP};
use crate::renderer::Renderer;
use crate::{Result, assets};

/// Returns the keys of the last race.
pub fn play() -> Result<Recording> {
    let mut app = App(None);
    EventLoop::new().map_err(|_| "there is no display")?.run_app(&mut app)?;
    Ok(app.0.ok_or("the window never opened")??.recording)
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
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, .. },
                ..
            } => match key {
                KeyCode::Escape => event_loop.exit(),
                _ => game.key(key, state.is_pressed()),
            },
            WindowEvent::RedrawRequested => {
                game.reload();
                game.catch_up();
                game.draw();
                game.window.request_redraw();
            }
            _ => {}
        }
    }
}

struct Game {
    level: Level,
    race: Race,
    keys: Keys,
    recording: Recording,
    last_frame: Instant,
    /// The seconds that the race is behind the clock.
    late: f32,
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

        let level = Level::load()?;
        let mut game = Self {
            race: Race::new(&level),
            level,
            keys: Keys::new(),
            recording: Recording::default(),
            last_frame: Instant::now(),
            late: 0.0,
            window,
            gpu,
            surface,
            config,
            renderer: None,
        };
        game.fit_window();
        Ok(game)
    }

    fn fit_window(&mut self) {
        let size = self.window.inner_size();
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.gpu.device, &self.config);
        self.renderer = None;
    }

    fn key(&mut self, key: KeyCode, is_pressed: bool) {
        let letter = match key {
            KeyCode::KeyW | KeyCode::ArrowUp => 'W',
            KeyCode::KeyA | KeyCode::ArrowLeft => 'A',
            KeyCode::KeyS | KeyCode::ArrowDown => 'S',
            KeyCode::KeyD | KeyCode::ArrowRight => 'D',
            KeyCode::KeyR if is_pressed => return self.restart(),
            _ => return,
        };
        if is_pressed {
            self.keys.insert(letter);
        } else {
            self.keys.remove(&letter);
        }
    }

    fn restart(&mut self) {
        (self.race, self.recording) = (Race::new(&self.level), Recording::default());
    }

    fn catch_up(&mut self) {
        /// A longer wait, as for a reload, pauses the race.
        const LONGEST_FRAME: f32 = 0.25;
        let before = std::mem::replace(&mut self.last_frame, Instant::now());
        self.late += (self.last_frame - before).as_secs_f32().min(LONGEST_FRAME);
        while self.late >= STEP {
            self.late -= STEP;
            self.recording.push(&self.keys);
            if let Some(event) = self.race.step(&self.level, Some(input::controls(&self.keys))) {
                println!("{event}");
            }
        }
    }

    /// A sealed build has no changes, so this needs no `cfg`.
    fn reload(&mut self) {
        if assets::changes().inspect(|asset| println!("Reloaded {asset}")).count() > 0 {
            self.renderer = None;
            match Level::load() {
                Ok(level) => self.level = level,
                Err(error) => eprintln!("{error}"),
            }
            if self.race.cars.len() != self.level.tuning.cars.len() {
                self.restart();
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
        let size = glam::vec2(self.config.width as f32, self.config.height as f32);
        let frame = Frame::new(&self.level, &self.race, self.late, size);
        let renderer =
            self.renderer.get_or_insert_with(|| Renderer::new(&self.gpu, &target, format));
        renderer.draw(&frame, &target);
        self.gpu.queue.present(picture);
    }
}
