//! Paths and handles name each other, in a running game.

use asset_tests::samples::{gltf, png};
use asset_tests::{Game, Probe, assert_says};

#[test]
fn find_answers_the_same_sealed_and_live() {
    let game = Game::new("find");
    game.asset("ui/logo.png", png(8, 8, [1, 2, 3]));
    game.asset("ui/logo.png.asset.toml", "mips = true");
    game.asset("ui/a#1 &b=é%.txt", "odd");
    game.asset("ui/small.asset.toml", "source = \"logo.png\"\nmax_size = 2");
    game.asset("icons/a.png", png(2, 2, [0; 3]));
    game.asset("notes/plan.txt", "plan");
    game.asset("ship.gltf", gltf("hull.png", 33071));
    game.asset("hull.png", png(4, 4, [0; 3]));
    let rules = r#"shun("notes"); atlas("icons.atlas", "icons");
        variant("ui/logo.png", #{ max_size: 4, filter: "nearest" });"#;
    game.asset("build.rhai", rules);

    let variant = "ui/logo.png?filter=nearest&max_size=4";
    let cases = [
        ("find ui/logo.png", "ui/logo.png"),
        ("find ui/logo.png?mips=true&format=lossless&max_size=none", "ui/logo.png"),
        (r"find .\ui\logo.png?max_size=4&mips=true&filter=nearest", variant),
        ("size ui/logo.png?max_size=4&filter=nearest", "4x4"),
        ("size ui/small", "2x2"),
        ("find ui/a%231 &b=e\u{301}%25.txt", "ui/a%231 &b=é%25.txt"),
        ("find icons.atlas#page0", "icons.atlas#page0"),
        ("page icons/a.png", "icons.atlas#page0"),
        (
            "find hull.png?wrap=clamp&mips=true&format=gpu",
            "hull.png?format=gpu&mips=true&wrap=clamp",
        ),
        ("find ui/lgoo.png", "error: there is no asset `ui/lgoo.png`; did you mean `ui/logo.png`?"),
        ("find notes/plan.txt", "error: there is no asset `notes/plan.txt`"),
        ("text ui/logo.png", "error: `ui/logo.png` is of kind `Texture`, not `Text`"),
        (
            "find ui/logo.png?mips=false",
            "error: `ui/logo.png?mips=false` is not built, but `ui/logo.png` is; to build it, add \
             this to build.rhai: variant(\"ui/logo.png\", #{ mips: false });",
        ),
    ];
    for flags in ["", "--features dev"] {
        let mut probe = Probe::start(&game, flags);
        for (command, answer) in cases {
            assert_eq!(probe.ask(command), answer, "{flags}");
        }
    }
}

#[test]
fn two_models_that_sample_one_image_differently_share_its_pixels() {
    let game = Game::new("two-samplers");
    game.asset("wood.png", png(8, 8, [90, 60, 30]));
    game.asset("a.gltf", gltf("wood.png", 10497));
    game.asset("b.gltf", gltf("wood.png", 33071));
    game.main(
        r#"let [a, b] = [assets::B_GLTF, assets::A_GLTF]
            .map(|model| model.get().materials().next().unwrap().base_color_texture().unwrap().texture);
        assert_ne!(a, b);
        assert_ne!(a.get().sampler(), b.get().sampler());
        assert_eq!(a.get().bytes().as_ptr(), b.get().bytes().as_ptr());
        print!("{a} {b}");"#,
    );
    let paths = "wood.png?format=gpu&mips=true&wrap=clamp wood.png?format=gpu&mips=true";
    assert_eq!(game.run(""), paths);
}

#[test]
fn a_saved_handle_resolves_after_the_assets_have_changed() {
    let game = Game::new("save-game");
    game.depend("serde_json = \"1\"");
    game.asset("a.png", png(8, 8, [1; 3]));
    game.asset("b.png", png(8, 8, [2; 3]));
    game.asset("build.rhai", r#"variant("b.png", #{ max_size: 4, mips: true });"#);
    game.main(
        r#"print!("{}", serde_json::to_string(&asset!("b.png?mips=true&max_size=4")).unwrap());"#,
    );
    game.write("../save.json", game.run(""));

    std::fs::remove_file(game.path("assets/a.png")).unwrap();
    game.asset("0.png", png(8, 8, [3; 3]));
    game.asset("b.png", png(16, 8, [4; 3]));
    game.asset("b.png.asset.toml", "mips = true");
    game.main(
        r#"let path: AssetPath = serde_json::from_slice(&std::fs::read("../save.json").unwrap()).unwrap();
        let found = assets::find::<Texture>(&path).unwrap();
        print!("{found} {}x{}", found.get().width(), found.get().height());"#,
    );
    assert_eq!(game.run(""), "b.png?max_size=4 4x2");
}

#[test]
fn a_live_game_cooks_with_any_settings_and_prints_the_line_that_ships_them() {
    let game = Game::new("cook");
    game.asset("logo.png", png(16, 8, [1; 3]));
    game.asset("notes/secret.png", png(16, 8, [2; 3]));
    game.asset("build.rhai", r#"shun("notes");"#);
    game.asset("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    game.asset("a.wgsl", "@compute @workgroup_size(1) fn main() {}");
    let mut probe = Probe::start(&game, "--features dev");

    let line = r#"variant("logo.png", #{ max_size: 4 });"#;
    assert_eq!(
        probe.ask("cook logo.png?mips=false&max_size=4"),
        format!("4x2\tlogo.png?max_size=4\t{line}")
    );
    assert_eq!(
        probe.ask("typed logo.png"),
        "logo.png?alpha_cutoff=0.5&columns=2&filter=nearest&format=bc7&gpu=mobile&max_size=4\
         &mips=true&orient=false&quality=fast&role=data&rows=1&shape=array&wrap=mirror"
    );
    assert_eq!(
        probe.ask("typed-scene a.obj"),
        "a.obj?lock_border=true&lods=0.5,0.25&scale=0.01&simplify=0.5&up=z"
    );
    let shader = "a.wgsl?defines.FOG=true&language=spirv";
    assert_eq!(probe.ask("typed-shader a.wgsl"), [shader; 2].join("\t"));
    assert_says(&probe.ask("cook logo.png?max_sise=4"), &["error: ", "did you mean `max_size`?"]);
    assert_says(&probe.ask("cook notes/secret.png"), &["error: ", "build.rhai shuns it"]);
    assert_says(&probe.ask("find logo.png?max_size=4"), &["error: ", "is not built"]);
    game.asset("logo.png", png(8, 16, [1; 3]));
    probe.changes(&["logo.png?max_size=4"]);

    drop(probe);
    game.asset("build.rhai", line);
    assert_eq!(Probe::start(&game, "").ask("size logo.png?max_size=4"), "2x4");
}

#[test]
fn a_mounted_folder_is_watched_and_its_sources_can_be_derived_from() {
    let game = Game::new("mounted");
    game.write(
        "build.rs",
        r#"fn main() { asset_build::Build::new().mount("art", "../art").run(); }"#,
    );
    game.write("../art/hero.png", png(8, 8, [1; 3]));
    game.asset("ui/avatar.asset.toml", "source = \"/art/hero.png\"\nmax_size = 4");
    game.asset("ui/tiny.asset.toml", "source = \"avatar\"\nmips = true");
    game.main(
        r#"for it in [assets::art::HERO_PNG, assets::ui::AVATAR, assets::ui::TINY].map(Handle::get) {
            print!("{}x{}/{} ", it.width(), it.height(), it.level_count());
        }"#,
    );
    assert_eq!(game.run(""), "8x8/1 4x4/1 4x4/3");
    game.write("../art/hero.png", png(16, 8, [1; 3]));
    assert_eq!(game.run(""), "16x8/1 4x2/1 4x2/3");

    game.asset("ui/avatar.asset.toml", "source = \"tiny\"");
    assert_says(&game.error("build"), &["sources form a cycle: ui/avatar -> ui/tiny -> ui/avatar"]);
}
