//! `std/props`, `std/split` and `std/instances`.

use asset_runtime::{Mesh, Model, Prefab};
use asset_tests::{Cooked, Project};
use serde_json::{Value, json};

use super::kit::{self, CUBE, MORPHING, OTHER_CUBE, SKINNED, TERRAIN, TRIANGLE};
use super::{assert_bounds, assert_near, origin, shapes, triangles};

#[track_caller]
fn stock(script: &str, scene: Value) -> Cooked {
    let project =
        Project::with(&[("build.rhai", &format!(r#"scene_script("**", "std/{script}");"#))]);
    kit::save(&project, "a.gltf", scene);
    project.cook()
}

fn named(nodes: &[(&str, usize)]) -> Value {
    let nodes = nodes.iter().map(|(name, mesh)| json!({ "name": name, "mesh": mesh }));
    json!({ "nodes": nodes.collect::<Value>() })
}

#[test]
fn hints_in_names_choose_what_is_drawn_and_what_collides() {
    let cases: [(&str, usize, &[&str]); 11] = [
        ("Plain", 13, &["mesh"]),
        ("UCX_Body_01", 1, &["hull"]),
        ("ubx_Body", 1, &["box"]),
        ("USP_Body", 1, &["sphere"]),
        ("UCP_Body", 1, &["capsule"]),
        ("Wall-col", 13, &["mesh"]),
        ("Wall-colonly.001", 1, &["mesh"]),
        ("Wall-convcol", 13, &["hull"]),
        ("Wall-ConvColOnly", 1, &["hull"]),
        ("Guide-noimp", 1, &["mesh"]),
        ("Wall-column_lodge", 13, &["mesh"]),
    ];
    for (name, drawn, solids) in cases {
        let cooked = stock("props", named(&[("Body", TRIANGLE), (name, CUBE)]));
        assert_eq!(triangles(&cooked.get("a.gltf#mesh"))[0], drawn, "{name}");
        assert_eq!(shapes(&cooked.get("a.gltf#collider")), solids, "{name}");
        assert_eq!(cooked.get::<Model>("a.gltf").node(name).is_some(), drawn > 1, "{name}");
    }
    let several = named(&[("UCX_1", CUBE), ("UCX_2", CUBE), ("UBX_1", CUBE)]);
    assert_eq!(shapes(&stock("props", several).get("a.gltf#collider")), ["box", "hull", "hull"]);
}

#[test]
fn each_level_shows_every_part_of_a_prop() {
    let parts = [
        ("Rock_LOD2", TRIANGLE),
        ("Rock", TERRAIN),
        ("Rock_LOD1.001", CUBE),
        ("Moss_lod0", CUBE),
        ("Moss_LOD1", TRIANGLE),
        ("Flag", TRIANGLE),
    ];
    let mesh: Mesh = stock("props", named(&parts)).get("a.gltf#mesh");
    assert_eq!(triangles(&mesh), [512 + 12 + 1, 12 + 1 + 1, 1 + 1 + 1]);

    let grouped = json!({ "nodes": [
        { "name": "Near", "extras": { "lod": 0 }, "mesh": TERRAIN },
        { "name": "Far", "extras": { "lod": 1 }, "children": [2, 3] },
        { "name": "A", "mesh": CUBE },
        { "name": "B", "mesh": CUBE },
        { "name": "Guide", "extras": { "visible": false }, "mesh": CUBE },
    ] });
    assert_eq!(triangles(&stock("props", grouped).get("a.gltf#mesh")), [512, 24]);
}

#[test]
fn a_prop_that_moves_is_shown_by_its_model() {
    let mut scene = named(&[("Lid", CUBE)]);
    scene["animations"] = json!([kit::slide("Open", 0)]);
    let prefab: Prefab = stock("props", scene).get("a.gltf#prefab");
    let entity = prefab.entity("a").unwrap();
    assert_eq!((entity.mesh(), entity.model().unwrap().get().clips().len()), (None, 1));
}

#[test]
fn a_scene_without_meshes_is_an_empty_prop() {
    assert_eq!(stock("props", json!({ "nodes": [{}] })).paths(), ["a.gltf", "a.gltf#prefab"]);
}

#[test]
fn split_labels_each_mesh_whatever_its_name() {
    let mut scene = named(&[("A/B", CUBE), ("Twin", CUBE), ("Twin", MORPHING), ("", SKINNED)]);
    scene["nodes"][1]["translation"] = json!([9, 9, 9]);
    scene["nodes"][3]["skin"] = 0.into();
    scene["skins"] = json!([{ "joints": [0] }]);
    let cooked = stock("split", scene);
    assert_eq!(
        cooked.paths()[1..],
        ["A_B", "Twin", "Twin_2", "unnamed"].map(|it| format!("a.gltf#{it}"))
    );
    assert_bounds(cooked.get::<Mesh>("a.gltf#Twin").bounds(), [-0.5; 3], [0.5; 3]);
}

#[test]
fn instances_share_a_mesh_even_where_the_source_repeats_it() {
    let scene = json!({ "nodes": [
        { "name": "Yard", "translation": [0, 0, 7], "children": [1, 2, 3] },
        { "name": "Crate", "mesh": CUBE },
        { "name": "Crate.001", "mesh": CUBE, "translation": [2, 0, 0] },
        { "name": "Box", "mesh": OTHER_CUBE, "translation": [4, 0, 0] },
        { "name": "Sign", "mesh": TRIANGLE },
    ] });
    let cooked = stock("instances", scene);
    assert_eq!(cooked.paths()[1..], ["a.gltf#Crate", "a.gltf#Sign", "a.gltf#instances"]);
    let prefab: Prefab = cooked.get("a.gltf#instances");
    let crates = prefab.entities().filter(|it| it.mesh() == Some(cooked.handle("a.gltf#Crate")));
    assert_eq!(crates.count(), 3);
    assert_near(origin(prefab.entity("Box").unwrap().world()), [4.0, 0.0, 7.0]);
}
