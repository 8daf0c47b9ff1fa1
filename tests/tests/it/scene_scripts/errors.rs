//! Mistakes in scripts, and scripts that pass their limits.

use asset_tests::assert_says;
use serde_json::json;

use super::{cube, kit, scripted, updated};

#[test]
fn each_mistake_has_its_line_its_scene_and_its_cause() {
    let scene = json!({ "nodes": [{ "name": "Top", "children": [1] }, { "name": "Cube", "mesh": kit::CUBE }] });
    let cases: &[(&str, &[&str])] = &[
        ("cube.nmae", &["`Node` has no property `nmae`", "did you mean `name`"]),
        ("cube.nmae = 1", &["nmae", "check its spelling"]),
        ("cube.children = []", &["children"]),
        ("manifest.meshes(1)", &["there is no function `meshes (Manifest, i64)`"]),
        (r#"scene.node("Cub")"#, &["did you mean `Cube`"]),
        (r#"scene.find("None*")[0]"#, &["empty"]),
        (
            r#"manifest.mesh("m", scene.find("None*"))"#,
            &["group `m`", "the list of nodes is empty"],
        ),
        (r#"manifest.mesh("m", "Top")"#, &["`Top` has no mesh", "`descendants`"]),
        (r#"manifest.mesh("m", 3)"#, &["expected a node", "found `3`"]),
        (r#"manifest.mesh(cube, "m")"#, &["the label", "found a node"]),
        (r#"manifest.mesh("m", cube, #{ lod: [0.5] })"#, &["did you mean `lods`"]),
        (r#"manifest.mesh("m", cube, #{ lods: [0.1, 0.5] })"#, &["falling shares"]),
        (r#"manifest.collider("c", cube, #{ shape: "hul" })"#, &["`shape`", "convex_hull"]),
        (r#"manifest.collider("c", cube, #{ resolution: 9999 })"#, &["from 8 to 256"]),
        (r#"manifest.prefab("p"); manifest.prefab("p")"#, &["`p` is taken", "free_label"]),
        (r#"manifest.prefab("")"#, &["cannot be empty"]),
        (r#"manifest.prefab("clip/a")"#, &["holds a `/`"]),
        (r#"manifest.mesh("m", cube).entity("e")"#, &["`m` is of kind `mesh`, not `prefab`"]),
        (r#"manifest.prefab("p").entity("e", #{ mesh: cube.mesh })"#, &["expected a mesh group"]),
        (
            r#"manifest.prefab("p").entity("e", #{ transform: #{ position: 1 } })"#,
            &["`translation`"],
        ),
        (
            r#"manifest.prefab("p").entity("e", #{ mesh: manifest.mesh("m", cube) }).mesh.remove()"#,
            &["removed"],
        ),
        (
            r#"manifest.prefab("p").entity(cube).component("C", cube)"#,
            &["component `C` of `Cube`", "plain data"],
        ),
        (r#"manifest.clip("c", "Walk")"#, &["no clip is named `Walk`"]),
        (r#"manifest.data("d", 0.0 / 0.0)"#, &["finite"]),
        (r#"manifest.data("d", || 1)"#, &["neither data"]),
        (
            r#"let a = []; for i in 0..100 { a = [a]; } manifest.data("d", a)"#,
            &["nested more than"],
        ),
        ("cube.parent.parent = cube", &["below itself"]),
        ("cube.transform.rotation = [0, 0, 0, 0]", &["not a rotation"]),
        (
            "cube.parent.transform.scale = 1e-10; cube.world.translation = [1e30, 0, 0]",
            &["`Cube` would lie too far away"],
        ),
        (
            r#"cube.parent.transform.scale = 1e30; manifest.prefab("p").entity(cube)"#,
            &["`Cube` would lie too far away, or be too large"],
        ),
        ("cube.transform.translation = [1, 2]", &["a list of 3 numbers"]),
        ("scene.materials[0].metallic = 2", &["`metallic`", "from 0 to 1"]),
        (r#"manifest.script("../outside")"#, &["mount"]),
        (r#"manifest.script("b", #{ time_limit: 0 })"#, &["above zero"]),
    ];
    for (statement, parts) in cases {
        let error =
            updated(scene.clone(), &format!("let cube = scene.nodes[1];\n{statement};")).error();
        assert_says(&error, &["script.rhai:3: ", "`a.gltf"]);
        assert_says(&error, parts);
    }
}

#[test]
fn a_script_that_is_absent_is_blamed_on_the_line_that_names_it() {
    assert_says(
        &updated(cube(), r#"manifest.script("scrip");"#).error(),
        &["script.rhai:2", "scrip.rhai"],
    );
    assert_says(
        &updated(cube(), r#"manifest.script("std/prop");"#).error(),
        &["script.rhai:2", "std/props"],
    );
}

#[test]
fn an_error_in_a_module_is_placed_there() {
    let project = updated(cube(), r#"import "help" as help; help::add(manifest);"#);
    project.write("help.rhai", "fn add(manifest) {\n\n    manifest.mesh(\"m\", \"Nothing\");\n}");
    assert_says(&project.error(), &["help.rhai:3: for `a.gltf`", "no node is named `Nothing`"]);
}

#[test]
fn a_broken_script_is_reported_once_for_all_of_its_scenes() {
    let project = updated(cube(), "let = 1;");
    kit::save(&project, "b.gltf", cube());
    assert_eq!(project.error().matches("script.rhai:2").count(), 1);
}

#[test]
fn assigning_through_a_call_says_to_use_a_variable() {
    let error = updated(cube(), r#"scene.node("Cube").name = "Box";"#).error();
    assert_says(&error, &["script.rhai:2", "put it in a variable"]);
}

#[test]
fn a_hook_that_would_never_run_is_reported() {
    let error = |script| scripted(cube(), script).error();
    assert_says(
        &error("fn update_manifest(scene) {}"),
        &["script.rhai", "fn update_manifest(scene, manifest)"],
    );
    assert_says(&error("fn main() {}"), &["script.rhai", "no hook"]);
    let cooked =
        scripted(cube(), "fn update_manifest(a, b) {} fn export_product(a, b, c) {}").cook();
    assert_says(&cooked.warnings(), &["`export_product` looks like a misspelled hook"]);
}

#[test]
fn the_second_hook_cannot_change_what_is_already_exported() {
    let late = [
        "scene.nodes[0].name = `B`",
        "scene.props.a = 1",
        "scene.nodes[0].remove()",
        "manifest.skip_default()",
        "manifest.script(`b`)",
    ];
    for statement in late {
        let script = format!("fn export_products(scene, manifest, out) {{\n{statement};\n}}");
        assert_says(
            &scripted(cube(), &script).error(),
            &["script.rhai:2", "too late", "`update_manifest`"],
        );
    }
}

#[test]
fn a_model_that_loses_a_joint_is_refused() {
    let scene = json!({
        "nodes": [{ "name": "Cape", "mesh": kit::SKINNED, "skin": 0 }, { "name": "Bone" }],
        "skins": [{ "joints": [1] }],
    });
    assert_says(
        &updated(scene, r#"scene.node("Bone").remove();"#).error(),
        &["a.gltf", "`Bone`", "`Cape`"],
    );
}

#[test]
fn a_script_is_stopped_at_its_limits() {
    let cases = [
        ("time_limit: 0.05", "loop { try { loop {} } catch {} }", "time limit of 0.05 s"),
        (
            "memory_limit: 2",
            "let all = []; loop { all.push(scene.nodes); }",
            "memory limit of 2 MB",
        ),
        ("memory_limit: 2", "loop { scene.add_node(`more`); }", "memory limit of 2 MB"),
        (
            "memory_limit: 2",
            "let p = manifest.prefab(`p`); loop { p.entity(`e`); }",
            "memory limit of 2 MB",
        ),
        ("", "update_manifest(scene, manifest);", "nest too deeply"),
    ];
    for (limits, body, cause) in cases {
        let project = updated(cube(), body);
        project
            .write("build.rhai", format!(r#"scene_script("a.gltf", "script", #{{ {limits} }});"#));
        assert_says(&project.error(), &["script.rhai", "`a.gltf`", cause]);
    }
}

#[test]
fn a_routed_script_inherits_the_limits_unless_it_is_given_its_own() {
    for (options, cause) in [("", "limit of 3 MB"), ("memory_limit: 2", "limit of 2 MB")] {
        let project = updated(cube(), &format!(r#"manifest.script("endless", #{{ {options} }});"#));
        project.write("build.rhai", r#"scene_script("a.gltf", "script", #{ memory_limit: 3 });"#);
        project.write(
            "endless.rhai",
            "fn export_products(scene, manifest, out) { let s = `x`; loop { s += s } }",
        );
        assert_says(&project.error(), &["endless.rhai", cause]);
    }
}

#[test]
fn a_slow_script_is_named_in_a_warning() {
    let nap = || std::thread::sleep(std::time::Duration::from_millis(5100));
    let cooked = updated(cube(), "nap();")
        .cook_with(|build| build.script_api(move |engine| _ = engine.register_fn("nap", nap)));
    assert_says(&cooked.warnings(), &["script.rhai: slow script", "`a.gltf`"]);
}
