//! The files for editors, against the manual, the build itself and npm's `ajv`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use asset_tests::{Project, assert_says, skip, tool, workspace};
use serde_json::{Value, json};

use super::{Run, add_sign, cargo_assets, on_root};

const SCHEMA: &str = "asset.schema.json";

/// Runs the command, and gives the path of one of its files.
fn written(project: &Project, name: &str) -> PathBuf {
    let text = cargo_assets(&project.beside(""), &["definitions", "--out", "for editors"]).text(0);
    assert_says(&text, &["Wrote", name]);
    project.beside("for editors").join(name)
}

pub(super) fn read(name: &str) -> String {
    fs::read_to_string(written(&Project::new(), name)).unwrap()
}

pub(super) fn manual(page: &str) -> String {
    fs::read_to_string(workspace().join("docs").join(page)).unwrap()
}

/// Whether the schema takes each sidecar, or `None` after a visible skip.
fn validate(sidecars: &[&str]) -> Option<Vec<bool>> {
    let node = tool("node")?;
    let probe = Command::new(&node).args(["-r", "ajv", "-r", "smol-toml", "-e", "0"]).output();
    if !probe.unwrap().status.success() {
        skip("NODE_PATH does not lead to npm's ajv and smol-toml");
        return None;
    }
    let (project, mut command) = (Project::new(), Command::new(node));
    command.args(["-e", include_str!("ajv.js")]).arg(written(&project, SCHEMA)).args(sidecars);
    Some(serde_json::from_str(&command.text(0)).unwrap())
}

#[test]
fn the_schema_and_the_build_agree_on_sidecars() {
    let (image, scene) = ("props/wood.png", "props/sign.gltf");
    let cases = [
        (image, "", true),
        (image, "format = 'bc1'\nmips = true\nmax_size = 8\nwrap = 'repeat_clamp'", true),
        (image, "max_size = 'none'\nmips = 'none'\nalpha_cutoff = 0.5", true),
        (image, "kind = 'bytes'", true),
        ("small", "source = 'props/wood.png'\nmax_size = 4", true),
        (scene, "scale = 2\nup = 'z'\nlods = [0.5, 0.25]", true),
        (scene, "lods = 0.5\nscript = 'std/split'", true),
        (scene, "script = [{ path = 'std/split', time_limit = 60 }]", true),
        (scene, "[groups.stats]\nkind = 'data'\nvalue = { crew = 12 }", true),
        (image, "max_sise = 8", false),
        (image, "max_size = 0", false),
        (image, "max_size = 1.5", false),
        (image, "mips = 1", false),
        (image, "format = 'bc9'", false),
        (image, "kind = 'picture'", false),
        ("small", "source = 1", false),
        (scene, "lods = ['half']", false),
        (scene, "script = { time_limit = 60 }", false),
        (scene, "script = { path = 'std/split', time_limit = 0 }", false),
        (scene, "[groups.stats]\nvalue = 1", false),
        (scene, "[groups.stats]\nkind = 'table'", false),
    ];
    let Some(verdicts) = validate(&cases.map(|(_, sidecar, _)| sidecar)) else { return };
    for (index, (source, sidecar, valid)) in cases.into_iter().enumerate() {
        assert_eq!(verdicts[index], valid, "{sidecar}");
        let project = Project::new();
        add_sign(&project);
        project.write(&format!("{source}.asset.toml"), sidecar);
        on_root(&project, &["check"]).text(i32::from(!valid));
    }
}

#[test]
fn the_schema_takes_the_manuals_sidecars_and_tables_of_defines() {
    let page = manual("scene-scripts.md");
    let blocks = page.split_once("## Sidecars").unwrap().1.split("```toml").skip(1);
    let mut sidecars: Vec<_> = blocks.map(|block| block.split_once("```").unwrap().0).collect();
    sidecars.extend(["defines = { FOG = true, LIGHTS = 4, MODE = 'a' }", "defines = 4"]);
    let Some(verdicts) = validate(&sidecars) else { return };
    assert_eq!(verdicts, [true, true, true, false]);
}

#[test]
fn the_schema_tells_each_kinds_default() {
    let schema: Value = serde_json::from_str(&read(SCHEMA)).unwrap();
    let settings = &schema["properties"];
    assert_eq!(settings["page_size"]["default"], 2048);
    assert_eq!(settings["format"]["default"], "lossless");
    assert_eq!(settings["lods"]["default"], json!([]));
    assert_eq!(settings["wrap"].get("default"), None);
    let wrap = settings["wrap"]["description"].as_str().unwrap();
    assert_says(wrap, &["texture: What a sampler", "Default: \"repeat\".\n\natlas:", "\"clamp\""]);
}

/// What the first column of the tables in `text` names, except in tables of options.
fn names(text: &str) -> Vec<&str> {
    let tables = text.split("\n\n").filter(|it| it.starts_with('|') && !it.starts_with("| Option"));
    let cells = tables.flat_map(str::lines).filter_map(|row| row.split('|').nth(1));
    let code = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    let names = code.map(|code| code.split('(').next().unwrap().rsplit('.').next().unwrap());
    names.filter(|name| !name.contains(' ')).collect()
}

#[test]
fn the_definitions_name_all_that_the_manual_does() {
    let sections = [
        ("build.d.rhai", "build-rules.md", "## Rules", "## `target`"),
        ("common.d.rhai", "build-rules.md", "## `target`", "## What does not ship"),
        ("common.d.rhai", "generators.md", "## Script functions", "## In Rust"),
        ("scene.d.rhai", "scene-scripts.md", "## The scene", "## Sidecars"),
    ];
    let standard = read("standard.d.rhai");
    for (file, page, from, to) in sections {
        let (definitions, page) = (read(file), manual(page));
        let names = names(page.split_once(from).unwrap().1.split_once(to).unwrap().0);
        assert!(names.len() > 5, "{from} has lost its tables");
        for name in names {
            let within = if matches!(name, "print" | "debug") { &standard } else { &definitions };
            let forms = [format!("fn {name}("), format!("fn get {name}(")];
            assert!(forms.iter().any(|form| within.contains(form)), "{file} lacks `{name}`");
        }
    }
}

#[test]
fn the_definitions_give_the_types_that_scripts_see() {
    assert_says(
        &read("build.d.rhai"),
        &["module static;", "fn generate(path: String, function: FnPtr)"],
    );
    assert_says(
        &read("common.d.rhai"),
        &["resize(image: Image, width: int, height: int)", "target: Target;"],
    );
    let scene = read("scene.d.rhai");
    assert_says(
        &scene,
        &["fn set parent(node: Node, value: ?)", "fn prefab(manifest: Manifest, label: ?)"],
    );
    for file in ["build.d.rhai", "common.d.rhai", "scene.d.rhai"].map(read) {
        assert!(!file.contains("_:"), "a parameter or a type of handle has no name:\n{file}");
    }
}
