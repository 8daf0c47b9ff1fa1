//! `init`, on packages as people have them.

use std::fs;
use std::path::{Path, PathBuf};

use asset_tests::{Project, assert_says, files, workspace, write};
use tempfile::TempDir;

use super::{Run, cargo_assets};

const PACKAGE: &str = "[package]\nname = \"game\"\nversion = \"0.1.0\"\nedition = \"2024\"\n";
const URL: &str = "https://example.invalid/assets.git";

fn folder_with(sources: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    sources.iter().for_each(|(name, text)| write(&folder.path().join(name), text));
    folder
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn snapshot(folder: &Path) -> Vec<(Vec<u8>, PathBuf)> {
    files(folder).into_iter().map(|file| (fs::read(&file).unwrap(), file)).collect()
}

#[test]
fn it_adds_to_a_manifest_and_keeps_its_form() {
    let before = format!(
        "\u{feff}# Mine.\n{PACKAGE}\n[dependencies]\nzlib   = '1'  # why\n\n[features]\ndev = [\"cheats\"]\ncheats = []\n"
    );
    let after = format!(
        "\u{feff}# Mine.\n{PACKAGE}\n[dependencies]\nzlib   = '1'  # why
asset-macros = {{ git = \"{URL}\" }}\nasset-runtime = {{ git = \"{URL}\" }}\n
[features]\ndev = [\"cheats\", \"asset-runtime/dev\"]\ncheats = []\nrelease = [\"asset-runtime/release\"]\n
[build-dependencies]\nasset-build = {{ git = \"{URL}\" }}\n
[profile.dev.build-override]\nopt-level = 3\n\n[profile.release.build-override]\nopt-level = 3\n"
    );
    for newline in ["\n", "\r\n"] {
        let folder =
            folder_with(&[("Cargo.toml", &before.replace('\n', newline)), ("src/main.rs", "")]);
        let init = || cargo_assets(folder.path(), &["init", "--git", URL]).text(0);
        assert_says(&init(), &["build.rs", "build.rhai", "include_assets!"]);
        assert_eq!(read(&folder, "Cargo.toml"), after.replace('\n', newline));

        let first = snapshot(folder.path());
        assert_says(&init(), &["Unchanged"]);
        assert_eq!(snapshot(folder.path()), first);
    }
}

#[test]
fn it_overwrites_nothing_and_puts_profiles_at_the_workspaces_root() {
    let root = "profile = { dev = { build-override = { opt-level = 1 } } }\n[workspace]\nmembers = [\"game\", \"tool\"]\n";
    let folder = folder_with(&[
        ("Cargo.toml", root),
        ("game/Cargo.toml", &format!("{PACKAGE}build = \"make.rs\"\n")),
        ("game/make.rs", "fn main() {}"),
        ("game/assets/build.rhai", "// mine"),
        ("game/src/lib.rs", ""),
        ("tool/Cargo.toml", &PACKAGE.replace("game", "tool")),
        ("tool/src/lib.rs", ""),
    ]);
    assert_says(&cargo_assets(folder.path(), &["init"]).text(1), &["`-p`", "`game`, `tool`"]);
    assert_says(
        &cargo_assets(folder.path(), &["init", "-p", "game"]).text(0),
        &["make.rs", "asset_build::run()"],
    );

    assert_eq!(read(&folder, "game/make.rs"), "fn main() {}");
    assert_eq!(read(&folder, "game/assets/build.rhai"), "// mine");
    assert!(!folder.path().join("game/build.rs").exists());
    assert_says(
        &read(&folder, "Cargo.toml"),
        &["opt-level = 1", "release = { build-override = { opt-level = 3 } }"],
    );
    let manifest = read(&folder, "game/Cargo.toml");
    assert_says(
        &manifest,
        &["asset-build = { path = ", workspace().join("asset-build").to_str().unwrap()],
    );
    assert!(!manifest.contains("profile"), "{manifest}");
}

#[test]
fn a_wrong_path_changes_nothing() {
    let folder = folder_with(&[("Cargo.toml", PACKAGE), ("src/main.rs", "")]);
    let before = snapshot(folder.path());
    assert_says(
        &cargo_assets(folder.path(), &["init", "--path", "src"]).text(1),
        &["does not hold the crate"],
    );
    assert_eq!(snapshot(folder.path()), before);
    assert_says(&cargo_assets(folder.path(), &["check"]).text(1), &["cargo assets init"]);
}

#[test]
fn every_example_in_the_new_build_file_works() {
    let folder = folder_with(&[("Cargo.toml", PACKAGE), ("src/main.rs", "")]);
    cargo_assets(folder.path(), &["init"]).text(0);
    let template = read(&folder, "assets/build.rhai");
    let examples: String =
        template.lines().filter(|it| it.ends_with(");")).map(|it| &it[2..]).collect();

    let project = Project::with(&[("build.rhai", &examples), ("notes/team.txt", "")]);
    for path in ["terrain/a.png", "ui/logo.png", "ui/icons/a.png"] {
        project.write(path, super::png(4, 4));
    }
    super::add_sign(&project);
    let cooked = project.cook();
    assert_eq!(cooked.warnings(), "");
    assert!(cooked.paths().contains(&"credits.txt"));
}
