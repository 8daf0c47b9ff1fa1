//! Prefabs and data, and the handles that they hold.

use asset_runtime::{Bytes, Collider, Data, Handle, Mesh, Model, Prefab, Text};
use asset_tests::assert_says;
use serde::Deserialize;
use serde_json::json;

use super::{assert_near, cube, kit, origin, scripted, updated};

#[derive(Debug, PartialEq, Deserialize)]
struct Sign {
    text: Handle<Text>,
    board: Handle<Mesh>,
}

fn with_sign(value: &str) -> asset_tests::Project {
    let body = format!(
        r#"let board = manifest.mesh("board", "Cube"); let solid = manifest.collider("solid", "Cube");
        manifest.prefab("p").entity("Post").component("Sign", {value});"#
    );
    let project = updated(cube(), &body);
    project.write("hello.txt", "Hello");
    project
}

#[test]
fn entities_follow_the_hierarchy_of_their_nodes() {
    let scene = json!({ "nodes": [
        { "name": "Top", "translation": [1, 0, 0], "children": [1] },
        { "name": "Skipped", "translation": [0, 2, 0], "children": [2] },
        { "name": "Leaf", "translation": [0, 0, 3], "mesh": kit::CUBE },
    ] });
    let body = r#"
        let prefab = manifest.prefab("p");
        prefab.entity(scene.node("Top"));
        let leaf = prefab.entity(scene.node("Leaf"));
        leaf.entity("Flame", #{ transform: #{ translation: [0, 1, 0] } }).component("Flicker");
        prefab.entity(scene.node("Leaf"), #{ parent: (), name: "Loose" });"#;
    let prefab: Prefab = updated(scene, body).cook().get("a.gltf#p");
    let parents: Vec<_> =
        prefab.entities().map(|it| (it.name(), it.parent().map(|it| it.index()))).collect();
    assert_eq!(parents, [("Top", None), ("Leaf", Some(0)), ("Flame", Some(1)), ("Loose", None)]);
    let entity = |name| prefab.entity(name).unwrap();
    assert_near(entity("Leaf").local().translation, [0.0, 2.0, 3.0]);
    assert_near(origin(entity("Flame").world()), [1.0, 3.0, 3.0]);
    assert_near(entity("Loose").local().translation, [1.0, 2.0, 3.0]);
    assert_eq!(entity("Flame").component("Flicker").unwrap(), Some(()));
}

#[test]
fn handles_in_a_component_resolve() {
    let marked = r#"#{ text: asset("hello.txt"), board: board }"#;
    let as_text = r##"#{ text: "hello.txt", board: "#board" }"##;
    let typed = with_sign(as_text).cook_with(|build| build.component::<Sign>("Sign"));
    for cooked in [with_sign(marked).cook(), typed] {
        let prefab: Prefab = cooked.get("a.gltf#p");
        let sign = Sign { text: cooked.handle("hello.txt"), board: cooked.handle("a.gltf#board") };
        assert_eq!(prefab.entity("Post").unwrap().component("Sign").unwrap(), Some(sign));
    }
}

#[test]
fn a_handle_that_leads_nowhere_or_to_another_kind_is_an_error() {
    let cases = [
        (
            r#"#{ text: "helo.txt", board: board }"#,
            ["script.rhai:3: for `a.gltf`: component `Sign` of `Post`", "hello.txt"],
        ),
        (r#"#{ text: "a.gltf", board: board }"#, ["script.rhai:3", "not `Text`"]),
        (
            r#"#{ text: "hello.txt", board: solid }"#,
            ["script.rhai:3", "`solid` is of kind `collider`"],
        ),
        (r##"#{ text: "hello.txt", board: "#bord" }"##, ["script.rhai:3", "did you mean `board`"]),
    ];
    for (value, parts) in cases {
        assert_says(&with_sign(value).error_with(|build| build.component::<Sign>("Sign")), &parts);
    }
    assert_says(&with_sign(r#"asset("helo.txt")"#).error(), &["script.rhai:3", "hello.txt"]);
    for statement in [r#"e.mesh = asset("b.glb");"#, r#"manifest.data("d", [asset("b.glb")]);"#] {
        let body = format!("let e = manifest.prefab(`p`).entity(`e`);\n{statement}");
        assert_says(&updated(cube(), &body).error(), &["script.rhai:3: for `a.gltf`", "b.glb"]);
    }
}

#[test]
fn an_entity_shows_parts_of_other_scenes_and_the_model_of_its_own() {
    let body = r#"
        if scene.path == "b.gltf" { return manifest.collider("solid", "Cube"); }
        manifest.skip_default();
        manifest.prefab("p").entity("e", #{ model: manifest.model, collider: asset("b.gltf#solid") });"#;
    let project = updated(cube(), body);
    kit::save(&project, "b.gltf", cube());
    let cooked = project.cook();
    let prefab: Prefab = cooked.get("a.gltf#p");
    let entity = prefab.entity("e").unwrap();
    assert_eq!(entity.model(), Some(cooked.handle::<Model>("a.gltf")));
    assert_eq!(entity.collider(), Some(cooked.handle::<Collider>("b.gltf#solid")));
}

#[test]
fn the_parts_of_a_variant_refer_to_each_other() {
    let project = with_sign(r#"#{ text: asset("hello.txt"), board: board }"#);
    project.write(
        "build.rhai",
        r#"scene_script("a.gltf", "script"); variant("a.gltf", #{ scale: 3 });"#,
    );
    let prefab: Prefab = project.cook().get("a.gltf?scale=3#p");
    let sign: Sign = prefab.entity("Post").unwrap().component("Sign").unwrap().unwrap();
    assert_eq!(sign.board.as_str(), "a.gltf?scale=3#board");
    assert_near(sign.board.get().bounds().size(), [3.0; 3]);
}

#[test]
fn the_second_hook_exports_data_text_and_bytes() {
    let script = r#"
        fn update_manifest(scene, manifest) { manifest.mesh("board", "Cube"); }
        fn export_products(scene, manifest, out) {
            out.data("sign", #{ text: out.text("words", `${scene.nodes[0]}!`), board: manifest.get("board") });
            out.bytes("grid", blob(3, 7));
        }"#;
    let cooked = scripted(cube(), script).cook();
    let sign: Sign = cooked.get::<Data>("a.gltf#sign").read().unwrap();
    assert_eq!((sign.text.get().as_str(), sign.board.as_str()), ("Cube!", "a.gltf#board"));
    assert_eq!(cooked.get::<Bytes>("a.gltf#grid").bytes(), [7; 3]);
}
