//! `check`, `list`, `explain` and `inspect`.

use asset_tests::samples::noisy_png;
use asset_tests::{Project, assert_says, files};
use serde_json::json;

use super::{Run, add_sign, cargo_assets, on_root};

#[test]
fn check_reports_every_error_and_writes_only_the_cache() {
    let project = Project::with(&[("a.png", "no image"), ("b.gltf", "{"), ("c.txt", "fine")]);
    let report = on_root(&project, &["check"]).json(1);
    let paths: Vec<_> = report["errors"].as_array().unwrap().iter().map(|it| &it["path"]).collect();
    assert_eq!(paths, ["a.png", "b.gltf"]);

    project.remove("a.png");
    project.remove("b.gltf");
    assert_says(&on_root(&project, &["check"]).text(0), &["0 steps ran, 1 cached"]);
    let mut written = files(&project.beside(""));
    written.retain(|file| !file.starts_with(project.beside("cache")));
    assert_eq!(written, [project.root().join("c.txt")]);
}

#[test]
fn without_a_project_the_options_make_the_target() {
    let rules = r#"generate("t.txt", || `${target.os} ${target.release} ${target.features}`);"#;
    let project = Project::with(&[("build.rhai", rules)]);
    let options = ["--target", "aarch64-linux-android", "--release", "-F", "b a", "-F", "c,a"];
    on_root(&project, &["build", "--out", "out"]).args(options).text(0);
    let text = std::fs::read_to_string(project.beside("out/t.txt")).unwrap();
    assert_eq!(text, r#"android true ["a", "b", "c"]"#);
}

#[test]
fn a_mistake_exits_with_1_and_keeps_to_json() {
    let project = Project::new();
    let run = |arguments: &[&str]| cargo_assets(&project.beside(""), arguments);
    assert_says(&run(&["lisp"]).text(1), &["list"]);
    assert_says(&run(&["list"]).text(1), &["Cargo.toml", "--root"]);
    let report = run(&["list", "--root", "absent"]).json(1);
    assert_says(report["errors"][0]["message"].as_str().unwrap(), &["there is no folder"]);
}

#[cfg(feature = "obj")]
#[test]
fn a_label_of_any_length_is_listed() {
    let script = r#"fn update_manifest(scene, manifest) {
        let label = ""; label.pad(70000, "a"); manifest.data(label, 1); }"#;
    let rules = r#"scene_script("a.obj", "long");"#;
    let project =
        Project::with(&[("a.obj", "v 0 0 0\n"), ("long.rhai", script), ("build.rhai", rules)]);
    assert_says(&on_root(&project, &["list"]).text(0), &["a.obj#aaa"]);
}

#[cfg(feature = "obj")]
#[test]
fn inspect_survives_a_script_of_the_users_in_place_of_its_own() {
    let script = r#"fn update_manifest(scene, manifest) { manifest.data("scene", 5); }"#;
    let project = Project::with(&[("a.obj", "v 0 0 0\n"), ("std/inspect.rhai", script)]);
    assert_eq!(on_root(&project, &["inspect", "a.obj"]).json(0)["errors"], json!([]));
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_may_have_a_name_that_is_not_unicode() {
    let project = Project::with(&[("a.txt", "")]);
    let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xe9.html");
    on_root(&project, &["report"]).arg("--out").arg(name).text(0);
    assert!(project.beside("").join(name).is_file());
}

#[test]
fn colour_is_off_in_a_pipe_unless_asked_for() {
    let project = Project::with(&[("a.txt", "")]);
    assert!(!on_root(&project, &["check"]).env_remove("CLICOLOR_FORCE").text(0).contains('\x1b'));
    assert!(on_root(&project, &["check", "--color", "always"]).text(0).contains('\x1b'));
}

#[test]
fn list_shows_path_constant_kind_and_size() {
    let rules = r#"variant("ui/logo.png", #{ max_size: 2 });"#;
    let sources = [("build.rhai", rules), ("type/1.txt", "one"), ("a-b.txt", ""), ("a_b.txt", "")];
    let project = Project::with(&sources);
    project.write("ui/logo.png", noisy_png(4, 4));

    let list = on_root(&project, &["list"]).json(0);
    let rows = list["assets"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["path"], it["constant"], it["kind"]]));
    let expected = json!([
        ["a-b.txt", null, "text"],
        ["a_b.txt", null, "text"],
        ["type/1.txt", "r#type::_1_TXT", "text"],
        ["ui/logo.png", "ui::LOGO_PNG", "texture"],
        ["ui/logo.png?max_size=2", null, "texture"],
    ]);
    assert_eq!(rows.collect::<serde_json::Value>(), expected);

    let text = on_root(&project, &["list"]).text(0);
    let words: Vec<_> = text.lines().nth(3).unwrap().split_whitespace().collect();
    assert_eq!(words, ["type/1.txt", "r#type::_1_TXT", "text", "3", "B"]);
}

