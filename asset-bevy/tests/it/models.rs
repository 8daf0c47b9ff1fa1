//! Most of these ask Bevy's own glTF loader for the right answer.

use asset_bevy::NodeProps;
use asset_runtime::{Animation, Model};
use bevy::camera::ScalingMode;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::render::render_resource::{Face, TextureFormat};
use bevy_gltf::{Gltf, GltfLoaderSettings, GltfPlugin};

use crate::assets::{self, formats, twins_gltf};
use crate::game::{Game, plugin};

const TWINS: &str = "asset-bevy/tests/assets/twins.gltf";

/// A game that can load glTF files in Bevy's way too, and one such file.
fn beside_bevy(path: &'static str) -> (Game, Handle<Gltf>) {
    let mut game = Game::with((plugin(), GltfPlugin::default()));
    game.register_type::<bevy::camera::primitives::Aabb>()
        .register_type::<bevy_gltf::GltfExtras>()
        .register_type::<bevy_gltf::GltfMaterialName>()
        .register_type::<bevy_gltf::GltfMeshExtras>()
        .register_type::<bevy_gltf::GltfMeshName>()
        .register_type::<bevy_gltf::GltfSceneName>();
    let no_cameras = |settings: &mut GltfLoaderSettings| settings.load_cameras = false;
    let gltf = game.server().load_builder().with_settings(no_cameras).load(path);
    game.wait_for(&gltf).unwrap();
    (game, gltf)
}

fn spawn_gltf(game: &mut Game, gltf: &Handle<Gltf>) -> Entity {
    game.spawn_scene(game.asset(gltf).scenes[0].clone())
}

/// Holds all below `root` at one time of a clip.
fn pose(game: &mut Game, root: Entity, clip: Handle<AnimationClip>, time: f32) {
    let (graph, node) = AnimationGraph::from_clip(clip);
    let graph = game.world_mut().resource_mut::<Assets<AnimationGraph>>().add(graph);
    let players: Vec<_> = game.all::<AnimationPlayer>(root).iter().map(|it| it.0).collect();
    for entity in players {
        let mut player = AnimationPlayer::default();
        player.play(node).seek_to(time).pause();
        game.world_mut().entity_mut(entity).insert((player, AnimationGraphHandle(graph.clone())));
    }
    // Bevy prepares a graph in the frame after its event.
    for _ in 0..3 {
        game.update();
    }
}

/// Where Bevy's vertex shader would put each corner of each triangle.
fn corners(game: &Game, root: Entity) -> Vec<Vec3> {
    let mut corners = Vec::new();
    for (entity, mesh) in game.all::<Mesh3d>(root) {
        let mesh = game.asset(&mesh.0);
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let all = || (0..positions.len()).collect();
        let indices: Vec<_> = mesh.indices().map_or_else(all, |it| it.iter().collect());
        for vertex in indices {
            let mut position = Vec3::from(positions[vertex]);
            if let Some(&MeshMorphWeights::Reference(node)) = game.world().get(entity) {
                let targets = mesh.get_morph_targets().unwrap().chunks(positions.len());
                for (weight, target) in game.get::<MorphWeights>(node).weights().iter().zip(targets)
                {
                    position += weight * target[vertex].position;
                }
            }
            corners.push(placement(game, entity, mesh, vertex).transform_point3(position));
        }
    }
    corners
}

fn placement(game: &Game, entity: Entity, mesh: &Mesh, vertex: usize) -> Mat4 {
    let global = |entity| game.get::<GlobalTransform>(entity).to_matrix();
    let Some(skin) = game.world().get::<SkinnedMesh>(entity) else { return global(entity) };
    let (
        Some(VertexAttributeValues::Uint16x4(joints)),
        Some(VertexAttributeValues::Float32x4(weights)),
    ) = (mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX), mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT))
    else {
        panic!("a skinned mesh has joints and weights");
    };
    let binds = game.asset(&skin.inverse_bindposes);
    let influences = joints[vertex].map(usize::from).into_iter().zip(weights[vertex]);
    influences.map(|(joint, weight)| global(skin.joints[joint]) * binds[joint] * weight).sum()
}

