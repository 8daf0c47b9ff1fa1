//! Which scripts run, in what order, and when again.

use asset_runtime::{Collider, Mesh, Model, Prefab};
use asset_tests::{Project, assert_says};
use serde_json::json;

use super::{cube, data, kit, scripted, shapes, updated};

/// A script that logs each of its hooks, and then does `more`.
fn logger(name: &str, more: &str) -> String {
    format!(
        r#"fn update_manifest(scene, manifest) {{
            let log = manifest.get("log") ?? manifest.data("log", []);
            log.value.push("{name}");
            {more}
        }}
        fn export_products(scene, manifest, out) {{
            let log = manifest.get("log");
            log.value += "{name}!";
        }}"#
    )
}

#[test]
fn scripts_run_from_general_to_specific_then_the_sidecars_then_the_routed() {
    let rules = r#"
        scene_script("props/a.gltf", "exact");
        scene_script("props/*.gltf", "first");
        scene_script("props/*.gltf", "second");
        scene_script("**", "all");
        scene_script("props/a.gltf", "all");"#;
    let project = Project::with(&[
        ("build.rhai", rules),
        ("props/a.gltf.asset.toml", r#"script = "own.rhai""#),
    ]);
    kit::save(&project, "props/a.gltf", cube());
    for name in ["exact", "first", "second", "props/own", "routed"] {
        project.write(&format!("{name}.rhai"), logger(name, r#"manifest.script("all");"#));
    }
    project.write(
        "all.rhai",
        logger("all", r#"manifest.script("routed"); manifest.script("first");"#),
    );

    let order = ["all", "first", "second", "exact", "props/own", "routed"];
    let expected = [order.map(String::from), order.map(|name| format!("{name}!"))].concat();
    assert_eq!(data(&project.cook(), "props/a.gltf#log"), json!(expected));
}

#[test]
fn a_later_script_reads_and_changes_the_groups_of_an_earlier_one() {
    let body = r#"
        manifest.data("seen", manifest.groups.map(|group| `${group.kind} ${group.label}`));
        let collider = manifest.get("collider");
        collider.shape = "box";
        let entity = manifest.get("prefab").entities[0];
        entity.component("Health", #{ points: 1 }).component("Static");
        entity.components.Health.points += entity.mesh.lods.len();
        entity.components.remove("Static");
        entity.mesh.remove();
        manifest.mesh("mesh", collider.nodes);"#;
    let project = updated(cube(), body);
    project.write(
        "build.rhai",
        r#"scene_script("**", "std/props"); scene_script("a.gltf", "script");"#,
    );
    let cooked = project.cook();
    assert_eq!(
        data(&cooked, "a.gltf#seen"),
        json!(["prefab prefab", "mesh mesh", "collider collider"])
    );
    assert_eq!(shapes(&cooked.get::<Collider>("a.gltf#collider")), ["box"]);
    let prefab: Prefab = cooked.get("a.gltf#prefab");
    let entity = prefab.entities().next().unwrap();
    let components: Vec<_> = entity.components().map(|it| (it.name(), it.json())).collect();
    assert_eq!(components, [("Health", r#"{"points":4}"#)]);
    assert_eq!(entity.mesh().unwrap().get().lods().len(), 1);
}

#[test]
fn a_group_keeps_a_node_that_the_model_loses() {
    let cooked = updated(cube(), r#"manifest.mesh("m", "Cube"); scene.nodes[0].remove();"#).cook();
    assert_eq!(cooked.get::<Model>("a.gltf").nodes().len(), 0);
    assert_eq!(cooked.get::<Mesh>("a.gltf#m").primitives().len(), 1);
}

#[test]
fn the_default_step_can_be_skipped() {
    let scene = json!({ "nodes": [{ "mesh": kit::CUBE }], "animations": [kit::slide("Go", 0)] });
    let cooked =
        updated(scene, r#"manifest.mesh("m", scene.nodes); manifest.skip_default();"#).cook();
    assert_eq!(cooked.paths(), ["a.gltf#m"]);
}

#[test]
fn an_edit_redoes_only_the_scenes_that_read_it() {
    let router = r#"fn update_manifest(scene, manifest) {
        if scene.path == "a.gltf" { manifest.script("./routed"); }
    }"#;
    let project = scripted(cube(), router);
    kit::save(&project, "b.gltf", cube());
    let routed = r#"import "sizes" as sizes;
        fn export_products(scene, manifest, out) { out.data("size", sizes::SIZE); }"#;
    project.write("routed.rhai", routed);
    project.write("sizes.rhai", "export const SIZE = 1;");
    assert_eq!((project.cook().ran(), project.cook().ran()), (2, 0));

    project.write("sizes.rhai", "export const SIZE = 2;");
    let cooked = project.cook();
    assert_eq!((cooked.ran(), data(&cooked, "a.gltf#size")), (1, json!(2)));
    project.write("script.rhai", format!("{router} // edited"));
    assert_eq!(project.cook().ran(), 2);
}

#[test]
fn a_script_that_fails_leaves_nothing_behind() {
    let project = updated(cube(), r#"manifest.data("early", 1); throw "not today";"#);
    let out = project.beside("out");
    for _ in 0..2 {
        let report = project.build().export(&out);
        assert_says(&report.errors[0].to_string(), &["script.rhai:2", "`a.gltf`", "not today"]);
        assert_eq!(report.scripts["script.rhai"].0, 1);
        assert!(!out.exists() || asset_tests::files(&out).is_empty());
    }
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let script = "fn export_products(scene, manifest, out) {\n    out.data(\"é\", `a\nb`);\n}\n";
    let utf16 = format!("\u{feff}{script}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved = [
        format!("\u{feff}{}", script.replace('\n', "\r\n")).into(),
        script.replace('é', "e\u{301}").into(),
        utf16,
    ];
    for bytes in saved as [Vec<u8>; 3] {
        let project = scripted(cube(), "");
        project.write("script.rhai", bytes);
        assert_eq!(data(&project.cook(), "a.gltf#é"), json!("a\nb"));
    }
}

#[test]
fn no_hook_sees_what_another_left_in_a_script() {
    let script = |name| {
        format!(
            r#"import "counter" as counter;
            let count = 0;
            const NEXT = || {{ count += 1; count }};
            print("{name}");
            fn counts() {{ let own = global::NEXT; let other = counter::next; [own.call(), other.call()] }}
            fn update_manifest(scene, manifest) {{ manifest.data("{name}1", counts()); }}
            fn export_products(scene, manifest, out) {{ manifest.data("{name}2", counts()); }}"#
        )
    };
    let project = scripted(cube(), &script("a"));
    project
        .write("build.rhai", r#"scene_script("*.gltf", "script"); scene_script("*.gltf", "b");"#);
    project.write("b.rhai", script("b"));
    project.write("counter.rhai", "let count = 0; export let next = || { count += 1; count };");
    let cooked = project.cook();
    for label in ["a1", "a2", "b1", "b2"] {
        assert_eq!(data(&cooked, &format!("a.gltf#{label}")), json!([1, 1]), "{label}");
    }
    assert_eq!(cooked.warnings(), "a.gltf: a\na.gltf: b");
}
