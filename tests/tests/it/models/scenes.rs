//! Nodes, bounds, skins, lights and cameras.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use asset_runtime::{LightKind, Model, Node, Projection};
use asset_tests::{Project, glb_errors, validate_glbs};
use glam::{Mat4, Quat, Vec3};
use serde_json::json;

use super::source::{Gltf, Shape, assert_near, first};

fn names<'a>(nodes: impl Iterator<Item = Node<'a>>) -> Vec<&'a str> {
    nodes.map(Node::name).collect()
}

/// A quad whose lower edge follows the joint `Hip`, and whose upper edge follows `Head`.
pub fn skinned() -> Gltf {
    let mut gltf = Gltf::of(&Shape::quad());
    gltf.first_primitive()["attributes"]["JOINTS_0"] =
        gltf.joints(&[0, 0, 1, 1].map(|it| [it, 0, 0, 0])).into();
    gltf.attribute("WEIGHTS_0", &[[1.0, 0.0, 0.0, 0.0]; 4]);
    let binds = [Mat4::IDENTITY, Mat4::from_translation(-Vec3::Y)].map(|it| it.to_cols_array());
    gltf.json["skins"] =
        json!([{ "name": "Rig", "joints": [2, 1], "inverseBindMatrices": gltf.floats(&binds) }]);
    gltf.json["nodes"] = json!([
        { "name": "Body", "mesh": 0, "skin": 0, "translation": [50, 0, 0] },
        { "name": "Head", "translation": [0, 3, 0] },
        { "name": "Hip", "children": [1] },
    ]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 2]);
    gltf
}

