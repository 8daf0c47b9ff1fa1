//! Rebuilding after a one-line code edit, beside `include_dir` and `rust-embed`. Needs GNU time.

use std::time::Duration;

use asset_tests::Game;
use asset_tests::timing::{fill, median, time, without_pipeline};

const FILES: u64 = 2000;
const BYTES: usize = 256 << 20;
const RUNS: usize = 5;

const PATH: &str = "let path = std::env::args().next().unwrap();";

/// The median time of `cargo COMMAND` after an edit, and the peak memory of any process in MB.
fn rebuild(game: &Game, command: &str) -> (Duration, u64) {
    game.cargo(command);
    let source = game.read("src/main.rs");
    median((0..RUNS).map(|run| {
        let edit = format!("fn main() {{ println!(\"{run}\");");
        game.write("src/main.rs", source.replace("fn main() {", &edit));
        let mut timed = game.command("time");
        timed.args(["-f", "%M", "-o", "../memory", env!("CARGO"), "-q"]).args(command.split(' '));
        let time = time(|| assert!(timed.status().unwrap().success()));
        game.write("src/main.rs", &source);
        (time, game.read("../memory").trim().parse::<u64>().unwrap() / 1024)
    }))
}

fn peer(name: &str, dependency: &str, items: &str, lookup: &str) -> Game {
    let game = without_pipeline(Game::new(name), dependency);
    game.write(
        "src/main.rs",
        format!("{items}\nfn main() {{ {PATH} std::hint::black_box({lookup}); }}"),
    );
    game
}

fn main() {
    let include_dir = peer(
        "bench-include-dir",
        "include_dir = \"0.7\"",
        r#"static ALL: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets");"#,
        "ALL.get_file(path)",
    );
    let rust_embed = peer(
        "bench-rust-embed",
        "rust-embed = { version = \"8\", features = [\"debug-embed\"] }",
        r#"#[derive(rust_embed::Embed)] #[folder = "assets"] struct All;"#,
        "All::get(&path)",
    );
    let (all, one) = (Game::new("bench-all"), Game::new("bench-one"));
    all.main(&format!("{PATH} std::hint::black_box(assets::find::<Bytes>(path).ok());"));
    one.main("std::hint::black_box(assets::d0::F0_BIN.get());");
    let library = Game::new("bench-library");
    library.write("src/lib.rs", "asset_macros::include_assets!(pub mod assets);");
    let in_library = all
        .read("src/main.rs")
        .replace("asset_macros::include_assets!(pub mod assets)", "use bench_library::assets");
    library.write("src/main.rs", in_library);
    for game in [&include_dir, &rust_embed, &all, &one, &library] {
        fill(game, FILES, BYTES / FILES as usize);
    }

    println!(
        "{FILES} files, {} MB; in brackets, how many times less than include_dir",
        BYTES >> 20
    );
    for command in ["build", "build --release", "check"] {
        let (their_time, their_memory) = rebuild(&include_dir, command);
        println!("cargo {command}\n  {:<24}{their_time:.2?}, {their_memory} MB", "include_dir");
        let live = format!("{command} --features dev");
        let rows = [
            ("rust-embed", &rust_embed, command),
            ("ours, calling find", &all, command),
            ("ours, naming one asset", &one, command),
            ("ours, live", &all, &live),
            ("in a library, with find", &library, command),
            ("in a library, live", &library, &live),
        ];
        for (name, game, command) in rows.into_iter().filter(|row| !row.2.contains("--release --"))
        {
            let (time, memory) = rebuild(game, command);
            let ratios = (their_time.div_duration_f64(time), their_memory as f64 / memory as f64);
            println!("  {name:<24}{time:.2?} ({:.1}), {memory} MB ({:.1})", ratios.0, ratios.1);
        }
    }
}
