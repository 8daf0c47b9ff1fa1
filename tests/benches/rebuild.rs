//! Rebuilding after a one-line code edit, beside `include_dir` and `rust-embed`.

use asset_tests::Game;

use crate::inputs::{fill, without_pipeline};
use crate::measure::{Cost, cost, median};
use crate::report::{Target, compare};

const FILES: u64 = 2000;
const BYTES: usize = 256 << 20;
const RUNS: usize = 5;

const PATH: &str = "let path = std::env::args().next().unwrap();";

/// The median cost of `cargo COMMAND` after an edit.
fn rebuild(game: &Game, command: &str) -> Cost {
    game.cargo(command);
    let source = game.read("src/main.rs");
    median((0..RUNS).map(|run| {
        let edit = format!("fn main() {{ println!(\"{run}\");");
        game.write("src/main.rs", source.replace("fn main() {", &edit));
        let cost = cost(game.command(env!("CARGO")).args(command.split(' ')));
        game.write("src/main.rs", &source);
        cost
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

pub fn after_a_code_edit() {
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

    for command in ["build", "build --release", "check"] {
        let theirs = rebuild(&include_dir, command);
        println!("cargo {command}, {FILES} files, {} MB", BYTES >> 20);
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
            let ours = rebuild(game, command);
            compare(name, ours, "include_dir", theirs, Target::Ahead(10.0));
            compare("  memory", ours.peak, "include_dir", theirs.peak, Target::Ahead(2.0));
        }
    }
}
