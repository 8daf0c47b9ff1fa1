//! Scenes, nodes, materials and clips, where glTF has more than one way to say a thing.

use asset_runtime::{Interpolation, Keys, Model};
use asset_tests::assert_says;
use serde_json::json;

use super::{area, quad};
use crate::models::source::{assert_near, first};

fn names(model: &Model) -> Vec<&str> {
    model.nodes().map(|node| node.name()).collect()
}

#[test]
fn only_the_default_scene_is_read_and_a_file_without_scenes_shows_all() {
    let mut gltf = quad();
    gltf.json["nodes"] = json!([{ "name": "Day", "mesh": 0 }, { "name": "Night", "mesh": 0 }]);
    gltf.json["scenes"] = json!([{ "nodes": [0] }, { "nodes": [1] }]);
    gltf.json["scene"] = 1.into();
    let cooked = gltf.project("").cook();
    assert_eq!(names(&cooked.get("a.gltf")), ["Night"]);
    assert_says(&cooked.warnings(), &["a.gltf", "only scenes[1] is read"]);

    gltf.json["scenes"] = json!([]);
    assert_eq!(names(&gltf.cook("")), ["Day", "Night"]);
    gltf.json["nodes"] = json!([]);
    assert_eq!(area(&gltf.cook("")), 1.0);
}

