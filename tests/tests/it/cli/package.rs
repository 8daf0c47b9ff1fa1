//! The commands inside a Cargo project, where they drive its own build script.

use std::fs;
use std::process::Command;

use asset_tests::{assert_says, target_dir, workspace, write};
use serde_json::json;

use super::{Run, cargo_assets};

const BUILD_SCRIPT: &str = r#"
fn main() {
    let target = std::env::var("TARGET").unwrap();
    let loud = std::env::var("CARGO_FEATURE_LOUD").is_ok();
    asset_build::Build::new()
        .root("art")
        .generate("shout.txt", move |context| {
            let text = context.read_text("hello.txt")?;
            Ok(if loud { text.to_uppercase() } else { text })
        })
        .generate("target.txt", move |_| Ok(target.clone()))
        .generate("pid.txt", |_| Ok(std::process::id().to_string()))
        .run();
}"#;

/// One test, since they would only take turns at Cargo's lock.
#[test]
fn commands_drive_the_packages_build_script() {
    // A steady place lets Cargo keep what it has compiled.
    let (folder, target) =
        (target_dir().join("cli-test/game"), target_dir().join("cli-test/target"));
    for stale in [&folder, &target.join("asset-cache")] {
        let _ = fs::remove_dir_all(stale);
    }
    let asset_build = workspace().join("asset-build");
    let manifest = format!(
        "[package]\nname = 'game'\nedition = '2024'\n[features]\nloud = []
[build-dependencies]\nasset-build = {{ path = {asset_build:?}, default-features = false }}"
    );
    let root = "[workspace]\nmembers = ['game', 'tool']\nresolver = '3'
[profile.dev]\ndebug = false\nbuild-override.opt-level = 0";
    let main = "asset_macros::include_assets!(mod assets);\nfn main() { println!(\"{}\", &*assets::SHOUT_TXT.get()); }";
    for (name, text) in [
        ("Cargo.toml", root),
        ("tool/Cargo.toml", "[package]\nname = 'tool'\nedition = '2024'"),
        ("tool/src/lib.rs", ""),
        ("game/Cargo.toml", &manifest),
        ("game/build.rs", BUILD_SCRIPT),
        ("game/src/main.rs", main),
        ("game/art/hello.txt", "hello"),
    ] {
        write(&folder.join(name), text);
    }
    let in_project = |mut command: Command| {
        command
            .current_dir(&folder)
            .env("CARGO_TARGET_DIR", &target)
            .env("CARGO_NET_OFFLINE", "true");
        command.env_remove("ASSET_BUILD_CACHE");
        command
    };
    let assets = |arguments: &[&str]| in_project(cargo_assets(&folder, arguments));
    let cargo_run = || in_project(Command::new(env!("CARGO"))).args(["run", "-p", "game"]).text(0);
    let exported = |name| fs::read_to_string(folder.join("out").join(name)).unwrap();

    assets(&["init", "-p", "game"]).text(0);
    assert!(cargo_run().starts_with("hello\n"));

    // What `cargo build` has cooked is shared, and what it has compiled stays up to date.
    let report = assets(&["build", "--out", "out"]).json(0);
    assert_eq!(exported("hello.txt"), "hello");
    assert!(report["cached"].as_u64() > Some(0), "{report}");
    assert!(!cargo_run().contains("Compiling"));
    let messages = assets(&["check"]).text(0);
    assert!(messages.contains("0 steps ran") && !messages.contains("failed to run"), "{messages}");

    assets(&["build", "--out", "out", "-p", "game", "--features", "loud"]).text(0);
    assert_eq!(exported("shout.txt"), "HELLO");
    assert_eq!(exported("target.txt"), asset_build::Target::default().triple);
    assert_says(&assets(&["check", "-p", "tool"]).text(1), &["`tool` has no asset-build"]);
    assert_says(
        &assets(&["explain", "game/art/hello.txt"]).text(0),
        &["the generator of shout.txt"],
    );
    assert_eq!(
        assets(&["verify"]).json(1)["differing"],
        json!(["pid.txt", "the generator of pid.txt"])
    );
    assert_says(&assets(&["gc"]).text(0), &[target.join("asset-cache").to_str().unwrap()]);

    fs::remove_file(folder.join("game/art/hello.txt")).unwrap();
    assert_eq!(assets(&["check"]).json(1)["errors"][0]["path"], "shout.txt");
    if cfg!(unix) {
        let greedy = "generate(`vast.bin`, || blob(400000000).to_array());";
        write(&folder.join("game/art/build.rhai"), greedy);
        assert_eq!(assets(&["check"]).json(1)["errors"][0]["path"], "vast.bin");
    }
    write(&folder.join("game/build.rs"), "fn main() { oops }");
    assert_says(
        &assets(&["check"]).text(1),
        &["cannot find value `oops`", "did not get to the assets"],
    );
}
