//! What the manual shows `cargo assets` to print and write. Only the sizes may differ.

use std::fs;
use std::process::{Command, Output};

use asset_tests::samples::{gltf, noisy_png};
use asset_tests::{Project, assert_says};
use serde_json::Value;

use super::PROGRAM;

fn cargo_assets(project: &Project, verb: &str) -> Output {
    let mut command = Command::new(PROGRAM);
    command.args([verb, "--root", "assets", "--cache", "cache", "--color", "never"]);
    command.current_dir(project.beside("")).output().unwrap()
}

pub(super) fn manifest(shown: &str) {
    let project = Project::with(&[("props/barrel.glb", &gltf("wood.png", 10497))]);
    project.write("props/wood.png", noisy_png(4, 4));
    let written = fs::read_to_string(project.export().join("assets.json")).unwrap();
    let [mut written, shown] = [&written, shown].map(|it| it.parse::<Value>().unwrap());
    written["assets"].as_array_mut().unwrap().truncate(1);
    written["assets"][0]["bytes"] = shown["assets"][0]["bytes"].as_u64().unwrap().into();
    assert_eq!(written, shown);
}

pub(super) fn list(shown: &str) {
    let project = Project::with(&[("build.rhai", r#"variant("ui/logo.png", #{ max_size: 64 });"#)]);
    project.write("ui/logo.png", noisy_png(80, 80));
    let printed = String::from_utf8(cargo_assets(&project, "list").stdout).unwrap();
    let blanked = |text: &str| text.trim_end().replace(|c: char| c.is_ascii_digit(), " ");
    assert_eq!(blanked(&printed), blanked(shown));
}

pub(super) fn stopped(shown: &str) {
    let greedy = r#"generate("city.glb", || blob(400000000).to_array());"#;
    let printed = cargo_assets(&Project::with(&[("build.rhai", greedy)]), "check").stderr;
    assert_says(str::from_utf8(&printed).unwrap(), &[shown]);
}
