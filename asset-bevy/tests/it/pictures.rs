//! What Bevy's renderer draws. This needs a GPU, or a driver such as lavapipe.

use std::sync::mpsc;

use bevy::audio::AudioPlugin;
use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::winit::WinitPlugin;

use crate::game::{Game, plugin};

/// A game whose camera sees X and Y from -1 to 1, in 8 by 8 pixels.
pub fn studio() -> Game {
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<AudioPlugin>()
        .disable::<bevy::log::LogPlugin>()
        .disable::<WinitPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, plugin()));
    let mut game = Game::start(app);

    let film = Image::new_target_texture(8, 8, TextureFormat::Rgba8UnormSrgb, None);
    let film = game.world_mut().resource_mut::<Assets<Image>>().add(film);
    let scaling_mode = ScalingMode::Fixed { width: 2.0, height: 2.0 };
    game.world_mut().spawn((
        (Camera3d::default(), Tonemapping::None, DebandDither::Disabled, Msaa::Off),
        Projection::from(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_3d()
        }),
        Transform::from_xyz(0.0, 0.0, 5.0),
        RenderTarget::from(film),
    ));
    game
}

/// Runs frames until these pixels have about these colours.
#[track_caller]
pub fn wait_to_see(game: &mut Game, pixels: &[(UVec2, [u8; 3])]) {
    game.until(|game| {
        let picture = photograph(game);
        let shows = |(place, color): &(UVec2, [u8; 3])| {
            let seen = picture.pixel_bytes(place.extend(0)).unwrap();
            seen.iter().zip(color).all(|(seen, &wanted)| seen.abs_diff(wanted) <= 4)
        };
        pixels.iter().all(shows).then_some(())
    });
}

fn photograph(game: &mut Game) -> Image {
    let world = game.world_mut();
    let target = world.query::<&RenderTarget>().single(world).unwrap().clone();
    let (sender, pictures) = mpsc::channel();
    world.spawn(Screenshot(target)).observe(move |shot: On<ScreenshotCaptured>| {
        sender.send(shot.image.clone()).unwrap();
    });
    game.until(|_| pictures.try_recv().ok())
}

#[test]
fn a_compressed_texture_is_drawn_upright_on_a_plain_and_a_mirrored_node() {
    let mut game = studio();
    game.spawn(crate::assets::FLAGS_GLTF);
    let (top, bottom) = ([200, 100, 50], [20, 60, 180]);
    let pixels = [(1, 1, top), (6, 1, top), (1, 6, bottom), (6, 6, bottom)];
    wait_to_see(&mut game, &pixels.map(|(x, y, color)| (uvec2(x, y), color)));
}
