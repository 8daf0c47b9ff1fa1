//! `build.rhai` and sidecars.

use asset_runtime::{Bytes, Text, Texture};
use asset_tests::samples::{gltf, png};
use asset_tests::{Project, assert_says, fixture, target};

#[test]
fn the_example_works_as_written() {
    let project = Project::with(&[
        ("notes/team.txt", "team "),
        ("notes/music.txt", "music"),
        ("debug/grid.txt", "grid"),
        ("props/crate.gltf", &gltf("wood.png", 10497)),
        (
            "scripts/track.rhai",
            "fn export_products(scene, manifest, out) { out.data(\"count\", 1); }",
        ),
    ]);
    project.write("build.rhai", std::fs::read(fixture("example-build.rhai")).unwrap());
    project.copy(fixture("stories/tracks/oval.fbx"), "tracks");
    for name in
        ["props/wood.png", "terrain/rock.png", "ui/logo.png", "ui/icons/a.png", "photos/p.jpg"]
    {
        project.write(name, png(128, 128, [50; 3]));
    }

    let cooked = project.cook();
    assert_eq!(cooked.warnings(), "");
    let paths = cooked.paths();
    for path in [
        "debug/grid.txt",
        "props/wood.png",
        "props/crate.gltf",
        "tracks/oval.fbx#count",
        "ui/icons.atlas",
    ] {
        assert!(paths.contains(&path), "no `{path}` in {paths:#?}");
    }
    assert!(
        !paths
            .iter()
            .any(|path| ["notes", "photos", "scripts"].iter().any(|it| path.starts_with(it)))
    );
    assert_eq!(cooked.get::<Text>("credits.txt").as_str(), "team music");
    assert_eq!(cooked.get::<Texture>("terrain/rock.png").level_count(), 8);
    assert_eq!(cooked.get::<Texture>("ui/logo.png?max_size=64").width(), 64);
    assert_eq!(cooked.get::<Texture>("thumbs/p.png").width(), 64);
    cooked.handle::<asset_runtime::Sprite>("ui/icons/a.png");

    let mut release = target("x86_64-unknown-linux-gnu");
    release.release = true;
    assert!(!project.cook_with(|build| build.target(release)).paths().contains(&"debug/grid.txt"));
}

#[test]
fn a_star_stays_in_its_folder_and_a_folder_matches_all_below() {
    let shipped = |pattern: &str| {
        let project =
            Project::with(&["a.txt", "d/b.txt", "d/e/c.txt", "dd/f.txt"].map(|name| (name, "")));
        project.write("build.rhai", format!("shun({pattern:?});"));
        project.cook().paths().join(" ")
    };
    assert_eq!(shipped("*.txt"), "d/b.txt d/e/c.txt dd/f.txt");
    assert_eq!(shipped("d/*.txt"), "a.txt d/e/c.txt dd/f.txt");
    for folder in ["d", "d/", "d/**", "./d", "/d", "d\\**"] {
        assert_eq!(shipped(folder), "a.txt dd/f.txt", "{folder}");
    }
    assert_eq!(shipped("**/*.txt"), "");
}

#[test]
fn a_pattern_that_matches_nothing_is_a_warning_at_its_line() {
    let cooked = Project::with(&[("build.rhai", "\nshun(\"nothing/**\");")]).cook();
    assert_says(&cooked.warnings(), &["build.rhai:2: ", "nothing/**"]);
}

#[test]
fn shun_wins_over_keep_in_either_order() {
    let project = Project::with(&[("a.txt", ""), ("notes/b.txt", "")]);
    for rules in ["shun(`notes`); keep(`notes/b.txt`);", "keep(`notes/b.txt`); shun(`notes`);"] {
        project.write("build.rhai", rules);
        assert_eq!(project.cook().paths(), ["a.txt"], "{rules}");
    }
}

