//! What a new project waits for: compiling our crates, and cooking on an empty cache.

use asset_tests::{Game, corpus};

use crate::inputs::without_pipeline;
use crate::measure::{Cost, cost, emptied, in_turns};
use crate::report::{Target, compare};

const PEER: &str = "gltf = \"1\"\nimage = \"0.25\"\nnaga = \"31\"\nrhai = \"1\"";
const FLAT: &str = r#"asset-build = { default-features = false, features = ["texture", "data", "sound", "font"], "#;

/// In CPU time, since the wall time of a build depends on the cores more than on the crates.
pub fn compiling() {
    let peer = without_pipeline(Game::new("bench-first-peer"), PEER);
    peer.write("src/main.rs", "fn main() {}");
    let theirs = from_nothing(peer);
    let row = |what, game, most| {
        let peer = "image, gltf, naga, rhai";
        compare(what, from_nothing(game).cpu, peer, theirs.cpu, Target::Within(most));
    };
    let game = || Game::new("bench-first");
    let flat = |game: Game| {
        game.write("Cargo.toml", game.read("Cargo.toml").replace("asset-build = { ", FLAT));
        game
    };
    row("default features", game(), 1.5);
    row("  with the profile overrides", game().optimised(), 1.5);
    row("a 2D game", flat(game()), 1.0);
    row("  with the profile overrides", flat(game()).optimised(), 1.0);
}

pub fn cooking() {
    for name in ["game-platformer", "kaykit-adventurers", "highpoly-dutch-ship"] {
        let Some(assets) = corpus(name) else { return };
        let (plain, optimised) = (Game::new("bench-plain"), Game::new("bench-fast").optimised());
        [&plain, &optimised].iter().for_each(|game| game.copy(&assets, "assets"));
        let [without, with, check, live_check] = in_turns(
            3,
            [
                &|| on_an_empty_cache(&plain, "build"),
                &|| on_an_empty_cache(&optimised, "build"),
                &|| on_an_empty_cache(&optimised, "check"),
                &|| on_an_empty_cache(&optimised, "check --features dev"),
            ],
        );
        println!("{name}");
        compare("no profile overrides", without, "with them", with, Target::Within(3.0));
        compare("  in CPU time", without.cpu, "with them", with.cpu, Target::Within(3.0));
        compare("cargo check", check, "cargo build", with, Target::None);
        compare("cargo check --features dev", live_check, "cargo build", with, Target::None);
    }
}

/// With Cargo's defaults, but that a crate by `path` compiles as one from a registry does.
fn from_nothing(game: Game) -> Cost {
    game.cargo("fetch");
    let mut build = game.command(env!("CARGO"));
    build.env("CARGO_TARGET_DIR", game.path("target")).env("CARGO_INCREMENTAL", "0");
    cost(build.env_remove("CARGO_PROFILE_DEV_DEBUG").arg("build"))
}

fn on_an_empty_cache(game: &Game, command: &str) -> Cost {
    game.cargo(command);
    emptied(game.path("../cache"));
    // A save makes Cargo run the build script again.
    game.asset("note.txt", command);
    cost(game.command(env!("CARGO")).args(command.split(' ')))
}
