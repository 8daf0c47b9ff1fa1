//! `init`, on packages as people have them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use asset_tests::samples::noisy_png;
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
{}",
        asset_build::profile_overrides()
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
        &[
            "dev = { build-override = { opt-level = 1 } }",
            "release = { package = { asset-kernels.opt-level",
        ],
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
        project.write(path, noisy_png(4, 4));
    }
    super::add_sign(&project);
    let cooked = project.cook();
    assert_eq!(cooked.warnings(), "");
    assert!(cooked.paths().contains(&"credits.txt"));
}

#[test]
#[cfg(unix)]
fn a_program_installed_from_git_names_that_commit() {
    let Some(git) = asset_tests::tool("git") else { return };
    // Cargo installs an empty crate of our name, and the real program then takes its place.
    let folder = folder_with(&[
        ("origin/Cargo.toml", &PACKAGE.replace("game", "asset-build")),
        ("origin/src/bin/cargo-assets.rs", "fn main() {}"),
        ("game/Cargo.toml", PACKAGE),
        ("game/src/main.rs", ""),
    ]);
    let [origin, game, home] = ["origin", "game", "home"].map(|name| folder.path().join(name));
    let git = |words: &str| Command::new(&git).current_dir(&origin).args(words.split(' ')).text(0);
    git("init -b trunk");
    git("add .");
    git("-c user.name=a -c user.email=a@example.invalid -c commit.gpgsign=false commit -m first");
    let url = format!("file://{}", origin.display());
    let mut install = Command::new(env!("CARGO"));
    install
        .args(["install", "--debug", "--git", &url, "--branch", "trunk"])
        .env("CARGO_HOME", &home);
    install.env_remove("CARGO_TARGET_DIR").env_remove("CARGO_INSTALL_ROOT").text(0);

    let program = home.join("bin/cargo-assets").with_extension(std::env::consts::EXE_EXTENSION);
    fs::remove_file(&program).unwrap();
    let real = env!("CARGO_BIN_EXE_cargo-assets-under-test");
    // Another process copies it, since a file that this one has open for writing could not be run.
    Command::new("cp").arg(real).arg(&program).text(0);
    Command::new(program).arg("init").current_dir(game).text(0);
    let source =
        format!("asset-build = {{ git = {url:?}, rev = {:?} }}", git("rev-parse HEAD").trim());
    assert_says(&read(&folder, "game/Cargo.toml"), &[&source]);
}

#[test]
fn packaged_crates_find_each_other_without_a_registry() {
    let folder = folder_with(&[("game/Cargo.toml", PACKAGE), ("game/src/main.rs", "")]);
    let version = env!("CARGO_PKG_VERSION");
    let by_version = format!("[dependencies]\nasset-runtime = {version:?}");
    for (name, rest) in [
        ("asset-runtime", "[features]\ndev = []\nrelease = []"),
        ("asset-macros", &by_version),
        ("asset-kernels", &by_version),
        ("asset-build", &format!("{by_version}\nasset-kernels = {version:?}")),
    ] {
        let place = folder.path().join(format!("{name}-{version}"));
        write(
            &place.join("Cargo.toml"),
            format!("[package]\nname = {name:?}\nversion = {version:?}\n{rest}"),
        );
        write(&place.join("src/lib.rs"), "");
    }
    let game = folder.path().join("game");
    cargo_assets(&game, &["init", "--path", ".."]).text(0);
    Command::new(env!("CARGO")).args(["generate-lockfile", "--offline"]).current_dir(game).text(0);
    assert!(!read(&folder, "game/Cargo.lock").contains("source"));
}

#[test]
fn the_readme_gives_the_profiles_that_init_writes() {
    let readme = fs::read_to_string(workspace().join("README.md")).unwrap().replace('\r', "");
    assert_says(&readme, &[&asset_build::profile_overrides()]);
}
