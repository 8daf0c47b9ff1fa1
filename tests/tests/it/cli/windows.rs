//! `cargo-assets.exe` under Wine, beside the program for this machine. `.ci/windows` builds it and
//! runs these tests.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, SystemTime};

use asset_tests::cross::wine;
use asset_tests::{Project, Watch, assert_says, corpus, fixture, tree, workspace, write};

use super::{Run, add_sign, on_root};

/// As Wine spells a path of this machine.
fn on_drive(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', r"\")
}

/// Like [`on_root`], with a cache of its own.
fn on_windows(project: &Project, arguments: &[&str]) -> Command {
    let program = "target/windows/x86_64-pc-windows-gnu/debug/cargo-assets.exe";
    let mut command = wine(&workspace().join(program));
    command.current_dir(project.beside("")).args(arguments);
    command.args(["--root", &on_drive(&project.root()), "--cache", r"windows\cache"]);
    command
}

#[test]
#[ignore = "run by .ci/windows"]
fn real_assets_give_the_products_that_they_give_here() {
    let project = Project::new();
    let folders =
        ["game-platformer", "gltf-transform", "kaykit-adventurers", "pngsuite", "stl-so-arm100"];
    for name in folders {
        let Some(folder) = corpus(name) else { return };
        project.copy(folder, name);
    }
    project.copy(fixture("shaders"), "");
    project.write(
        "build.rhai",
        r#"shun("**/ACMEBox.*");
        settings("pngsuite", #{ mips: true });
        settings("game-platformer", #{ max_size: 256 });
        atlas("all.atlas", "pngsuite/basn*.png");
        scene_script("stl-so-arm100/*.stl", "std/props");"#,
    );

    let build = |out| ["build", "--target", "x86_64-pc-windows-msvc", "--out", out];
    let here = on_root(&project, &build("here")).json(0);
    let there = on_windows(&project, &build(r".\out put\Größe")).json(0);
    assert_eq!(here["warnings"], there["warnings"]);
    let [here, there] = ["here", "out put/Größe"].map(|out| tree(&project.beside(out)));
    assert!(here.keys().eq(there.keys()));
    let differing = Vec::from_iter(here.keys().filter(|name| here[*name] != there[*name]));
    assert!(differing.is_empty(), "{} of {} differ: {differing:#?}", differing.len(), here.len());
    assert_eq!(on_windows(&project, &build(r"OUT PUT\größe\")).json(0)["ran"], 0);
}

#[test]
#[ignore = "run by .ci/windows"]
fn paths_are_read_and_shown_as_people_write_them() {
    let project = Project::new();
    add_sign(&project);
    write(&project.beside("shared art/note.txt"), "mounted");
    let mount = format!("art={}", on_drive(&project.beside("shared art")));
    let listed = on_windows(&project, &["list", "--mount", &mount]).text(0);
    assert_says(&listed, &["art/note.txt", "props/sign.gltf"]);

    let absolute = on_drive(&project.root().join("props/sign.gltf"));
    for path in [r"props\sign.gltf", r".\assets\props\sign.gltf", &absolute] {
        assert_says(&on_windows(&project, &["explain", path]).text(0), &["props/wood.png"]);
    }

    let said = [
        on_windows(&project, &["gc"]).text(0),
        on_windows(&project, &["report"]).text(0),
        on_windows(&project, &["build", "--out", "assets"]).text(1),
    ];
    assert!(said.iter().all(|text| !text.contains(r"\\?\")), "{said:#?}");
}

#[test]
#[ignore = "run by .ci/windows"]
fn an_export_replaces_a_deep_file_and_follows_a_change_of_case() {
    let deep = format!("{}a.txt", "a folder with a long name/".repeat(12));
    let project = Project::with(&[(&deep, "one"), ("name.txt", "name")]);
    on_windows(&project, &["build", "--out", "out"]).text(0);
    project.write(&deep, "two");
    fs::rename(project.root().join("name.txt"), project.root().join("Name.txt")).unwrap();
    on_windows(&project, &["build", "--out", "out"]).text(0);

    let read = |name| fs::read_to_string(project.beside("out").join(name)).ok();
    assert_eq!(
        [&deep, "Name.txt", "name.txt"].map(read),
        [Some("two".into()), Some("name".into()), None]
    );
}

#[test]
#[ignore = "run by .ci/windows"]
fn a_file_that_is_overwritten_with_its_old_size_and_time_is_cooked_again() {
    let project = Project::new();
    for text in ["one", "two"] {
        project.write("a.txt", text);
        let file = File::options().write(true).open(project.root().join("a.txt")).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)).unwrap();
        // Until then, no stamp would be trusted anyway.
        std::thread::sleep(Duration::from_secs(3));
        on_windows(&project, &["build", "--out", "out"]).text(0);
        assert_eq!(fs::read_to_string(project.beside("out/a.txt")).unwrap(), text);
    }
}

#[test]
#[ignore = "run by .ci/windows"]
fn watch_follows_saves_and_a_replaced_root() {
    let project = Project::with(&[("a.txt", "one")]);
    let mut watch = Watch::start(&mut on_windows(&project, &["watch", "--out", "out", "--json"]));
    let mut until_exported = |name, text: &str| {
        let file = project.beside("out").join(name);
        watch.until(text, |_| fs::read(&file).is_ok_and(|it| it == text.as_bytes()));
    };
    until_exported("a.txt", "one");
    project.write("a.txt", "two");
    until_exported("a.txt", "two");
    project.write("new/b.txt", "three");
    until_exported("new/b.txt", "three");

    write(&project.beside("drop/a.txt"), "four");
    fs::rename(project.root(), project.beside("old")).unwrap();
    fs::rename(project.beside("drop"), project.root()).unwrap();
    until_exported("a.txt", "four");
    project.write("a.txt", "five");
    until_exported("a.txt", "five");
}
