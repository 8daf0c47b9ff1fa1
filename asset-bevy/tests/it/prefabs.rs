use asset_bevy::PrefabCollider;
use asset_runtime::Sound;
use bevy::prelude::*;
use bevy::render::render_resource::Face;
use serde::Deserialize;

use crate::assets::stories::props::barrel_fbx;
use crate::assets::stories::robots::rover_fbx;
use crate::assets::{self, twins_gltf};
use crate::game::{Game, plugin};

#[derive(Component, Deserialize, Debug, PartialEq)]
pub struct Motor {
    pub side: String,
    pub torque: f32,
}

#[derive(Component, Deserialize)]
struct Horn {
    sound: asset_runtime::Handle<Sound>,
}

#[test]
fn each_instance_gets_its_typed_components() {
    let mut game = Game::with(plugin().component::<Motor>("Motor"));
    for root in [game.spawn(rover_fbx::ROBOT), game.spawn(rover_fbx::ROBOT)] {
        let wheel = game.named(game.named(root, "Body"), "WheelRight");
        assert_eq!(game.get::<Motor>(wheel), &Motor { side: "right".into(), torque: 3.5 });
        let place = game.get::<GlobalTransform>(wheel).translation();
        assert!(place.abs_diff_eq(vec3(0.4, 0.2, 0.0), 1e-5), "{place}");
        assert_eq!((game.all::<Motor>(root).len(), game.all::<Mesh3d>(root).len()), (2, 4));
    }
}

#[test]
fn an_observer_of_a_component_finds_the_prefab_in_place() {
    #[derive(Component)]
    struct Drives(Entity);

    let mut game = Game::with(plugin().component::<Motor>("Motor"));
    game.add_observer(|motor: On<Add, Motor>, parents: Query<&ChildOf>, mut commands: Commands| {
        commands.entity(motor.entity).insert(Drives(parents.root_ancestor(motor.entity)));
    });
    let root = game.spawn(rover_fbx::ROBOT);
    assert_eq!(game.get::<Drives>(game.named(root, "WheelLeft")).0, root);
}

#[test]
fn a_component_holds_handles_and_one_of_the_wrong_shape_is_left_out() {
    let mut game = Game::with(plugin().component::<Motor>("Motor").component::<Horn>("Horn"));
    let root = game.spawn(twins_gltf::PAIR);
    assert_eq!(game.get::<Horn>(game.named(root, "Still")).sound, assets::BEEP_WAV);
    assert!(game.all::<Motor>(root).is_empty());
}

#[test]
fn an_entity_has_its_collider() {
    let mut game = Game::new();
    let root = game.spawn(barrel_fbx::PREFAB);
    assert_eq!(game.all::<PrefabCollider>(root)[0].1.0, barrel_fbx::COLLIDER);
}

#[test]
fn a_prefab_places_models_and_mirrors_meshes() {
    let mut game = Game::new();
    let root = game.spawn(twins_gltf::PAIR);
    let moving = game.named(root, "Moving");
    assert_eq!(game.all::<AnimationPlayer>(root)[0].0, moving);
    let place = game.get::<GlobalTransform>(game.named(moving, "Right")).translation();
    assert_eq!(place, vec3(10.0, 0.0, 5.0));
    assert_eq!(game.material(game.named(root, "Still")).cull_mode, Some(Face::Front));
}

#[test]
fn scenes_share_the_parts_of_a_product_and_free_them() {
    let mut game = Game::new();
    let roots = [game.spawn(barrel_fbx::PREFAB), game.spawn(barrel_fbx::MESH)];
    let [in_prefab, alone] = roots.map(|root| game.all::<Mesh3d>(root)[0].1.id());
    assert_eq!(in_prefab, alone);

    for root in roots {
        game.world_mut().despawn(root);
    }
    game.until(|game| game.world().resource::<Assets<Mesh>>().is_empty().then_some(()));
}