#[test]
fn extras_become_props() {
    let mut gltf = quad();
    gltf.json["extras"] = json!({ "author": "file", "level": 3 });
    gltf.json["scenes"][0]["extras"] = json!({ "author": "scene" });
    gltf.json["nodes"][0]["extras"] = json!([1, 2]);
    gltf.json["meshes"][0]["extras"] = json!({ "targetNames": ["Smile"], "solid": true });
    gltf.first_primitive()["targets"] = json!([{ "POSITION": gltf.floats(&[[0.0, 0.0, 1.0]; 4]) }]);

    let model = gltf.cook("");
    let node = model.node("Shape").unwrap();
    let mesh = node.mesh().unwrap();
    assert_eq!(model.props().json(), r#"{"author":"scene","level":3}"#);
    assert_eq!(node.props().json(), r#"{"extras":[1,2]}"#);
    assert_eq!(mesh.props().json(), r#"{"solid":true}"#);
    assert_eq!(mesh.morph_targets().next().unwrap().name, "Smile");
}

#[test]
fn a_matrix_places_a_node_even_if_it_mirrors() {
    let matrix =
        [[0.0, 2.0, 0.0, 0.0], [3.0, 0.0, 0.0, 0.0], [0.0, 0.0, 4.0, 0.0], [5.0, 6.0, 7.0, 1.0]];
    let mut gltf = quad();
    gltf.json["nodes"][0]["matrix"] = json!(matrix.as_flattened());
    let world = gltf.cook("").node("Shape").unwrap().world();
    world.into_iter().zip(matrix).for_each(|(actual, expected)| assert_near(actual, expected));
}

#[test]
fn gpu_instances_become_nodes_that_share_a_mesh() {
    let mut gltf = quad();
    let attributes = json!({ "TRANSLATION": gltf.floats(&[[1.0, 0.0, 0.0], [5.0, 0.0, 0.0]]) });
    gltf.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });
    gltf.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    let model = gltf.cook("");
    let places: Vec<_> =
        model.primitives().map(|(node, _)| (node.name(), node.world()[3][0])).collect();
    assert_eq!(places, [("Shape.0", 2.0), ("Shape.1", 10.0)]);
    assert_eq!(model.meshes().len(), 1);
}

#[test]
fn each_parent_gets_its_own_animated_copy_of_a_shared_node() {
    let mut gltf = quad();
    gltf.json["nodes"] = json!([
        { "name": "Left", "children": [2] },
        { "name": "Right", "children": [2], "translation": [5, 0, 0] },
        { "name": "Arm", "children": [3] },
        { "name": "Hand", "mesh": 0 },
    ]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    gltf.json["animations"] = json!([{
        "samplers": [{ "input": gltf.floats(&[[0.0]]), "output": gltf.floats(&[[1.0, 0.0, 0.0]]) }],
        "channels": [{ "sampler": 0, "target": { "node": 3, "path": "translation" } }],
    }]);
    let model = gltf.cook("");
    assert_eq!(names(&model), ["Left", "Arm", "Hand", "Right", "Arm", "Hand"]);
    let mut pose = model.pose();
    model.clips().next().unwrap().sample(0.0, &mut pose);
    let places = Vec::from_iter(pose.world_matrices().iter().map(|world| world[3][0]));
    assert_eq!(places, [0.0, 0.0, 1.0, 5.0, 5.0, 6.0]);
}

#[test]
fn nodes_that_form_no_tree_are_refused() {
    let chain =
        Vec::from_iter((1..=5000).map(|next| json!({ "children": [next] })).chain([json!({})]));
    for (nodes, cause) in [
        (json!([{ "children": [1] }, { "children": [0] }]), "form a cycle"),
        (
            json!([{ "children": [1] }, { "children": [1] }]),
            "several parents: this file expands past",
        ),
        (json!([{ "children": [7] }]), "nodes[0]: there is no nodes[7]"),
        (json!(chain), "more than 4096 deep"),
    ] {
        let mut gltf = quad();
        gltf.json["nodes"] = nodes;
        assert_says(&gltf.project("").error(), &["a.gltf", cause]);
    }
}

#[test]
fn older_materials_get_core_values() {
    let glossy = json!({ "diffuseFactor": [1, 0.5, 0, 1], "diffuseTexture": { "index": 0 }, "glossinessFactor": 0.75 });
    let material = json!({ "emissiveFactor": [4, 2, 0], "extensions": { "KHR_materials_pbrSpecularGlossiness": glossy } });
    let model = quad().with_material(material).cook("");
    let material = first(&model).material().unwrap();
    assert_eq!(material.base_color(), [1.0, 0.5, 0.0, 1.0]);
    assert_eq!((material.metallic(), material.roughness()), (0.0, 0.25));
    assert_eq!(material.emissive(), [4.0, 2.0, 0.0]);
    assert_eq!(
        material.base_color_texture().unwrap().texture,
        material.texture("diffuseTexture").unwrap().texture
    );
}

#[test]
fn an_extensions_values_are_brought_into_range() {
    let extensions = json!({
        "KHR_materials_ior": { "ior": 0.5 },
        "KHR_materials_specular": { "specularFactor": 2, "specularColorFactor": [2, -1, 0.5] },
        "KHR_materials_volume": { "attenuationDistance": 0 },
        "KHR_materials_future": { "glintFactor": 7 },
    });
    let model = quad().with_material(json!({ "extensions": extensions })).cook("");
    let material = first(&model).material().unwrap();
    let extension = |name| material.extension(&format!("KHR_materials_{name}")).unwrap();
    assert_eq!(extension("ior").number("ior"), Some(1.0));
    assert_eq!(extension("specular").number("specularFactor"), Some(1.0));
    assert_eq!(extension("specular").numbers("specularColorFactor"), Some([2.0, 0.0, 0.5]));
    assert_eq!(extension("volume").number("attenuationDistance"), None);
    assert_eq!(extension("future").number("glintFactor"), Some(7.0));
}

#[test]
fn a_texture_transform_may_choose_another_uv_set() {
    let transform = json!({ "KHR_texture_transform": { "texCoord": 1, "offset": [0.5, 0] } });
    let mut gltf =
        quad().with_material(json!({ "emissiveTexture": { "index": 0, "extensions": transform } }));
    gltf.attribute("TEXCOORD_1", &[[0.25, 0.75]; 4]);
    let model = gltf.cook("");
    let slot = first(&model).material().unwrap().emissive_texture().unwrap();
    assert_eq!(first(&model).uvs(slot.uv_set).unwrap()[0], [0.25, 0.75]);
    assert_eq!(slot.transform.offset, [0.5, 0.0]);
}

#[test]
fn a_clip_starts_no_earlier_than_zero_and_keeps_its_jumps() {
    let animated = |times: [f32; 3]| {
        let mut gltf = quad();
        let (input, output) =
            (gltf.floats(&times.map(|it| [it])), gltf.floats(&[[1.0; 3], [2.0; 3], [9.0; 3]]));
        let pointer = json!({ "sampler": 0, "target": { "path": "pointer" } });
        gltf.json["animations"] = json!([{
            "name": "Grow",
            "samplers": [{ "input": input, "output": output }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "scale" } }, pointer],
        }]);
        gltf.project("")
    };
    let cooked = animated([-1.0, 1.0, 1.0]).cook();
    let model: Model = cooked.get("a.gltf");
    let [channel] = Vec::from_iter(model.clip("Grow").unwrap().channels())[..] else { panic!() };
    assert_eq!(channel.times(), [0.0, 2.0, 2f32.next_up()]);
    assert_eq!(channel.keys(), Keys::Scale(&[[1.0; 3], [2.0; 3], [9.0; 3]]));
    assert_eq!(channel.interpolation(), Interpolation::Linear);
    assert_says(&cooked.warnings(), &["`Grow` loses the channels that an extension defines"]);

    assert_says(&animated([0.0, 2.0, 1.0]).error(), &["animations[0]", "out of order"]);
}
