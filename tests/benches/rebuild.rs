//! Rebuilding after a one-line code edit, and after saving one asset.

use std::time::SystemTime;

use asset_tests::samples::noise;
use asset_tests::{Game, files};

use crate::inputs::{fill, without_pipeline};
use crate::measure::{Bytes, Cost, cost, median};
use crate::report::{Target, compare};

const FILES: u64 = 2000;
const FILE_SIZE: usize = (256 << 20) / FILES as usize;
const RUNS: usize = 5;

/// A path that the compiler cannot foresee.
const PATH: &str = "std::env::args().next().unwrap()";

pub fn after_a_code_edit() {
    let (include_dir, rust_embed) = (include_dir(), rust_embed());
    let (all, library) =
        (with_find("bench-all", FILES), in_a_library("bench-library", FILES, FILE_SIZE));
    let one = Game::new("bench-one").optimised();
    fill(&one, FILES, FILE_SIZE);
    one.main("std::hint::black_box(assets::d0::F0_BIN.get());");
    let (empty, linked) = (empty(), bare_link());

    for command in ["build", "build --release", "check"] {
        println!(
            "cargo {command}, {FILES} files, {} MB",
            (FILES as usize * FILE_SIZE).div_ceil(1 << 20)
        );
        let [by_include_dir, by_rust_embed, by_nothing, by_linker] =
            [&include_dir, &rust_embed, &empty, &linked].map(|game| edit(game, command));
        compare("floor: an empty crate", by_nothing, "include_dir", by_include_dir, Target::None);
        compare("floor: a bare link", by_linker, "include_dir", by_include_dir, Target::None);
        compare("  memory", by_linker.peak, "include_dir", by_include_dir.peak, Target::None);

        let live = format!("{command} --features dev");
        let mut rows = vec![
            ("calling find", &all, command),
            ("naming one asset", &one, command),
            ("in a library, calling find", &library, command),
        ];
        if !command.contains("--release") {
            rows.extend([("live", &all, &*live), ("in a library, live", &library, &live)]);
        }
        for (name, game, command) in rows {
            let ours = edit(game, command);
            for (peer, theirs) in [("include_dir", by_include_dir), ("rust-embed", by_rust_embed)] {
                compare(name, ours, peer, theirs, Target::Ahead(10.0));
                compare("  memory", ours.peak, peer, theirs.peak, Target::Ahead(2.0));
            }
        }
    }
}

pub fn after_saving_an_asset() {
    let (whole, quarter) = (with_find("bench-all", FILES), with_find("bench-quarter", FILES / 4));
    let [(ours, written), (_, written_in_quarter), (theirs, _)] =
        [&whole, &quarter, &include_dir()].map(save);
    compare("cargo build", ours, "include_dir", theirs, Target::Ahead(5.0));
    // Each library's size is down to chance.
    let (what, peer) = ("written to OUT_DIR and the cache", "a quarter of the files");
    compare(what, written, peer, written_in_quarter, Target::Within(1.25));
}

pub fn with_many_constants() {
    const COUNT: u64 = 10_000;
    const ALLOWANCE: f64 = 0.3;

    let game = Game::new("bench-constants").optimised();
    fill(&game, COUNT, 16);
    game.main("std::hint::black_box(assets::d0::F0_BIN.get());");
    let library = in_a_library("bench-constants-library", COUNT, 16);
    let numbers = without_pipeline(Game::new("bench-numbers"), "");
    let number = |index| format!("/// File {index}.\npub const F{index}_BIN: u32 = {index};\n");
    numbers.write("src/numbers.rs", (0..COUNT).map(number).collect::<String>());
    numbers.write("src/main.rs", "#[allow(dead_code)] mod numbers;\nfn main() {}");

    for command in ["build", "check"] {
        println!("cargo {command}, {COUNT} constants");
        let nothing = edit(&empty(), command);
        let target = Target::Within(1.0 + ALLOWANCE / nothing.wall.as_secs_f64());
        for (name, game) in [
            ("floor: plain numbers", &numbers),
            ("in the edited crate", &game),
            ("in a library", &library),
        ] {
            compare(name, edit(game, command), "an empty crate", nothing, target);
        }
    }
}

/// The median cost of `cargo COMMAND` after an edit.
fn edit(game: &Game, command: &str) -> Cost {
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

/// The median cost of `cargo build` after a save, and of the bytes that the build script wrote.
fn save(game: &Game) -> (Cost, Bytes) {
    let folders = [game.out_dir(""), game.path("../cache")];
    let saves = (0..RUNS).map(|run| {
        game.asset(&format!("d0/f{run}.bin"), noise(FILES + run as u64, 1000));
        let start = SystemTime::now();
        let cost = cost(game.command(env!("CARGO")).arg("build"));
        let folders = folders.iter().filter(|folder| folder.exists());
        let all = folders.flat_map(|folder| files(folder)).map(|file| file.metadata().unwrap());
        let written = all.filter(|file| file.modified().unwrap() > start).map(|file| file.len());
        (cost, Bytes(written.sum()))
    });
    let (costs, bytes): (Vec<_>, Vec<_>) = saves.unzip();
    (median(costs), median(bytes))
}

/// A game whose binary holds all of its assets.
fn with_find(name: &str, count: u64) -> Game {
    let game = Game::new(name).optimised();
    fill(&game, count, FILE_SIZE);
    game.main(&format!("std::hint::black_box(assets::find::<Bytes>({PATH}).ok());"));
    game
}

fn in_a_library(name: &str, count: u64, size: usize) -> Game {
    let game = Game::new(name).optimised();
    fill(&game, count, size);
    game.write("src/lib.rs", "asset_macros::include_assets!(pub mod assets);");
    let library = name.replace('-', "_");
    write_main(&game, "", &format!("{library}::assets::find::<asset_runtime::Bytes>({PATH}).ok()"));
    game
}

fn include_dir() -> Game {
    let game = without_pipeline(Game::new("bench-include-dir"), "include_dir = \"0.7\"");
    fill(&game, FILES, FILE_SIZE);
    let all = r#"static ALL: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets");"#;
    write_main(&game, all, &format!("ALL.get_file({PATH})"));
    game
}

fn rust_embed() -> Game {
    let dependency = "rust-embed = { version = \"8\", features = [\"debug-embed\"] }";
    let game = without_pipeline(Game::new("bench-rust-embed"), dependency);
    fill(&game, FILES, FILE_SIZE);
    let all = r#"#[derive(rust_embed::Embed)] #[folder = "assets"] struct All;"#;
    write_main(&game, all, &format!("All::get(&{PATH})"));
    game
}

fn empty() -> Game {
    let game = without_pipeline(Game::new("bench-empty"), "");
    write_main(&game, "", "()");
    game
}

/// A crate with no dependency, linked to one ready object of as many bytes.
fn bare_link() -> Game {
    let game = without_pipeline(Game::new("bench-bare-link"), "");
    game.write("all.bin", noise(0, FILES as usize * FILE_SIZE));
    game.write("all.s", ".section .rodata\n.globl ALL\nALL: .incbin \"all.bin\"\n");
    cost(game.command("cc").args(["-c", "all.s"]));
    let directives = "cargo::rerun-if-changed=all.o\ncargo::rustc-link-arg=all.o";
    game.write("build.rs", format!("fn main() {{ println!({directives:?}); }}"));
    write_main(&game, r#"unsafe extern "C" { safe static ALL: u8; }"#, "&ALL");
    game
}

fn write_main(game: &Game, items: &str, value: &str) {
    game.write("src/main.rs", format!("{items}\nfn main() {{ std::hint::black_box({value}); }}"));
}