#[track_caller]
fn assert_same_shape(ours: &[Vec3], theirs: &[Vec3], what: &str) {
    assert_eq!(ours.len(), theirs.len(), "{what}");
    for (these, those) in [(ours, theirs), (theirs, ours)] {
        for point in these {
            assert!(those.iter().any(|it| it.distance(*point) < 1e-3), "{what}: {point} is astray");
        }
    }
}

#[track_caller]
fn assert_moves_alike(
    path: &'static str,
    name: &str,
    model: asset_runtime::Handle<Model>,
    clip: asset_runtime::Handle<Animation>,
) {
    let (mut game, gltf) = beside_bevy(path);
    let (ours, theirs) = (game.spawn(model), spawn_gltf(&mut game, &gltf));
    let clips =
        [(ours, game.load(clip)), (theirs, game.asset(&gltf).named_animations[name].clone())];
    let rest = corners(&game, ours);
    assert_same_shape(&rest, &corners(&game, theirs), "at rest");

    for time in [0.0, 0.25, 0.75] {
        let [ours, theirs] = clips.clone().map(|(root, clip)| {
            pose(&mut game, root, clip, time);
            corners(&game, root)
        });
        assert_same_shape(&ours, &theirs, &format!("{clip} at {time}"));
    }
    assert_ne!(corners(&game, ours), rest, "{clip} moved nothing");
}

#[test]
fn skins_and_morphs_move_as_in_bevy() {
    let arm = "tests/fixtures/formats/arm.glb";
    assert_moves_alike(arm, "Wave", formats::ARM_GLB, formats::arm_glb::clip::WAVE);
    assert_moves_alike(arm, "Lift", formats::ARM_GLB, formats::arm_glb::clip::LIFT);
}

#[test]
fn each_kind_of_keys_moves_the_right_one_of_two_namesakes() {
    use twins_gltf::clip::{CUBIC, HELD, LINEAR, STEP};
    for (name, clip) in [("Step", STEP), ("Linear", LINEAR), ("Cubic", CUBIC), ("Held", HELD)] {
        assert_moves_alike(TWINS, name, assets::TWINS_GLTF, clip);
    }
}

#[test]
fn cubic_morph_weights_follow_hermite_curves() {
    use twins_gltf::clip::{CUBIC_HELD, EASED};
    let mut game = Game::new();
    let root = game.spawn(assets::TWINS_GLTF);
    let twin = game.named(game.named(root, "Right"), "Twin");
    // With flat tangents, the curve is 3t² - 2t³.
    for (clip, time, weights) in
        [(EASED, 0.0, [0.0, 1.0]), (EASED, 0.25, [0.15625, 0.84375]), (CUBIC_HELD, 0.0, [0.5, 1.0])]
    {
        let clip = game.load(clip);
        pose(&mut game, root, clip, time);
        assert_eq!(game.get::<MorphWeights>(twin).weights(), weights);
    }
}

#[test]
fn an_fbx_file_has_the_shape_of_its_gltf_twin() {
    for (fbx, glb) in [
        (formats::STUDIO_FBX, "tests/fixtures/formats/studio.glb"),
        (formats::ARM_FBX, "tests/fixtures/formats/arm.glb"),
    ] {
        let (mut game, gltf) = beside_bevy(glb);
        let (ours, theirs) = (game.spawn(fbx), spawn_gltf(&mut game, &gltf));
        assert_same_shape(&corners(&game, ours), &corners(&game, theirs), glb);
    }
}

#[test]
fn materials_are_those_of_bevy() {
    let panel = "tests/fixtures/formats/panel.glb";
    for (path, model, node, index) in [
        (TWINS, assets::TWINS_GLTF, "Lacquered", 0),
        (TWINS, assets::TWINS_GLTF, "Glass", 1),
        (panel, formats::PANEL_GLB, "Panel", 0),
    ] {
        let (mut game, gltf) = beside_bevy(path);
        let root = game.spawn(model);
        let ours = game.material(game.named(root, node));
        let theirs = game.asset(&game.asset(&gltf).materials[index]);
        macro_rules! assert_same {
            ($($field:ident)*) => {
                $(assert_eq!(ours.$field, theirs.$field, "{node}: {}", stringify!($field));)*
            };
        }
        assert_same!(base_color metallic perceptual_roughness reflectance alpha_mode);
        assert_same!(double_sided cull_mode unlit ior clearcoat clearcoat_perceptual_roughness);
        assert_same!(anisotropy_strength anisotropy_rotation specular_transmission thickness);
        assert_same!(attenuation_distance attenuation_color base_color_channel);
        assert_eq!(ours.emissive.to_vec3(), theirs.emissive.to_vec3(), "{node}");
        assert!(ours.uv_transform.abs_diff_eq(theirs.uv_transform, 1e-5), "{node}");
    }
}