fn with_script(gltf: &Gltf, body: &str) -> Project {
    let project = gltf.project(r#"script = "edit.rhai""#);
    project.write("edit.rhai", format!("fn update_manifest(scene, manifest) {{ {body} }}"));
    project
}

#[test]
fn nodes_keep_their_hierarchy_places_and_props() {
    let mut gltf = Gltf::of(&Shape::quad());
    let turn = Quat::from_rotation_z(FRAC_PI_2).to_array();
    gltf.json["nodes"] = json!([
        { "name": "Door", "mesh": 0, "translation": [1, 0, 0], "extras": { "key": 7, "note": "\"é\"" } },
        { "name": "House", "children": [0, 2], "rotation": turn, "scale": [2, 2, 2] },
        { "name": "Door", "mesh": 0 },
        { "name": "Tree" },
    ]);
    gltf.json["scenes"] =
        json!([{ "name": "Street", "nodes": [1, 3], "extras": { "rain": true } }]);
    let model = gltf.cook("");

    assert_eq!((model.name(), model.props().get("rain")), ("Street", Some(true)));
    assert_eq!(names(model.nodes()), ["House", "Door", "Door", "Tree"]);
    assert_eq!(names(model.roots()), ["House", "Tree"]);
    assert_eq!((model.meshes().len(), model.primitives().count()), (1, 2));
    assert!(model.node("Shed").is_none() && model.node("Tree").unwrap().props().is_empty());

    let door = model.node("Door").unwrap();
    assert_eq!(names(door.parent().unwrap().children()), ["Door", "Door"]);
    assert_eq!(door.props().get("key"), Some(7));
    assert_eq!(door.props().get::<String>("note").unwrap(), "\"é\"");
    assert_eq!(door.local().translation, [1.0, 0.0, 0.0]);
    assert_near(door.world()[3], [0.0, 2.0, 0.0, 1.0]);
    assert_near(model.pose().world_matrices()[door.index()][3], door.world()[3]);
    assert_near(model.bounds().min, [-2.0, 0.0, 0.0]);
    assert_near(model.bounds().max, [0.0, 4.0, 0.0]);
}

#[test]
fn the_bounds_of_a_turned_mesh_are_tight() {
    let mut gltf = Gltf::of(&Shape { indices: vec![0, 1, 2], ..Shape::quad() });
    gltf.json["nodes"][0]["rotation"] = json!(Quat::from_rotation_z(FRAC_PI_2 / 2.0).to_array());
    assert_near(gltf.cook("").bounds().max, [FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0]);
}

#[test]
fn the_joints_alone_place_a_skinned_mesh() {
    let model = skinned().cook("");
    let skin = model.node("Body").unwrap().skin().unwrap();
    assert_eq!((skin.name(), names(skin.joints())), ("Rig", vec!["Hip", "Head"]));
    assert_eq!((model.bounds().min, model.bounds().max), ([0.0; 3], [1.0, 3.0, 0.0]));

    let matrices: Vec<_> = skin.joint_matrices(model.pose().world_matrices()).collect();
    let primitive = first(&model);
    for (vertex, &[x, y, _]) in primitive.positions().iter().enumerate() {
        assert_eq!(primitive.weights().unwrap()[vertex], [1.0, 0.0, 0.0, 0.0]);
        let matrix = Mat4::from_cols_array_2d(
            &matrices[usize::from(primitive.joints().unwrap()[vertex][0])],
        );
        assert_eq!(matrix.transform_point3(Vec3::new(x, y, 0.0)), Vec3::new(x, 3.0 * y, 0.0));
    }
}

#[test]
fn a_skeleton_with_two_roots_is_still_a_valid_glb() {
    let mut gltf = skinned();
    gltf.json["nodes"][2] = json!({ "name": "Hip" });
    gltf.json["scenes"][0]["nodes"] = json!([0, 2, 1]);
    let project = gltf.project("");
    assert_eq!(names(project.cook().get::<Model>("a.gltf").roots()), ["Body", "Hip", "Head"]);
    validate_glbs(&project.export());
}

#[test]
fn what_only_removed_nodes_used_is_left_out() {
    let gltf = skinned().with_material(json!({ "emissiveTexture": { "index": 0 } }));
    let project = with_script(&gltf, r#"scene.find("Body")[0].remove();"#);
    let cooked = project.cook();
    let model: Model = cooked.get("a.gltf");
    assert_eq!(names(model.nodes()), ["Hip", "Head"]);
    assert_eq!([model.meshes().len(), model.materials().len(), model.skins().len()], [0; 3]);
    assert!(!cooked.paths().iter().any(|path| path.starts_with("map.png?")));
    validate_glbs(&project.export());
}

#[test]
fn lights_and_cameras_keep_their_values() {
    let mut gltf = Gltf::of(&Shape::quad());
    let light = |index| json!({ "KHR_lights_punctual": { "light": index } });
    let spot = json!({ "innerConeAngle": 0.25, "outerConeAngle": std::f64::consts::FRAC_PI_2 });
    gltf.json["extensionsUsed"] = json!(["KHR_lights_punctual"]);
    gltf.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [
        { "type": "directional" },
        { "name": "Torch", "type": "spot", "spot": spot, "color": [1, 0.5, 0], "intensity": 40, "range": 9 },
    ] } });
    gltf.json["cameras"] = json!([
        { "type": "orthographic", "orthographic": { "xmag": 4, "ymag": 3, "znear": 0, "zfar": 10 } },
        { "type": "perspective", "perspective": { "yfov": 0.75, "znear": 0.125 } },
    ]);
    gltf.json["nodes"] = json!([
        { "name": "Hand", "camera": 1, "extensions": light(1) },
        { "name": "Sky", "camera": 0, "extensions": light(0) },
    ]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    let project = gltf.project("");
    let model: Model = project.cook().get("a.gltf");

    let [hand, sky] = ["Hand", "Sky"].map(|name| model.node(name).unwrap());
    let (torch, sun) = (hand.light().unwrap(), sky.light().unwrap());
    assert_eq!(torch.kind(), LightKind::Spot { inner_angle: 0.25, outer_angle: FRAC_PI_2 });
    assert_eq!((torch.name(), torch.color()), ("Torch", [1.0, 0.5, 0.0]));
    assert_eq!((torch.intensity(), torch.range()), (40.0, Some(9.0)));
    assert_eq!((sun.kind(), sun.range()), (LightKind::Directional, None));
    let lens = Projection::Perspective { y_fov: 0.75, aspect_ratio: None, near: 0.125, far: None };
    assert_eq!(hand.camera().unwrap().projection(), lens);
    let map = Projection::Orthographic { half_width: 4.0, half_height: 3.0, near: 0.0, far: 10.0 };
    assert_eq!(sky.camera().unwrap().projection(), map);
    validate_glbs(&project.export());
}

#[test]
fn the_validator_notices_a_broken_product() {
    let model = Gltf::of(&Shape::quad()).cook("");
    let normals = first(&model).normals().unwrap().as_ptr().addr() - model.bytes().as_ptr().addr();
    let mut glb = model.bytes().to_vec();
    glb[normals..][..4].copy_from_slice(&5_f32.to_le_bytes());
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("broken.glb"), glb).unwrap();
    let Some(errors) = glb_errors(folder.path()) else { return };
    assert!(errors[0].starts_with("broken.glb: ACCESSOR_VECTOR3_NON_UNIT"), "{errors:?}");
}
