//! A game for each target, as a program, a shared library and a static library.

use std::fs;
use std::path::{Path, PathBuf};

use asset_tests::cross::{Cross, WEB};
use asset_tests::samples::{gltf, noise, png};
use asset_tests::{Game, fixture};

use super::holds;
use super::pack_files::PACKED;

const TRIPLES: [&str; 8] = [
    "x86_64-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "x86_64-pc-windows-gnu",
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "aarch64-apple-ios",
    "aarch64-linux-android",
    WEB,
];

fn named() -> Vec<u8> {
    noise(1, 5000)
}

fn unnamed() -> Vec<u8> {
    noise(2, 100)
}

/// A package whose library is of `crate_types`, with as little to compile for each target as can be.
pub(super) fn library(name: &str, crate_types: &[&str]) -> Game {
    let game = Game::new(name);
    let lean = r#"asset-runtime = { default-features = false, features = ["zstd"],"#;
    game.write("Cargo.toml", game.read("Cargo.toml").replace("asset-runtime = {", lean));
    game.depend(&format!("[lib]\ncrate-type = {crate_types:?}"));
    fs::remove_file(game.path("src/main.rs")).unwrap();
    game
}

fn add_assets(game: &Game) {
    // BC7 on every target, which spares the phones' encoders.
    game.asset("build.rhai", r#"settings("hull.png", #{ gpu: "desktop" });"#);
    game.asset("ship.gltf", gltf("hull.png", 10497));
    game.asset("hull.png", png(8, 8, [9, 9, 9]));
    game.asset("dot.png", png(1, 1, [1, 2, 3]));
    game.asset("answer.txt", "42");
    game.asset("empty.bin", "");
    game.asset("named.bin", named());
    game.asset("unnamed.bin", unnamed());
    let play = fs::read_to_string(fixture("cross/play.rs")).unwrap();
    game.write("src/lib.rs", format!("asset_macros::include_assets!(mod assets);\n{play}"));
}

/// Exports the pack file of the package `name`, and returns it.
#[track_caller]
pub(super) fn pack_file(game: &Game, name: &str, triple: &str) -> PathBuf {
    let mut export = game.command(env!("CARGO_BIN_EXE_cargo-assets-under-test"));
    export.args(["build", "--root", "assets", "--out", "dist", "--pack-files", name]);
    let output = export.args(["--target", triple]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    game.path(&format!("dist/{name}.pack"))
}

#[track_caller]
fn assert_holds_only_what_is_named(file: &Path) {
    let bytes = fs::read(file).unwrap();
    assert!(holds(&bytes, named()), "{} lacks an asset", file.display());
    assert!(!holds(&bytes, unnamed()), "{} holds an asset that it never names", file.display());
}

#[test]
fn a_program_and_a_shared_library_hold_their_assets() {
    let game = library("cross-linked", &["lib", "cdylib"]);
    add_assets(&game);
    game.write("src/bin/program.rs", "fn main() { assert_eq!(cross_linked::play(), 42); }");
    for triple in TRIPLES {
        let Some(cross) = Cross::new(&game, triple) else { continue };
        let built = cross.build("");
        let program = built.join(cross.program("program"));
        assert_holds_only_what_is_named(&program);
        cross.run(&program);

        let library = built.join(cross.file_name("cdylib", "cross_linked"));
        assert_holds_only_what_is_named(&library);
        // There, the host is a page.
        if triple != WEB {
            cross.run(&cross.host("dylib", &library));
        }
    }
}

#[test]
fn a_static_library_holds_its_own_assets_and_those_of_an_asset_crate() {
    let game = library("cross-static", &["staticlib"]);
    add_assets(&game);
    // Being a program too is no reason to leave them out.
    game.write("src/bin/unused.rs", "fn main() {}");

    let art = library("cross-art", &["lib"]);
    art.asset("title.txt", "from another crate");
    art.write("src/lib.rs", "asset_macros::include_assets!(pub mod assets);");
    game.depend(&format!("[dependencies.cross-art]\npath = {:?}", art.path("")));
    let check =
        r#"assert_eq!(&*cross_art::assets::TITLE_TXT.get(), "from another crate"); let ship"#;
    game.write("src/lib.rs", game.read("src/lib.rs").replace("let ship", check));

    for triple in TRIPLES {
        let Some(cross) = Cross::new(&game, triple) else { continue };
        let library = cross.build("--lib").join(cross.file_name("staticlib", "cross_static"));
        let program = cross.host("static", &library);
        assert_holds_only_what_is_named(&program);
        assert!(holds(&fs::read(&program).unwrap(), "from another crate"), "{triple}");
        cross.run(&program);
    }
}

#[test]
fn a_program_for_windows_or_arm_maps_the_pack_file_beside_it() {
    let game = library("cross-packed", &["lib"]);
    add_assets(&game);
    game.write("src/bin/packed.rs", "fn main() { assert_eq!(cross_packed::play(), 42); }");
    for triple in ["x86_64-pc-windows-gnu", "aarch64-unknown-linux-gnu"] {
        let Some(cross) = Cross::new(&game, triple) else { continue };
        let name = cross.program("packed");
        let built = cross.build(PACKED).join(&name);
        assert!(!holds(&fs::read(&built).unwrap(), named()), "{triple}");
        // In the target folder, it finds the build's own copy.
        cross.run(&built);

        let installed = pack_file(&game, "cross-packed", triple).with_file_name(name);
        fs::copy(built, &installed).unwrap();
        cross.run(&installed);
    }
}
