//! Valid files that few exporters write. The Khronos validator judges the products.

use asset_runtime::Model;
use asset_tests::validate_glbs;
use serde_json::json;

use super::quad;
use crate::models::source::first;

#[test]
fn the_last_of_a_repeated_key_counts() {
    let project = quad().project("");
    let text = std::fs::read_to_string(project.root().join("a.gltf")).unwrap();
    project.write("a.gltf", text.replace(r#""name":"Shape""#, r#""name":"Old","name":"New""#));
    assert!(project.cook().get::<Model>("a.gltf").node("New").is_some());
}

#[test]
fn only_the_first_set_of_colours_is_clamped() {
    let mut gltf = quad();
    for name in ["COLOR_0", "COLOR_1"] {
        gltf.attribute(name, &[[-2.0, 0.5, 7.0]; 4]);
    }
    let model = gltf.cook("");
    assert_eq!(first(&model).colors(0).unwrap()[0], [0.0, 0.5, 1.0, 1.0]);
    assert_eq!(first(&model).colors(1).unwrap()[0], [-2.0, 0.5, 7.0, 1.0]);
    validate_glbs(&gltf.project("").export());
}

#[test]
fn a_custom_attribute_may_be_a_matrix() {
    for shape in ["MAT2", "MAT3", "MAT4"] {
        let mut gltf = quad();
        let zeros = json!({ "componentType": 5126, "count": 4, "type": shape });
        gltf.first_primitive()["attributes"]["_FRAME"] = gltf.push("accessors", zeros).into();
        assert_eq!(first(&gltf.cook("")).positions().len(), 4);
    }
}

#[test]
fn a_directional_light_has_no_range() {
    let mut gltf = quad();
    let lights = ["directional", "point"].map(|kind| json!({ "type": kind, "range": 3 }));
    gltf.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": lights } });
    let node = |light| json!({ "extensions": { "KHR_lights_punctual": { "light": light } } });
    gltf.json["nodes"] = json!([node(0), node(1)]);
    gltf.json["scenes"] = json!([]);
    let model = gltf.cook("");
    let ranges: Vec<_> = model.nodes().map(|node| node.light().unwrap().range()).collect();
    assert_eq!(ranges, [None, Some(3.0)]);
}

#[test]
fn animated_weights_reach_each_gpu_instance() {
    let mut gltf = quad();
    gltf.first_primitive()["targets"] = json!([{ "POSITION": gltf.floats(&[[0.0, 0.0, 1.0]; 4]) }]);
    let (times, places) = (gltf.floats(&[[0.0], [1.0]]), gltf.floats(&[[0.0; 3], [5.0; 3]]));
    let instancing =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    gltf.json["nodes"] =
        json!([{ "name": "Bush", "mesh": 0, "children": [1], "extensions": instancing }, {}]);
    gltf.json["animations"] = json!([{
        "name": "Sway",
        "samplers": [{ "input": times, "output": times }],
        "channels": [{ "sampler": 0, "target": { "node": 0, "path": "weights" } }],
    }]);
    let model = gltf.cook("");
    let moved: Vec<_> = model.clip("Sway").unwrap().channels().map(|it| it.node_name()).collect();
    assert_eq!(moved, ["Bush.0", "Bush.1"]);
    validate_glbs(&gltf.project("").export());
}
