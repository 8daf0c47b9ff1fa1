//! Draws into an image rather than a window, and saves that.

use std::path::PathBuf;
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;

/// The picture is taken this many frames after all has loaded, and each frame is this long.
const FRAMES: u32 = 8;
const FRAME: Duration = Duration::from_millis(100);

pub fn without_window(file: PathBuf) -> impl Plugin {
    move |app: &mut App| {
        let exit_condition = ExitCondition::DontExit;
        let plugins = DefaultPlugins
            .set(WindowPlugin { primary_window: None, exit_condition, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<WinitPlugin>();
        app.add_plugins((plugins, ScheduleRunnerPlugin::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .insert_resource(Output(file.clone()))
            .add_systems(Update, capture.run_if(all_loaded));
    }
}

#[derive(Resource)]
struct Output(PathBuf);

fn all_loaded(server: Res<AssetServer>, scenes: Query<&WorldAssetRoot>) -> bool {
    scenes.iter().all(|scene| !server.load_state(&scene.0).is_loading())
}

fn capture(
    mut frame: Local<u32>,
    mut target: Single<&mut RenderTarget, With<Camera3d>>,
    mut images: ResMut<Assets<Image>>,
    output: Res<Output>,
    mut commands: Commands,
) {
    *frame += 1;
    if *frame == 1 {
        let image = Image::new_target_texture(1280, 720, TextureFormat::Rgba8UnormSrgb, None);
        **target = images.add(image).into();
    } else if *frame == FRAMES {
        commands.spawn(Screenshot(target.clone())).observe(save_to_disk(output.0.clone())).observe(
            |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
                exit.write(AppExit::Success);
            },
        );
    }
}