#[test]
fn explain_tells_where_each_setting_came_from_and_what_uses_it() {
    let project = Project::with(&[
        ("build.rhai", "\nsettings(\"props\", #{ max_size: 8, quality: \"best\" });"),
        ("props/wood.png.asset.toml", "# Close up.\n\nquality = \"fast\""),
    ]);
    add_sign(&project);

    let found = on_root(&project, &["explain", "props/wood.png"]).json(0);
    assert_says(found["withheld"][0].as_str().unwrap(), &["consumed by `props/sign.gltf`"]);
    let step = &found["steps"][0];
    let from = |key: &str| {
        &step["settings"].as_array().unwrap().iter().find(|it| it["key"] == key).unwrap()["from"]
    };
    assert_eq!(from("max_size"), "build.rhai:2");
    assert_eq!(from("quality"), "props/wood.png.asset.toml:3");
    assert_eq!(from("format"), "material");
    assert_eq!(from("premultiply"), "default");
    assert_eq!(step["assets"][0]["used_by"], json!(["props/sign.gltf"]));

    let by_text = on_root(&project, &["explain", step["name"].as_str().unwrap()]).json(0);
    assert_eq!(by_text["steps"][0]["settings"], step["settings"]);
    let by_file = on_root(&project, &["explain", "assets/props/sign.bin"]).text(0);
    assert_says(&by_file, &["does not ship", "keep(", "read by", "props/sign.gltf"]);
    assert_says(&on_root(&project, &["explain", "props/wod.png"]).text(1), &["`props/wood.png`?"]);
}

#[test]
fn explain_tells_why_a_step_last_ran() {
    let project = Project::with(&[
        (
            "build.rhai",
            r#"scene_script("props", "z.rhai"); generate("both.txt", || read_text("a.txt"));"#,
        ),
        ("z.rhai", r#"fn update_manifest(scene, manifest) { manifest.script("std/split"); }"#),
        ("a.txt", "one"),
    ]);
    add_sign(&project);
    let step = |path| on_root(&project, &["explain", path]).json(0)["steps"][0].take();
    let causes = |path| step(path)["last_run"]["causes"].take();
    assert_eq!(step("props/sign.gltf")["scripts"], json!(["z.rhai", "std/split.rhai"]));
    assert_eq!(causes("a.txt"), json!(["it was new to this cache"]));

    project.write("a.txt", "two");
    project.write("props/sign.gltf.asset.toml", "scale = 2");
    on_root(&project, &["check"]).text(0);
    assert_eq!(causes("a.txt"), json!(["`a.txt` changed"]));
    assert_eq!(causes("both.txt"), json!(["`a.txt` changed"]));
    assert_eq!(causes("props/sign.gltf")[0], "setting `scale` went from `1` to `2`");
    assert_eq!(causes("props/wood.png"), json!(["it was new to this cache"]));
}

#[test]
fn explain_answers_while_another_asset_is_broken() {
    let project = Project::with(&[
        ("build.rhai", r#"shun("notes");"#),
        ("notes/a.txt", ""),
        ("b.png", ""),
        ("c.txt~", ""),
    ]);
    assert_says(
        &on_root(&project, &["explain", "notes/a.txt"]).text(1),
        &["shuns it", "error: b.png"],
    );
    assert_says(&on_root(&project, &["explain", "c.txt~"]).text(1), &["a backup"]);
}

#[test]
fn inspect_shows_a_scene_before_its_scripts_run() {
    let project = Project::with(&[
        ("build.rhai", r#"settings("props", #{ scale: 2 }); scene_script("props", "s.rhai");"#),
        ("s.rhai", r#"fn update_manifest(scene, manifest) { throw "unfinished"; }"#),
    ]);
    add_sign(&project);

    let scene = on_root(&project, &["inspect", "props/sign.gltf"]).json(0);
    assert_eq!(scene["nodes"][1]["props"], json!({ "text": "Stop", "lumens": 800 }));
    assert_eq!(scene["nodes"][1]["transform"]["translation"], json!([0.0, 4.0, 0.0]));
    assert_eq!(scene["meshes"][0]["triangle_count"], 1);
    assert_eq!(scene["materials"][0]["base_color_texture"], "props/wood.png");

    let text = on_root(&project, &["inspect", "assets/props/sign.gltf"]).text(0);
    assert_says(&text, &["\n  \"Post\"", "\n    \"Board\"", "\"lumens\":800"]);
    assert_says(&on_root(&project, &["inspect", "props/wood.png"]).text(1), &["not a scene"]);
}

#[test]
fn bash_completes_commands_and_options() {
    let Some(bash) = asset_tests::tool("bash") else { return };
    let script = cargo_assets(".".as_ref(), &["completions", "bash"]).text(0);
    let complete = |words: &str, last: &str| {
        let call = format!(
            "COMP_WORDS=({words} {last}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             $(complete -p cargo-assets | sed 's/.*-F //; s/ .*//') cargo-assets {last}; echo ${{COMPREPLY[@]}}"
        );
        std::process::Command::new(&bash).args(["-c", &format!("{script}\n{call}")]).text(0)
    };
    assert_eq!(complete("cargo-assets", "ver"), "verify\n");
    assert_eq!(complete("cargo-assets gc", "--max"), "--max-size\n");
}
