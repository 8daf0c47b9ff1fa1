//! A running game whose files are edited under it.

use std::time::Duration;
use std::{fs, thread};

use asset_tests::samples::{gltf, png};
use asset_tests::{Game, Probe, assert_says, corpus, eventually, fixture};

const LIVE: &str = "--features dev";

fn shader(body: &str) -> String {
    format!("import super::light::shade;\n@fragment fn main() -> @location(0) vec4f {{\n{body}\n}}")
}

#[test]
fn each_kind_of_file_reloads_with_its_dependants() {
    let game = Game::new("reload");
    let rules = r#"shun("notes"); atlas("icons.atlas", "icons");
        scene_script("*.gltf", "scripts/ship.rhai");
        generate("credits.txt", || read_text("notes/team.txt"));"#;
    let script = |key: &str| {
        format!(
            r#"import "scripts/names" as names;
        fn export_products(scene, manifest, out) {{ out.data("facts", #{{ {key}: names::NAME }}); }}"#
        )
    };
    game.asset("build.rhai", rules);
    game.asset("scripts/ship.rhai", script("a"));
    game.asset("scripts/names.rhai", r#"export const NAME = "first";"#);
    game.asset("notes/team.txt", "team");
    game.asset("logo.png", png(8, 8, [1; 3]));
    game.asset("icons/a.png", png(2, 2, [1; 3]));
    game.asset("icons/b.png", png(2, 2, [2; 3]));
    game.asset("ship.gltf", gltf("hull.png", 10497));
    game.asset("hull.png", png(4, 4, [1; 3]));
    game.asset("main.wgsl", shader("return vec4f(shade());"));
    game.asset("light.wgsl", "fn shade() -> f32 { return 1.0; }");
    game.asset("tuning.json", "1");
    let mut probe = Probe::start(&game, LIVE);
    assert_eq!(probe.ask("listener"), "");
    assert_says(&probe.ask("text notes/team.txt"), &["there is no asset"]);

    let hull = "hull.png?format=gpu&mips=true";
    // The file, its new content, the asset to hold beforehand, and all that must be reported.
    let edits: [(&str, Vec<u8>, &str, &[&str]); 10] = [
        ("logo.png", png(16, 16, [2; 3]), "logo.png", &["logo.png"]),
        ("logo.png.asset.toml", "max_size = 4".into(), "logo.png", &["logo.png"]),
        ("tuning.json", "2".into(), "tuning.json", &["tuning.json"]),
        ("notes/team.txt", "crew".into(), "credits.txt", &["credits.txt"]),
        ("light.wgsl", "fn shade() -> f32 { return 0.5; }".into(), "main.wgsl", &["main.wgsl"]),
        ("hull.png", png(4, 4, [99; 3]), hull, &[hull, "ship.gltf"]),
        (
            "icons/a.png",
            png(2, 2, [99; 3]),
            "icons.atlas#page0",
            &["icons.atlas", "icons/a.png", "icons/b.png"],
        ),
        ("scripts/ship.rhai", script("b").into(), "ship.gltf#facts", &["ship.gltf#facts"]),
        (
            "scripts/names.rhai",
            r#"export const NAME = "next";"#.into(),
            "ship.gltf#facts",
            &["ship.gltf#facts"],
        ),
        (
            "build.rhai",
            format!("{rules} settings(\"logo.png\", #{{ mips: true }});").into(),
            "logo.png",
            &["logo.png"],
        ),
    ];
    for (file, content, held, reported) in &edits {
        let before = probe.ask(&format!("digest {held}"));
        game.asset(file, content);
        let changes = probe.changes(&[*reported, &[*held]].concat());
        assert!(*file == "tuning.json" || !changes.contains("tuning.json"), "{file}: {changes:?}");
        let after = probe.ask(&format!("digest {held}"));
        assert!(before != after && !after.starts_with("error"), "{file}: {before}, then {after}");
    }
    assert_eq!(probe.ask("size logo.png"), "4x4");
    assert_eq!(probe.ask("text credits.txt"), "crew");
    // A second listener has missed nothing, and hears of each asset once.
    let heard = probe.ask("listener");
    assert_eq!(
        heard.split('\t').filter(|path| ["logo.png", "main.wgsl"].contains(path)).count(),
        2
    );

    game.asset("new/folder/later.txt", "later");
    probe.until("text new/folder/later.txt", "later");
    game.asset("new/folder/later.txt", "latest");
    probe.until("text new/folder/later.txt", "latest");
    fs::remove_dir_all(game.path("assets/new")).unwrap();
    probe.until("text new/folder/later.txt", "error: there is no asset `new/folder/later.txt`");
}

#[test]
fn the_last_content_wins_however_it_is_saved() {
    let game = Game::new("saves");
    game.asset("a.txt", "0");
    let mut probe = Probe::start(&game, LIVE);
    let (file, temporary) = (game.path("assets/a.txt"), game.path("assets/a.txt.tmp"));
    assert_eq!(probe.ask("hold a.txt"), "0");

    for (text, gap) in [("1", 0), ("2", 1000), ("3", 0)] {
        let before = probe.ask("first");
        fs::write(&temporary, text).unwrap();
        fs::remove_file(&file).unwrap();
        thread::sleep(Duration::from_millis(gap));
        assert_eq!(probe.ask("first"), before);
        fs::rename(&temporary, &file).unwrap();
        probe.changes(&["a.txt"]);
        assert_eq!(probe.ask("text a.txt"), text);
    }

    fs::write(&file, "").unwrap();
    thread::sleep(Duration::from_millis(400));
    fs::write(&file, "4").unwrap();
    probe.until("text a.txt", "4");
    (100..600).for_each(|number| fs::write(&file, number.to_string()).unwrap());
    probe.until("text a.txt", "599");

    fs::write(&file, "598").unwrap();
    fs::File::options()
        .write(true)
        .open(&file)
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    probe.until("text a.txt", "598");
    assert!(probe.ask("hold a.txt").starts_with("0\t"));
}

#[test]
fn a_bad_save_keeps_the_last_good_product_until_the_next_good_one() {
    let game = Game::new("bad-saves");
    game.asset("a.png", png(8, 8, [1; 3]));
    game.asset("b.png", png(8, 8, [1; 3]));
    game.asset("never.png", "broken from the start");
    game.asset("a.png.asset.toml", "max_size = 4");
    game.asset("build.rhai", r#"settings("b.png", #{ max_size: 2 });"#);
    game.asset("main.wgsl", shader("return vec4f(shade());"));
    game.asset("light.wgsl", "fn shade() -> f32 { return 1.0; }");
    let mut probe = Probe::start(&game, LIVE);

    let saves: [(&str, &str, &str, &str, Vec<u8>); 4] = [
        ("a.png", "a.png", "junk", "a.png: ", png(8, 4, [1; 3])),
        ("a.png", "a.png.asset.toml", "max_size = ", "a.png.asset.toml:1: ", "max_size = 2".into()),
        (
            "b.png",
            "build.rhai",
            "settings(\"b.png\", #{ max_sise: 2 });",
            "build.rhai:1: ",
            "".into(),
        ),
        (
            "main.wgsl",
            "light.wgsl",
            "\n\nfn shade(",
            "light.wgsl:3: ",
            "fn shade() -> f32 { return 0.0; }".into(),
        ),
    ];
    for (asset, file, bad, error, good) in saves {
        let command = format!("digest {asset}");
        let before = probe.ask(&command);
        game.asset(file, bad);
        probe.prints(&format!("error: {error}"));
        assert_eq!(probe.ask(&command), before, "{file}");
        game.asset(file, good);
        probe.changes(&[asset]);
        assert_ne!(probe.ask(&command), before, "{file}");
    }

    assert_says(&probe.ask("size never.png"), &["error: never.png: "]);
    game.asset("never.png", png(3, 3, [1; 3]));
    probe.changes(&["never.png"]);
    assert_eq!(probe.ask("size never.png"), "3x3");
}

#[test]
fn every_product_equals_a_sealed_builds() {
    let Some(platformer) = corpus("game-platformer") else { return };
    let products = |name: &str, flags: &str| {
        let game = Game::new(name);
        game.copy(&platformer, "assets");
        game.copy(fixture("stories/props"), "assets/props");
        game.asset("main.wgsl", shader("return vec4f(shade());"));
        game.asset("light.wgsl", "fn shade() -> f32 { return 1.0; }");
        let rules = r#"scene_script("props", "std/props"); atlas("ui.atlas", "sprites/[cp]*.png");
            variant("sprites/blob_shadow.png", #{ format: "gpu", mips: true });
            generate("made.txt", || read_text("data/text.csv"));"#;
        game.asset("build.rhai", rules);
        let mut probe = Probe::start(&game, flags);
        let unnamed = "\tui.atlas#page0\tsprites/blob_shadow.png?format=gpu&mips=true\
                       \tmodels/Textures/colormap.png?format=gpu&mips=true";
        let paths = probe.ask("all") + unnamed;
        let digest = |path: &str| (path.to_owned(), probe.ask(&format!("digest {path}")));
        paths.split('\t').map(digest).collect::<Vec<_>>()
    };
    // Each has a cache of its own, so the two really cook.
    let (sealed, live) = (products("all-sealed", ""), products("all-live", LIVE));
    assert!(sealed.len() > 60);
    for (sealed, live) in sealed.iter().zip(&live) {
        assert!(!sealed.1.starts_with("error"), "{sealed:?}");
        assert_eq!(sealed, live);
    }
    assert_eq!(sealed.len(), live.len());
}

#[test]
fn assets_cook_once_and_only_when_asked_for() {
    let game = Game::new("on-demand");
    (0..5).for_each(|index| game.asset(&format!("{index}.txt"), index.to_string()));
    game.asset("logo.png", png(8, 8, [1; 3]));
    let mut probe = None;
    assert_eq!(game.steps_during(|| probe = Some(Probe::start(&game, LIVE))), 0);
    let mut probe = probe.unwrap();

    assert_eq!(game.steps_during(|| assert_eq!(probe.ask("race 0.txt"), ["0"; 8].join("\t"))), 1);
    assert_eq!(probe.ask("poll 1.txt"), "Pending");
    probe.until("poll 1.txt", r#"Ready(Ok("1"))"#);
    probe.ask("warm");
    let records = || asset_tests::files(&game.path("../cache/steps")).len();
    probe.eventually("6", |_| Some(records().to_string()).filter(|count| count != "6"));

    // The cache may go at any time. It is moved, since deleting it fails while the cooker still adds to it.
    fs::rename(game.path("../cache"), game.path("../old-cache")).unwrap();
    game.asset("0.txt", "1");
    probe.until("text 0.txt", "1");
    assert_eq!(probe.ask("size logo.png"), "8x8");
}

#[test]
fn a_rust_generator_runs_in_the_cooking_process_whatever_it_prints() {
    let game = Game::new("rust-generator");
    let build = r#"fn main() {
        println!("starting");
        let profile = std::env::var("PROFILE").unwrap();
        asset_build::Build::new()
            .generate("loud.txt", move |context| {
                println!("generating\n{{\"Changed\":[]}}");
                Ok(format!("{} {profile}", context.read_text("quiet.txt")?.to_uppercase()))
            })
            .run();
    }"#;
    game.write("build.rs", build);
    game.asset("quiet.txt", "one");
    let mut probe = Probe::start(&game, LIVE);
    assert_eq!(probe.ask("text loud.txt"), "ONE debug");
    game.asset("quiet.txt", "two");
    probe.until("text loud.txt", "TWO debug");
    probe.prints("generating");

    // A running game neither blocks the next build nor is hurt by it.
    game.write("build.rs", game.read("build.rs").replace("to_uppercase", "to_lowercase"));
    assert_eq!(Probe::start(&game, LIVE).ask("text loud.txt"), "two debug");
    game.asset("quiet.txt", "three");
    probe.until("text loud.txt", "THREE debug");
}

#[cfg(target_os = "linux")]
#[test]
fn the_cooking_process_is_restarted_and_ends_with_the_game() {
    let game = Game::new("lifetime");
    game.asset("a.txt", "one");
    let mut probe = Probe::start(&game, LIVE);
    assert_eq!(probe.ask("text a.txt"), "one");
    let [first] = probe.children()[..] else { panic!("the game should have one child") };
    let open = fs::read_dir(format!("/proc/{first}/fd")).unwrap().flatten();
    let open: Vec<_> = open.flat_map(|file| fs::read_link(file.path())).collect();
    assert!(open.len() >= 3 && !open.iter().any(|it| it.to_string_lossy().starts_with("socket:")));

    assert!(
        game.command("sh").args(["-c", &format!("kill -9 {first}")]).status().unwrap().success()
    );
    game.asset("a.txt", "two");
    probe.changes(&["a.txt"]);
    assert_eq!(probe.ask("text a.txt"), "two");

    let [second] = probe.children()[..] else { panic!("the game should have one child") };
    drop(probe);
    // Until something reaps it, a process that has ended is listed with no program.
    eventually(|| {
        fs::read_link(format!("/proc/{second}/exe")).ok().map(|it| format!("{it:?} runs"))
    });
}

#[test]
fn a_live_binary_without_its_project_says_so() {
    let game = Game::new("moved");
    game.asset("a.txt", "one");
    drop(Probe::start(&game, LIVE));
    let program = game.build(LIVE);
    fs::rename(game.path(""), game.path("").with_file_name("elsewhere")).unwrap();
    let answer = Probe::launch(&Game::new("another-machine"), &program).ask("first");
    assert_says(&answer, &["error: this is a live build", "without the `dev` feature"]);
}

#[test]
fn a_root_that_is_replaced_is_still_watched() {
    let game = Game::new("replaced-root");
    game.asset("a.txt", "0");
    let mut probe = Probe::start(&game, LIVE);
    assert_eq!(probe.ask("text a.txt"), "0");

    fs::remove_dir_all(game.path("assets")).unwrap();
    thread::sleep(Duration::from_millis(100));
    game.asset("a.txt", "1");
    probe.until("text a.txt", "1");
    game.write("next/a.txt", "2");
    fs::rename(game.path("assets"), game.path("old")).unwrap();
    fs::rename(game.path("next"), game.path("assets")).unwrap();
    probe.until("text a.txt", "2");
    game.asset("a.txt", "3");
    probe.until("text a.txt", "3");
}
