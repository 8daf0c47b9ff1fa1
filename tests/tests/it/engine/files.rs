//! Files and names as people really have them.

use asset_runtime::{Bytes, Text, Texture};
use asset_tests::samples::{gltf, png};
use asset_tests::{Project, assert_says};

#[test]
fn with_no_rules_each_file_gets_the_default_of_its_kind() {
    let project = Project::with(&[("a.TXT", "\u{feff}text"), ("b.xyz", "bytes"), ("README", "x")]);
    project.write("c.PNG", png(3, 2, [0; 3]));
    let cooked = project.cook();
    assert_eq!(cooked.get::<Text>("a.TXT").as_str(), "text");
    assert_eq!(cooked.get::<Bytes>("b.xyz").bytes(), b"bytes");
    assert_eq!(cooked.get::<Bytes>("README").bytes(), b"x");
    assert_eq!(cooked.get::<Texture>("c.PNG").width(), 3);
}

#[test]
fn litter_and_source_art_do_not_ship() {
    let litter = [
        ".DS_Store",
        "._a.png",
        "a.png~",
        "Thumbs.db",
        "a.png.import",
        "a.png.meta",
        "a.psd",
        "a.blend1",
        ".git/x",
    ];
    let project = Project::with(&litter.map(|name| (name, "junk")));
    project.write("a.png", png(1, 1, [0; 3]));
    let cooked = project.cook();
    assert_eq!((cooked.paths(), cooked.warnings()), (vec!["a.png"], String::new()));
}

#[test]
fn a_git_lfs_pointer_is_named_as_one() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n";
    for name in ["a.png", "a.ogg", "a.glb", "a.bin"] {
        assert_says(&Project::with(&[(name, pointer)]).error(), &[name, "git lfs pull"]);
    }
}

#[test]
fn a_decomposed_name_has_its_composed_identity() {
    let project = Project::with(&[("e\u{301}.txt", "x"), ("build.rhai", "keep(\"é.txt\");")]);
    let cooked = project.cook();
    assert_eq!((cooked.paths(), cooked.warnings()), (vec!["é.txt"], String::new()));
    assert_eq!(cooked.handle::<Text>("e\u{301}.txt"), cooked.handle("é.txt"));

    if cfg!(target_os = "linux") {
        project.write("é.txt", "y");
        assert_says(&project.error(), &["é.txt: two files have this name"]);
    }
}

#[test]
fn a_reference_in_the_wrong_case_is_found_and_reported() {
    let project = Project::with(&[("ship.gltf", &gltf("Wood.png", 10497))]);
    project.write("wood.png", png(4, 4, [0; 3]));
    for cooked in [project.cook(), project.cook()] {
        assert_eq!(cooked.paths(), ["ship.gltf", "wood.png?format=gpu&mips=true"]);
        assert_says(&cooked.warnings(), &["ship.gltf", "`Wood.png` is spelled `wood.png` on disk"]);
    }
}

#[test]
fn a_shader_finds_a_name_in_the_wrong_case_and_a_script_or_sidecar_is_told_it() {
    let shader = "#version 450\n#include \"Tone.glsl\"\nvoid main() {}";
    let warnings = Project::with(&[("a.comp", shader), ("tone.glsl", "")]).cook().warnings();
    assert_says(&warnings, &["a.comp", "`tone.glsl`"]);
    for source in
        [("build.rhai", "read_text(`TEAM.txt`);"), ("a.asset.toml", "source = 'TEAM.txt'")]
    {
        assert_says(&Project::with(&[source, ("team.txt", "")]).error(), &[source.0, "`team.txt`"]);
    }
}

#[test]
fn names_that_would_break_on_another_system_are_reported() {
    if !cfg!(target_os = "linux") {
        return;
    }
    let names = [
        "Hero.txt",
        "hero.txt",
        "UI/a.txt",
        "ui/b.txt",
        "aux.txt",
        "what?.txt",
        "end./a.txt",
        "fine.txt",
        "com10.txt",
        "COM².txt",
        "nul .txt",
        "conin$",
        "οδος",
        "οδοσ",
    ];
    let warnings = Project::with(&names.map(|name| (name, "x"))).cook().warnings();
    assert_says(
        &warnings,
        &["`Hero.txt` and `hero.txt` differ only in case", "`UI` and `ui` differ only in case"],
    );
    assert_says(&warnings, &["aux.txt: Windows", "what?.txt: Windows", "end.: Windows"]);
    assert_says(&warnings, &["COM².txt: Windows", "nul .txt: Windows", "conin$: Windows"]);
    assert_says(&warnings, &["`οδος` and `οδοσ` differ only in case"]);
    assert!(!warnings.contains("fine") && !warnings.contains("com10"));
}

#[test]
fn a_path_that_leaves_the_roots_suggests_a_mount() {
    let cases = [
        ("build.rhai", r#"generate("a.txt", || read_text("../secret.txt"));"#),
        ("build.rhai", r#"import "../secret" as secret;"#),
        ("a.asset.toml", "source = \"../secret.txt\""),
        ("a.gltf", &gltf("../secret.txt", 10497)),
        ("a.gltf", &gltf("%2E%2E/secret.txt", 10497)),
    ];
    for (name, content) in cases {
        let project = Project::with(&[(name, content)]);
        asset_tests::write(&project.beside("secret.txt"), "secret");
        assert_says(&project.error(), &[name, "lies outside the asset folders", "mount"]);
    }
}

#[test]
fn a_reference_climbs_the_real_folders_of_the_innermost_mount() {
    let project = Project::new();
    asset_tests::write(&project.beside("art/b.txt"), "b");
    asset_tests::write(&project.beside("ui/a.gltf"), gltf("../b.png", 10497));
    let error = project.error_with(|build| {
        build.mount("art", project.beside("art")).mount("art/ui", project.beside("ui"))
    });
    assert_says(&error, &["art/ui/a.gltf", "lies outside the asset folders"]);
}

#[cfg(unix)]
#[test]
fn a_symlink_may_lead_anywhere_within_the_roots() {
    use std::os::unix::fs::symlink;

    let project = Project::with(&[("real/a.txt", "a")]);
    symlink("real", project.root().join("alias")).unwrap();
    assert_eq!(project.cook().paths(), ["alias/a.txt", "real/a.txt"]);

    asset_tests::write(&project.beside("art/b.txt"), "b");
    symlink("../art", project.root().join("outside")).unwrap();
    assert_says(&project.error(), &["outside: this is a symlink", "mount"]);
    let mounted = project.cook_with(|build| build.mount("art", project.beside("art")));
    assert_eq!(mounted.get::<Text>("outside/b.txt").as_str(), "b");
}
