//! What a release binary holds.

use std::fs;

use asset_tests::samples::{gltf, noise, png};
use asset_tests::{Game, workspace};

use super::holds;

#[test]
fn a_binary_holds_only_the_assets_that_it_can_reach() {
    let game = Game::new("stripped");
    let content = |index: u64| noise(index, 64);
    (0..2000)
        .for_each(|index| game.asset(&format!("d{}/f{index}.bin", index / 100), content(index)));
    game.asset("ship.gltf", gltf("hull.png", 10497));
    game.asset("hull.png", png(4, 4, [0; 3]));
    let held = |code: &str| {
        game.main(&format!("std::hint::black_box({code}); assets::changes().count();"));
        let program = fs::read(game.build("--release")).unwrap();
        let files = (0..2000).filter(|&index| holds(&program, content(index))).count();
        (files, holds(&program, "«KTX 20»".chars().map(|c| c as u8).collect::<Vec<_>>()))
    };
    assert_eq!(held("assets::d3::F321_BIN.get()"), (1, false));
    assert_eq!(held("assets::SHIP_GLTF.get()"), (0, true));
    assert_eq!(held("assets::d3::folder()"), (100, false));
    assert_eq!(held(r#"assets::find::<Bytes>("d3/f321.bin").is_ok()"#), (2000, true));
}

#[test]
fn a_release_holds_no_tools_even_when_another_crate_turns_on_dev() {
    let game = Game::new("no-tools");
    let manifest = Game::manifest("eager")
        .replace("asset-runtime = { ", "asset-runtime = { features = [\"dev\"], ");
    game.write("../eager/Cargo.toml", manifest);
    game.write("../eager/src/lib.rs", "");
    game.depend("eager = { path = \"../eager\" }");
    game.asset("a.png", png(4, 4, [0; 3]));
    game.asset("debug/grid.txt", "only for developers");
    game.asset("build.rhai", r#"if target.release { shun("debug/**"); }"#);
    game.main(
        r#"let found = assets::find::<Texture>("a.png").unwrap().get();
        print!("{} {} {}", found.pixels().len(), assets::changes().count(), assets::folder().walk().count());"#,
    );
    let client = ["asset-cooker", "cooking process", "asset_runtime4live"];
    let live = fs::read(game.build("")).unwrap();
    assert!(client.iter().all(|part| holds(&live, part)));

    let flags = "--release --features release";
    let program = fs::read(game.build(flags)).unwrap();
    let tools = [
        "rhai",
        "notify",
        "bc7enc",
        "meshopt",
        "ufbx",
        "naga",
        "asset_build",
        "only for developers",
    ];
    for part in client.iter().chain(&tools) {
        assert!(!holds(&program, part), "the binary holds `{part}`");
    }
    for path in [game.path("..").canonicalize().unwrap(), game.target_dir().into()] {
        assert!(!holds(&program, path.to_str().unwrap()), "the binary holds {path:?}");
    }
    // Any Rust library leaves the paths of its source files in panic messages, and nothing else may.
    let checkout = workspace().to_str().unwrap();
    for start in memchr::memmem::find_iter(&program, checkout) {
        assert!(program[start + checkout.len()..].starts_with(b"/asset-runtime/src/"));
    }

    let tree = game.cargo("tree --edges normal,no-proc-macro --prefix none --features release");
    assert!(tree.contains("asset-runtime"));
    for tool in ["asset-build", "rhai", "notify", "image", "naga", "ufbx", "meshopt"] {
        assert!(!tree.lines().any(|line| line.starts_with(&format!("{tool} "))), "{tree}");
    }
    let program = game.build(flags);
    fs::remove_dir_all(game.path("assets")).unwrap();
    assert_eq!(game.command(program).output().unwrap().stdout, b"64 0 1");
}

#[test]
fn a_release_build_sees_a_file_that_was_overwritten_with_an_older_time() {
    let game = Game::new("unzipped");
    game.main(r#"print!("{}", assets::A_TXT.get());"#);
    for text in ["old", "new"] {
        game.write("assets/a.txt", text);
        let file = fs::File::options().write(true).open(game.path("assets/a.txt")).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        assert_eq!(game.run("--release"), text);
    }
}
