//! What `cargo assets build` writes, and what it leaves alone.

use std::fs;
use std::process::Command;

use asset_tests::{Project, assert_says, files};

/// Whether the export worked, and what it printed.
fn export(project: &Project, package: &str) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-assets-under-test"));
    command.args(["build", "--root", "assets", "--cache", "cache", "--out", "out"]);
    let output = command.args(["--pack-files", package]).current_dir(project.beside("")).output();
    let output = output.unwrap();
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

fn exported(project: &Project) -> Vec<String> {
    let files = files(&project.beside("out"));
    files.iter().map(|file| file.file_name().unwrap().to_string_lossy().into()).collect()
}

#[test]
fn an_export_rewrites_and_removes_only_what_it_must() {
    let project = Project::with(&[
        ("build.rhai", r#"pack_file("levels/*"); pack_file("levels/a/Big #1");"#),
        ("main.txt", "main"),
        ("levels/list.txt", "list"),
        ("levels/a/a.txt", "a"),
        ("levels/a/Big #1/deep/big.txt", "big"),
        ("levels/b/b.txt", "b"),
    ]);
    let out = |name: &str| project.beside("out").join(name);
    assert!(export(&project, "game").0);
    let [big, a, b, main] =
        ["game.levels.a.Big__1.pack", "game.levels.a.pack", "game.levels.b.pack", "game.pack"];
    assert_eq!(exported(&project), [big, a, b, main, "game.pack.json"]);
    let clean = fs::read(out(main)).unwrap();

    let long_ago = std::time::UNIX_EPOCH;
    fs::File::options().write(true).open(out(big)).unwrap().set_modified(long_ago).unwrap();
    fs::write(out(main), "damaged").unwrap();
    fs::copy(out(a), out("game.backup.pack")).unwrap();
    project.write("levels/a/a.txt", "saved again");
    project.remove("levels/b/b.txt");
    assert!(export(&project, "game").0);
    assert_eq!(exported(&project), ["game.backup.pack", big, a, main, "game.pack.json"]);
    assert_eq!(out(big).metadata().unwrap().modified().unwrap(), long_ago);
    assert_eq!(fs::read(out(main)).unwrap(), clean);
    assert!(super::holds(&fs::read(out(a)).unwrap(), "saved again"));

    assert!(export(&project, "other").0);
    assert_eq!(exported(&project).len(), 9);
    fs::write(out("third.pack"), "somebody's own").unwrap();
    assert_says(&export(&project, "third").1, &["third.pack` is in the way"]);
    assert_eq!(fs::read(out("third.pack")).unwrap(), b"somebody's own");
}

#[test]
fn folders_whose_files_would_share_a_name_are_an_error() {
    let rules = r#"pack_file("*");"#;
    let project = Project::with(&[("build.rhai", rules), ("a b/x", "x"), ("A.b/y", "y")]);
    let (worked, message) = export(&project, "game");
    assert!(!worked);
    assert_says(&message, &["`A.b` and `a b`", "game.a_b.pack"]);
}

#[test]
fn a_rule_for_no_folder_is_a_warning() {
    let project = Project::with(&[("build.rhai", r#"pack_file("a/*");"#), ("a/x", "x")]);
    let (worked, message) = export(&project, "game");
    assert!(worked);
    assert_says(&message, &["build.rhai:1", "`a/*` matches no folder"]);
}