#[test]
fn a_scene_is_loaded_only_with_its_images() {
    let mut game = Game::new();
    let _scene: Handle<WorldAsset> = game.load(formats::PANEL_FBX);
    let (_, material) = game.world().resource::<Assets<StandardMaterial>>().iter().next().unwrap();
    let format =
        |slot: &Option<_>| game.asset::<Image>(slot.as_ref().unwrap()).texture_descriptor.format;
    assert_eq!(format(&material.base_color_texture), TextureFormat::Bc7RgbaUnormSrgb);
    assert_eq!(format(&material.metallic_roughness_texture), TextureFormat::Bc7RgbaUnorm);
    assert_eq!(format(&material.normal_map_texture), TextureFormat::Bc5RgUnorm);
}

#[test]
fn lights_shine_as_in_bevy() {
    let (mut game, gltf) = beside_bevy("tests/fixtures/formats/studio.glb");
    let roots = [game.spawn(formats::STUDIO_GLB), spawn_gltf(&mut game, &gltf)];
    let [ours, theirs] = roots.map(|root| {
        let (_, sun) = game.all::<DirectionalLight>(root)[0];
        let (_, point) = game.all::<PointLight>(root)[0];
        let (entity, spot) = game.all::<SpotLight>(root)[0];
        let aim = game.get::<GlobalTransform>(entity).forward();
        let angles = [spot.inner_angle, spot.outer_angle];
        [[sun.illuminance, point.intensity], [spot.intensity, aim.x], [aim.y, aim.z], angles]
    });
    for (ours, theirs) in ours.concat().into_iter().zip(theirs.concat()) {
        assert!((ours - theirs).abs() <= 1e-4 * theirs.abs(), "{ours} is not {theirs}");
    }
    // A light's colour is linear in glTF, although Bevy's loader takes it for sRGB.
    assert_eq!(game.all::<PointLight>(roots[0])[0].1.color, Color::linear_rgb(1.0, 0.5, 0.25));
}

#[test]
fn nodes_keep_their_properties_lenses_and_mirrors() {
    let mut game = Game::new();
    let root = game.spawn(formats::STUDIO_FBX);
    let props = game.get::<NodeProps>(game.named(root, "Cube"));
    assert!(props.0.contains(r#""team":"réd""#), "{props:?}");

    let lens = |name| game.all::<Projection>(game.named(root, name))[0].1;
    let Projection::Perspective(near) = lens("Lens") else { panic!("it has perspective") };
    assert!(vec2(near.near, near.far).abs_diff_eq(vec2(0.25, 80.0), 1e-4), "{near:?}");
    let Projection::Orthographic(plan) = lens("Plan") else { panic!("it has no perspective") };
    let ScalingMode::AutoMin { min_width, .. } = plan.scaling_mode else { panic!("{plan:?}") };
    assert!((min_width - 6.0).abs() < 1e-4, "{min_width}");
    assert!(game.all::<Camera>(root).is_empty());

    let culls = |name| game.material(game.named(root, name)).cull_mode;
    assert_eq!([culls("Cube"), culls("Mirrored")], [Some(Face::Back), Some(Face::Front)]);
}

#[test]
fn a_mesh_loads_whole_with_the_attributes_that_all_of_it_has() {
    let mut game = Game::new();
    let handle: Handle<Mesh> = game.load(twins_gltf::BOTH);
    let root = game.spawn(twins_gltf::BOTH);
    let mesh = game.asset(&handle);
    assert!(!mesh.contains_attribute(Mesh::ATTRIBUTE_COLOR));

    let whole: Vec<_> = mesh.triangles().unwrap().flat_map(|it| it.vertices).collect();
    let corners_in_file = [(0, 0), (1, 0), (0, 2), (0, 5), (1, 5), (0, 7)];
    let expected = corners_in_file.map(|(x, y)| ivec3(x, y, 0).as_vec3());
    assert_same_shape(&whole, &expected, "as a mesh");
    assert_same_shape(&corners(&game, root), &expected, "as a scene");
}
