//! Assets that come as crates.

use std::fs;

use asset_tests::samples::png;
use asset_tests::{Game, files, tool, workspace};

/// A library that ships cooked handles.
fn cooked_pack(game: &Game, name: &str) {
    let write = |path: &str, content: &str| game.write(&format!("../{name}/{path}"), content);
    write("Cargo.toml", &Game::manifest(name));
    write("build.rs", &game.read("build.rs"));
    write("src/lib.rs", "asset_macros::include_assets!(pub mod assets);");
    write("assets/name.txt", name);
    write("assets/same.txt", "the same in every pack");
    game.depend(&format!("{name} = {{ path = \"../{name}\" }}"));
}

#[test]
fn two_packs_and_the_game_link_into_one_binary() {
    let game = Game::new("two-packs");
    cooked_pack(&game, "forest");
    cooked_pack(&game, "desert");
    game.asset("name.txt", "game");
    game.main(
        r#"assert_ne!(forest::assets::SAME_TXT, desert::assets::SAME_TXT);
        assert_eq!(*forest::assets::SAME_TXT.get(), *desert::assets::SAME_TXT.get());
        for name in [forest::assets::NAME_TXT, desert::assets::find("name.txt").unwrap(), assets::NAME_TXT] {
            print!("{} ", name.get());
        }"#,
    );
    for flags in ["", "--features dev"] {
        assert_eq!(game.run(flags), "forest desert game");
    }
}

#[test]
fn a_game_mounts_the_sources_and_modules_of_a_pack() {
    let game = Game::new("source-pack");
    game.write(
        "../kit/Cargo.toml",
        "[package]\nname = \"kit\"\nversion = \"0.1.0\"\nedition = \"2024\"",
    );
    let library = r#"pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");"#;
    game.write("../kit/src/lib.rs", library);
    game.write("../kit/assets/grass.png", png(8, 8, [0, 99, 0]));
    game.write(
        "../kit/assets/rules.rhai",
        r#"fn shrink(size) { settings("kit/*.png", #{ max_size: size }); }"#,
    );
    game.depend("[build-dependencies.kit]\npath = \"../kit\"");
    game.write(
        "build.rs",
        r#"fn main() { asset_build::Build::new().mount("kit", kit::ASSETS).run(); }"#,
    );
    game.asset("build.rhai", r#"import "kit/rules" as kit; kit::shrink(2);"#);
    game.main(r#"print!("{}", assets::kit::GRASS_PNG.get().width());"#);
    assert_eq!(game.run(""), "2");
}

#[test]
fn a_pack_survives_packaging_and_builds_without_touching_its_sources() {
    let Some(tar) = tool("tar") else { return };
    let pack = Game::new("shipped-pack");
    fs::remove_file(pack.path("src/main.rs")).unwrap();
    pack.write("src/lib.rs", "asset_macros::include_assets!(pub mod assets);");
    pack.asset("deep/tile.png", png(4, 4, [5; 3]));
    pack.write(
        "Cargo.toml",
        pack.read("Cargo.toml").replace("{ path", "{ version = \"0.1\", path"),
    );
    // The packaged manifest names versions alone, and none is published.
    let patch = |name| format!("{name} = {{ path = {:?} }}\n", workspace().join(name));
    let patches = ["asset-build", "asset-macros", "asset-runtime"].map(patch).concat();
    pack.write("../.cargo/config.toml", format!("[patch.crates-io]\n{patches}"));
    // Cargo builds the package, and fails if that changed its sources.
    pack.cargo("package");

    let game = Game::new("uses-shipped-pack");
    let archive = game.target_dir().join("package/shipped-pack-0.1.0.crate");
    assert!(game.command(tar).args(["-C", "..", "-xf"]).arg(archive).status().unwrap().success());
    let sources = game.path("../shipped-pack-0.1.0");
    let times =
        || files(&sources).into_iter().map(|it| (it.metadata().unwrap().modified().unwrap(), it));
    for file in files(&sources) {
        let mut permissions = file.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(file, permissions).unwrap();
    }
    let before: Vec<_> = times().collect();
    game.depend(&format!("shipped-pack = {{ path = {sources:?} }}\n[patch.crates-io]\n{patches}"));
    game.main(r#"print!("{}", shipped_pack::assets::deep::TILE_PNG.get().width());"#);
    assert_eq!(game.run(""), "4");
    assert_eq!(times().collect::<Vec<_>>(), before);
}

#[test]
fn documentation_on_docs_rs_cooks_nothing() {
    let pack = Game::new("documented-pack").env("DOCS_RS", "1");
    fs::remove_file(pack.path("src/main.rs")).unwrap();
    pack.write("src/lib.rs", "asset_macros::include_assets!(pub mod assets);");
    pack.asset("tile.png", png(4, 4, [5; 3]));
    pack.asset("tile.png.asset.toml", "mips = true");
    pack.asset("build.rhai", r#"generate("made.txt", || { throw "never run" });"#);
    pack.write("src/lib.rs", pack.read("src/lib.rs") + "pub use assets::MADE_TXT;");
    assert_eq!(pack.steps_during(|| drop(pack.cargo("doc --no-deps"))), 0);
    let page = pack.target_dir().join("doc/documented_pack/assets/constant.TILE_PNG.html");
    assert!(fs::read_to_string(page).unwrap().contains("tile.png, mips = true"));
}
