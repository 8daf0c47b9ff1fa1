//! Cached steps do not outlive the code that made them.

use std::fs;
use std::process::Command;

use asset_tests::{Game, workspace};

/// Compiling `asset-build` anew for each edit would take minutes. So stand-ins for our crates get
/// the real build scripts, and print the fingerprint that goes into every key.
#[test]
fn an_edit_to_any_of_our_crates_that_cook_changes_the_fingerprint() {
    let game = Game::new("fingerprint");
    let script = |name: &str| fs::read(workspace().join(name).join("build.rs")).unwrap();
    let package = |name: &str| format!("[package]\nname = {name:?}\nedition = \"2024\"\n");
    game.write("Cargo.toml", package(game.name()) + "[build-dependencies]\nwalkdir = \"3\"\n");
    game.write("build.rs", script("asset-build"));
    game.write("src/main.rs", r#"fn main() { print!(env!("ASSET_BUILD_SOURCES")) }"#);
    game.write("std/props.rhai", "");
    game.depend("[dependencies]");

    let mut edited = vec!["src/unused.rs".to_owned(), "std/props.rhai".to_owned()];
    for name in our_dependencies() {
        let links = format!("links = {:?}", name.replace('-', "_"));
        game.write(&format!("{name}/Cargo.toml"), package(&name) + links.as_str());
        game.write(&format!("{name}/build.rs"), script(&name));
        game.write(&format!("{name}/src/lib.rs"), "");
        game.depend(&format!("{name}.path = {name:?}"));
        edited.push(format!("{name}/src/unused.rs"));
    }

    let mut last = game.run("");
    for file in edited {
        game.write(&file, "// Edited.");
        let next = game.run("");
        assert_ne!(next, last, "{file} is not in the fingerprint");
        last = next;
    }
}

/// Those that `asset-build` names by path, which no lock file pins.
fn our_dependencies() -> Vec<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(workspace());
    let metadata: serde_json::Value =
        serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let ours = packages.find(|it| it["name"] == "asset-build").unwrap();
    let by_path =
        ours["dependencies"].as_array().unwrap().iter().filter(|it| it["path"].is_string());
    by_path.map(|it| it["name"].as_str().unwrap().to_owned()).collect()
}
