//! Mesh groups.

use std::collections::HashSet;

use asset_runtime::{Mesh, Model};
use asset_tests::{assert_says, validate_glbs};
use serde_json::{Value, json};

use super::{assert_bounds, assert_near, kit, triangles, updated};

#[track_caller]
fn mesh(scene: Value, arguments: &str) -> Mesh {
    updated(scene, &format!(r#"manifest.mesh("m", {arguments});"#)).cook().get("a.gltf#m")
}

fn pair() -> Value {
    json!({ "nodes": [
        { "name": "A", "mesh": kit::CUBE, "translation": [10, 0, 0], "children": [1] },
        { "name": "B", "mesh": kit::CUBE, "translation": [0, 2, 0] },
        { "name": "C", "mesh": kit::TRIANGLE },
    ] })
}

#[test]
fn a_group_is_in_the_space_of_its_first_node() {
    let cases = [
        (r#"["A", "B"]"#, [-0.5, -0.5], [0.5, 2.5]),
        (r#"["B", "A"]"#, [-0.5, -2.5], [0.5, 0.5]),
        (r#""A""#, [-0.5, -0.5], [0.5, 0.5]),
        (r#""A", #{ descendants: true, space: "scene" }"#, [9.5, -0.5], [10.5, 2.5]),
        (r#""A", #{ space: "B" }"#, [-0.5, -2.5], [0.5, -1.5]),
    ];
    for (arguments, [left, bottom], [right, top]) in cases {
        assert_bounds(mesh(pair(), arguments).bounds(), [left, bottom, -0.5], [right, top, 0.5]);
    }
}

#[test]
fn nodes_merge_into_one_draw_call_for_each_material() {
    let mesh = mesh(pair(), r#"[scene.nodes, "A"]"#);
    assert_eq!(mesh.primitives().map(|it| it.triangles().len()).collect::<Vec<_>>(), [24, 1]);
    assert_eq!(mesh.materials().map(|it| it.name()).collect::<Vec<_>>(), ["Paint"]);
}

#[test]
fn a_mirrored_node_flips_winding_and_tangent_sign() {
    let scene = json!({ "nodes": [
        { "mesh": kit::TRIANGLE },
        { "mesh": kit::TRIANGLE, "scale": [-1, 1, 1], "translation": [-1, 0, 0] },
    ] });
    let project =
        updated(scene, r#"scene.materials[0].name = "Kept"; manifest.mesh("m", scene.nodes);"#);
    let cooked = project.cook();
    let (mesh, model): (Mesh, Model) = (cooked.get("a.gltf#m"), cooked.get("a.gltf"));
    let merged = mesh.primitives().next().unwrap();
    // The model's nodes still share the triangle as it was.
    let shared = model.meshes().next().unwrap().primitives().next().unwrap();
    assert_eq!((merged.triangles().len(), model.meshes().len()), (2, 1));
    assert!(shared.bounds().min[0] >= 0.0);
    let triangles = [merged, shared].map(|it| it.triangles().map(move |corners| (it, corners)));
    for (primitive, corners) in triangles.into_iter().flatten() {
        let [a, b, c] = corners.map(|corner| primitive.positions()[corner as usize]);
        let faces_z = (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
        assert!(faces_z, "{a:?} {b:?} {c:?}");
        let sign = if a[0] < 0.0 { -1.0 } else { 1.0 };
        assert_near(primitive.normals().unwrap()[corners[0] as usize], [0.0, 0.0, 1.0]);
        assert_near(primitive.tangents().unwrap()[corners[0] as usize], [sign, 0.0, 0.0, sign]);
    }
    validate_glbs(&project.export());
}

fn restless() -> Value {
    json!({
        "nodes": [
            { "name": "Still", "mesh": kit::TRIANGLE },
            { "name": "Face", "mesh": kit::MORPHING, "weights": [0.5] },
            { "name": "Hinge", "children": [3, 4] },
            { "name": "Door", "mesh": kit::CUBE },
            { "name": "Knob", "mesh": kit::CUBE },
            { "name": "Cape", "mesh": kit::SKINNED, "skin": 0 },
            { "name": "Bone", "translation": [0, 0, 3] },
        ],
        "skins": [{ "joints": [6] }],
        "animations": [kit::slide("Open", 2)],
    })
}

#[test]
fn merging_what_moves_is_an_error_that_names_the_node() {
    for (other, cause) in [
        ("Face", "`Face` has morph targets"),
        ("Door", "`Hinge` is animated"),
        ("Cape", "`Cape` is skinned"),
    ] {
        let error =
            updated(restless(), &format!(r#"manifest.mesh("m", ["Still", "{other}"]);"#)).error();
        assert_says(&error, &["script.rhai:2", cause, "`freeze`"]);
    }
    let both = updated(restless(), r#"manifest.mesh("m", ["Face", "Door"]);"#).error();
    assert!(["`Face` has morph targets", "`Hinge` is animated"].iter().any(|it| both.contains(it)));
    assert_eq!(triangles(&mesh(restless(), r#"["Door", "Knob"]"#)), [24]);
}

#[test]
fn what_is_frozen_looks_as_it_did_at_rest() {
    for (other, depth) in [("Face", 0.5), ("Cape", 3.0)] {
        let mesh = mesh(restless(), &format!(r#"["Still", "{other}"], #{{ freeze: true }}"#));
        assert_bounds(mesh.bounds(), [0.0; 3], [1.0, 1.0, depth]);
    }
}

#[test]
fn one_node_keeps_its_morph_targets() {
    assert_eq!(mesh(restless(), r#""Face""#).morph_targets().len(), 1);
}

#[test]
fn a_locked_border_is_whole_at_every_level() {
    let border = |options: &str| -> Vec<usize> {
        let scene = json!({ "nodes": [{ "name": "Chunk", "mesh": kit::TERRAIN }] });
        let mesh = mesh(scene, &format!(r#""Chunk", #{{ lods: [0.5, 0.15], {options} }}"#));
        let levels = mesh.lods().map(|lod| {
            let primitive = lod.primitives().next().unwrap();
            let used: HashSet<u32> = primitive.indices().iter().collect();
            used.iter().filter(|&&index| primitive.positions()[index as usize][0] == 1.0).count()
        });
        levels.collect()
    };
    assert_eq!(border("lock_border: true"), [kit::SIDE; 3]);
    assert!(border("")[2] < kit::SIDE);
}

#[test]
fn groups_start_from_the_settings_of_their_scene() {
    let scene = json!({ "nodes": [{ "name": "Chunk", "mesh": kit::TERRAIN }] });
    let project = updated(
        scene,
        r#"manifest.mesh("a", "Chunk"); manifest.mesh("b", "Chunk", #{ lods: [] });"#,
    );
    project.write("a.gltf.asset.toml", "lods = [0.5]");
    let cooked = project.cook();
    assert_eq!(["a.gltf#a", "a.gltf#b"].map(|path| cooked.get::<Mesh>(path).lods().len()), [2, 1]);
}
