//! A knight cheers among FBX props. With `--screenshot FILE` it draws one picture, without a window.

mod screenshot;

use asset_bevy::{Cooked, CookedPlugin};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;

asset_macros::include_assets!(mod assets);

fn main() -> AppExit {
    let mut app = App::new();
    match std::env::args_os().skip_while(|argument| argument != "--screenshot").nth(1) {
        Some(file) => app.add_plugins(screenshot::without_window(file.into())),
        None => app.add_plugins(DefaultPlugins),
    };
    app.add_plugins(CookedPlugin::new(assets::changes)).add_systems(Startup, setup).run()
}

fn setup(mut commands: Commands, cooked: Res<Cooked>) {
    use assets::dungeon::fbx;

    for (prop, x, z) in [
        (fbx::FLOOR_TILE_LARGE_FBX, -2.0, 0.0),
        (fbx::FLOOR_TILE_LARGE_FBX, 2.0, 0.0),
        (fbx::WALL_ARCHED_FBX, -2.0, -2.0),
        (fbx::WALL_ARCHED_FBX, 2.0, -2.0),
        (fbx::BARREL_LARGE_FBX, -2.4, -0.4),
        (fbx::CHEST_GOLD_FBX, 2.4, -0.4),
    ] {
        commands.spawn((WorldAssetRoot(cooked.load(prop)), Transform::from_xyz(x, 0.0, z)));
    }
    commands.spawn(WorldAssetRoot(cooked.load(assets::heroes::KNIGHT_GLB))).observe(cheer);

    let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::Y * 1.4, Vec3::Y);
    let sun = DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, from(-3.0, 7.0, 6.0)));
    commands.spawn((Camera3d::default(), Tonemapping::None, from(1.5, 3.2, 7.0)));
}

/// Runs when the knight has spawned, and again whenever he is reloaded.
fn cheer(
    ready: On<WorldInstanceReady>,
    children: Query<&Children>,
    mut players: Query<&mut AnimationPlayer>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
    cooked: Res<Cooked>,
    mut commands: Commands,
) -> Result {
    let (graph, cheer) =
        AnimationGraph::from_clip(cooked.load(assets::heroes::knight_glb::clip::CHEER));
    let root = children.get(ready.entity)?[0];
    players.get_mut(root)?.play(cheer).repeat();
    commands.entity(root).insert(AnimationGraphHandle(graphs.add(graph)));
    Ok(())
}
