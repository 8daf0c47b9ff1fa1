//! Small files in which two lists multiply.

use asset_tests::assert_says;
use serde_json::{Value, json};

use super::quad;
use crate::models::source::{Gltf, Shape, assert_near};

fn copies(count: usize, item: Value) -> Value {
    vec![item; count].into()
}

#[track_caller]
fn assert_refused(gltf: &Gltf, cause: &str) {
    assert_says(&gltf.project("").error(), &["a.gltf:", cause, "help: "]);
}

#[test]
fn morph_targets_by_nodes_or_by_vertices_are_refused() {
    let with_targets = |shape: Shape| {
        let mut gltf = Gltf::of(&shape);
        gltf.first_primitive()["targets"] = copies(30_000, json!({}));
        gltf
    };
    let mut by_nodes = with_targets(Shape::quad());
    by_nodes.json["nodes"] = copies(10_000, json!({ "mesh": 0 }));
    by_nodes.json["scenes"] = json!([]);
    let by_corners = Shape { indices: [0, 1, 2].repeat(2000), ..Shape::quad().without_normals() };
    for gltf in [by_nodes, with_targets(Shape::hills(50)), with_targets(by_corners)] {
        assert_refused(&gltf, "expands past the limit");
    }
}

#[test]
fn vast_names_and_materials_are_refused() {
    let mut gltf = quad();
    gltf.json["nodes"][0]["name"] = "n".repeat(4096).into();
    gltf.cook("");
    gltf.json["nodes"][0]["name"] = "n".repeat(4097).into();
    assert_refused(&gltf, "longer than 4096 bytes");

    let slots = Value::from_iter((0..65).map(|n| (format!("a{n}Texture"), json!({ "index": 0 }))));
    let material = json!({ "extensions": { "KHR_materials_many": slots } });
    assert_refused(&quad().with_material(material), "more than 64 textures");
}

#[test]
fn many_nodes_of_many_primitives_are_bounded_by_their_boxes() {
    let mut gltf = Gltf::of(&Shape::quad());
    let size = gltf.cook("").bounds().max;
    gltf.json["meshes"][0]["primitives"] = copies(4200, gltf.first_primitive().clone());
    gltf.json["nodes"] = copies(4200, json!({ "mesh": 0 }));
    gltf.json["nodes"][7]["translation"] = json!([10, 0, 0]);
    gltf.json["scenes"] = json!([]);
    assert_near(gltf.cook("").bounds().max, [size[0] + 10.0, size[1], size[2]]);
}
