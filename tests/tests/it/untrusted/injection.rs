//! Text from assets stays text, wherever the build writes it.

use asset_tests::samples::{gltf, swatch};
use asset_tests::{Game, Project, assert_says, files};
use serde_json::{Value, json};

/// A scene with a node, a mesh and an embedded image of each name.
fn scene(names: &[&str]) -> String {
    let picture = swatch([255; 4]);
    let picture: String = picture.iter().map(|byte| format!("%{byte:02X}")).collect();
    let mut scene: Value =
        serde_json::from_str(&gltf(&format!("data:image/png,{picture}"), 10497)).unwrap();
    scene["images"][0]["name"] = names[0].into();
    scene["nodes"] = names.iter().map(|name| json!({ "name": name, "mesh": 0 })).collect();
    scene["scenes"][0]["nodes"] = (0..names.len()).collect();
    scene.to_string()
}

#[test]
fn no_name_leads_out_of_the_export_folder() {
    let project = Project::new();
    let absolute = project.beside("escaped").display().to_string();
    let names =
        ["..", "../../escaped", r"..\..\escaped", &absolute, "%2E%2E%2Fescaped", "C:escaped"];
    project.write("a.gltf", scene(&names));
    project.write(r"..\escaped.txt", "a name that only Unix allows");
    project.write("%2E%2E/escaped.txt", "not decoded");
    project.write("names.json", json!(names).to_string());
    let rules = r#"scene_script("a.gltf", "std/split"); scene_script("a.gltf", "label");"#;
    project.write("build.rhai", rules);
    let label = "fn export_products(scene, manifest, out) {
        for name in read_data(`names.json`) { out.text(manifest.free_label(name), name); }
    }";
    project.write("label.rhai", label);

    let elsewhere = || {
        let mut all = files(&project.beside(""));
        all.retain(|it| {
            !["deep/out", "cache"].iter().any(|own| it.starts_with(project.beside(own)))
        });
        all
    };
    let (before, out) = (elsewhere(), project.beside("deep/out"));
    assert_eq!(project.build().export(&out).errors, []);
    assert!(files(&out).len() > 2 + names.len());

    let calls = ["generate(NAME, || `a`)", "derive(NAME, `names.json`)", "atlas(NAME, `*.png`)"];
    let folder = "generate_folder(`f`, || { let all = #{}; all[NAME] = `a`; all })";
    for call in calls.into_iter().chain([folder, "generate_each(`*.json`, NAME, |it| it)"]) {
        for name in names {
            project.write("build.rhai", call.replace("NAME", &format!("{name:?}")));
            let errors = project.build().export(&out).errors;
            assert_eq!(
                !errors.is_empty(),
                name.starts_with(".."),
                "{call} with {name}: {errors:?}"
            );
            assert_eq!(elsewhere(), before);
        }
    }
}

#[test]
fn no_name_becomes_code_a_doc_test_a_directive_or_html() {
    let names = [
        "\"] compile_error!{} #[doc = \"",
        "a; compile_error!{} const b",
        "\\\"{0}{Self}\u{202e}",
        "\n```\npanic!()\n```\n",
        "~~~\rpanic!()",
        "    panic!()",
        "<script id=injected>",
        "[a](javascript:injected)",
        "\ncargo::rustc-cfg=injected\n",
        "\rcargo:rustc-cfg=injected",
    ];
    let game = Game::new("injection");
    for (index, name) in names.iter().enumerate() {
        // A constant, a module, a clash, and an ingredient that may not be used.
        for path in
            [format!("{name}.txt"), format!("{name}/a"), format!("{name}-"), format!("{name}+")]
        {
            game.asset(&path, index.to_string());
        }
        game.asset(&format!("{name}.rhai"), "");
    }
    game.asset("a.gltf", scene(&names));
    game.asset("a.wgsl", "@compute @workgroup_size(1) fn main() {}");
    game.asset("names.json", json!(names).to_string());
    let rules = r#"scene_script("a.gltf", "std/split");
        for name in read_data("names.json") { print(name); warn(name); debug(name); }
        settings("a.wgsl", #{ defines: #{ UNUSED: read_text("names.json") } });"#;
    game.asset("build.rhai", rules);
    let library = "#![allow(unexpected_cfgs)] asset_macros::include_assets!(pub mod assets);
        const _: () = assert!(!cfg!(injected));";
    game.write("src/lib.rs", library);

    assert_says(&game.cargo("test --doc"), &["running 0 tests"]);
    game.cargo("doc --lib --no-deps");
    let pages = files(&game.target_dir().join("doc/injection"));
    let pages: String = pages.iter().map(|page| std::fs::read_to_string(page).unwrap()).collect();
    assert_says(&pages, &["&lt;script id=injected&gt;"]);
    assert!(!pages.contains("<script id=injected") && !pages.contains("href=\"javascript:"));
}