#[test]
fn settings_layer_in_order_and_each_layer_may_set_only_some() {
    let rules = r#"settings("**", #{ max_size: 32, mips: true }); settings("ui", #{ max_size: 16 });
        variant("ui/b.png", #{ mips: false }); variant("ui/b.png", #{ max_size: "none" });"#;
    let project = Project::with(&[
        ("build.rhai", rules),
        ("ui/b.png.asset.toml", "max_size = 8"),
        ("t.txt", ""),
    ]);
    for name in ["a.png", "ui/a.png", "ui/b.png"] {
        project.write(name, png(64, 64, [0; 3]));
    }
    let cooked = project.cook();
    let shape =
        |path| (cooked.get::<Texture>(path).width(), cooked.get::<Texture>(path).level_count());
    assert_eq!(["a.png", "ui/a.png", "ui/b.png"].map(shape), [(32, 6), (16, 5), (8, 4)]);
    assert_eq!(["ui/b.png?mips=false", "ui/b.png?max_size=none"].map(shape), [(8, 1), (64, 7)]);
}

#[test]
fn kind_ships_any_file_untouched() {
    let project = Project::with(&[
        ("a.png", "no picture"),
        ("a.png.asset.toml", "kind = \"bytes\""),
        ("b.json", "{"),
    ]);
    project.write("build.rhai", r#"settings("b.json", #{ kind: "text" });"#);
    let cooked = project.cook();
    assert_eq!(cooked.get::<Bytes>("a.png").bytes(), b"no picture");
    assert_eq!(cooked.get::<Text>("b.json").as_str(), "{");
}

#[test]
fn each_mistake_has_a_file_a_line_a_cause_and_a_remedy() {
    let cases: [(&str, &str, &[&str]); 9] = [
        (
            "build.rhai",
            "\nsettings(\"*\", #{ maxsize: 1 });",
            &["build.rhai:2: ", "did you mean `max_size`?"],
        ),
        (
            "build.rhai",
            "settings(\"*\", #{ format: \"bc8\" });",
            &["build.rhai:1: ", "`bc8`", "help: "],
        ),
        ("build.rhai", "\n\nshun(\"a\"", &["build.rhai:3: ", "help: "]),
        ("build.rhai", "shunn(\"a\");", &["build.rhai:1: ", "did you mean `shun`?"]),
        ("build.rhai", "import \"absent\" as a;", &["build.rhai:1: ", "absent.rhai", "help: "]),
        ("a.png.asset.toml", "\nmips = \"yes\"", &["a.png.asset.toml:2: ", "`true` or `false`"]),
        (
            "a.png.asset.toml",
            "mips = true\nlods = [0.5]",
            &["a.png.asset.toml:2: ", "no setting `lods`"],
        ),
        ("a.png.asset.toml", "mips: true", &["a.png.asset.toml:1: ", "help: "]),
        ("b.asset.toml", "source = \"b.png\"", &["b.asset.toml:1: ", "did you mean `a.png`?"]),
    ];
    for (name, content, expected) in cases {
        let project = Project::with(&[(name, content)]);
        project.write("a.png", png(1, 1, [0; 3]));
        assert_says(&project.error(), expected);
    }
}

#[test]
fn rules_and_sidecars_work_as_windows_saves_them() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for encode in [|text: &str| text.as_bytes().to_vec(), utf16] {
        let project = Project::new();
        project.write("é b/a.png", png(8, 8, [0; 3]));
        project
            .write("build.rhai", encode("\u{feff}// é\r\nsettings(\"é b\", #{ mips: true });\r\n"));
        project.write("é b/a.png.ASSET.TOML", encode("\u{feff}# é\r\nmax_size = 4\r\n"));
        project.write("c.asset.toml", encode("\u{feff}source = 'é b\\a.png'\r\n"));
        assert_eq!(project.cook().get::<Texture>("c").level_count(), 3);
    }
}

#[test]
fn a_pasted_character_that_looks_like_code_is_named() {
    for (name, text, cause) in [
        ("build.rhai", "\nshun(“a”);", "a curly quote"),
        ("a.asset.toml", "\nmips\u{a0}= true", "a no-break space"),
        ("a.toml", "\na\u{200b} = 1", "a zero-width space"),
        ("a.json", "[\n\u{a0}1]", "a no-break space"),
        ("a.ron", "[\n“a”]", "a curly quote"),
    ] {
        assert_says(&Project::with(&[(name, text)]).error(), &[&format!("{name}:2: "), cause]);
    }
}

#[test]
fn a_comment_ends_with_its_line_however_that_ends() {
    for end in ["\n", "\r\n", "\r"] {
        let project = Project::with(&[
            ("build.rhai", &format!("// a{end}settings(\"*\", #{{ mips: true }});{end}")),
            ("a.png.asset.toml", &format!("# a{end}max_size = 4{end}")),
        ]);
        project.write("a.png", png(8, 8, [0; 3]));
        assert_eq!(project.cook().get::<Texture>("a.png").level_count(), 3, "{end:?}");
    }
}

#[test]
fn assets_derive_from_others_in_sidecars_and_in_rules() {
    let project = Project::with(&[
        ("ui/avatar.asset.toml", "source = \"../characters/hero.png\"\nmax_size = 8"),
        ("ui/badge.asset.toml", "source = \"avatar.asset.toml\"\nmips = true"),
        ("build.rhai", r#"derive("tiny", "ui/badge", #{ max_size: 2 });"#),
    ]);
    project.write("characters/hero.png", png(16, 16, [0; 3]));
    let cooked = project.cook();
    let shape =
        |path| (cooked.get::<Texture>(path).width(), cooked.get::<Texture>(path).level_count());
    assert_eq!(
        ["characters/hero.png", "ui/avatar", "ui/badge", "tiny"].map(shape),
        [(16, 1), (8, 1), (8, 4), (2, 2)]
    );
}

#[test]
fn a_script_that_never_ends_is_stopped() {
    let project = Project::with(&[(
        "build.rhai",
        "generate(\"a.txt\", || { loop {} }, #{ time_limit: 0.05 });",
    )]);
    assert_says(&project.error(), &["build.rhai:1: ", "time_limit"]);
}
