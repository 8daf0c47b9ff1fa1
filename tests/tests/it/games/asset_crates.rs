//! Assets that come as crates.

use std::fs;

use asset_tests::samples::png;
use asset_tests::{Game, files, tool, workspace};

/// A library that ships cooked handles.
fn cooked_crate(game: &Game, name: &str) {
    let write = |path: &str, content: &str| game.write(&format!("../{name}/{path}"), content);
    write("Cargo.toml", &Game::manifest(name));
    write("build.rs", &game.read("build.rs"));
    write("src/lib.rs", "asset_macros::include_assets!(pub mod assets);");
    write("assets/name.txt", name);
    write("assets/same.txt", "the same in every crate");
    game.depend(&format!("{name} = {{ path = \"../{name}\" }}"));
}

#[test]
fn two_asset_crates_and_the_game_link_into_one_binary() {
    let game = Game::new("two-asset-crates");
    cooked_crate(&game, "forest");
    cooked_crate(&game, "desert");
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
fn a_game_mounts_the_sources_and_modules_of_a_crate() {
    let game = Game::new("source-crate");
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
fn an_asset_crate_survives_packaging_and_builds_without_touching_its_sources() {
    let Some(tar) = tool("tar") else { return };
    let library = Game::new("shipped-crate");
    fs::remove_file(library.path("src/main.rs")).unwrap();
    library.write("src/lib.rs", "asset_macros::include_assets!(pub mod assets);");
    library.asset("deep/tile.png", png(4, 4, [5; 3]));
    library.write(
        "Cargo.toml",
        library.read("Cargo.toml").replace("{ path", "{ version = \"0.1\", path"),
    );
    // The packaged manifest names versions alone, and none is published.
    let patch = |name| format!("{name} = {{ path = {:?} }}\n", workspace().join(name));
    let patches =
        ["asset-build", "asset-kernels", "asset-macros", "asset-runtime"].map(patch).concat();
    library.write("../.cargo/config.toml", format!("[patch.crates-io]\n{patches}"));
    // Cargo builds the package, and fails if that changed its sources.
    library.cargo("package");

    let game = Game::new("uses-shipped-crate");
    let archive = game.target_dir().join("package/shipped-crate-0.1.0.crate");
    assert!(game.command(tar).args(["-C", "..", "-xf"]).arg(archive).status().unwrap().success());
    let sources = game.path("../shipped-crate-0.1.0");
    let times =
        || files(&sources).into_iter().map(|it| (it.metadata().unwrap().modified().unwrap(), it));
    for file in files(&sources) {
        let mut permissions = file.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(file, permissions).unwrap();
    }
    let before: Vec<_> = times().collect();
    game.depend(&format!("shipped-crate = {{ path = {sources:?} }}\n[patch.crates-io]\n{patches}"));
    game.main(r#"print!("{}", shipped_crate::assets::deep::TILE_PNG.get().width());"#);
    assert_eq!(game.run(""), "4");
    assert_eq!(times().collect::<Vec<_>>(), before);
}

#[test]
fn documentation_on_docs_rs_cooks_nothing() {
    let library = Game::new("documented-crate").env("DOCS_RS", "1");
    fs::remove_file(library.path("src/main.rs")).unwrap();
    library.write("src/lib.rs", "asset_macros::include_assets!(pub mod assets);");
    library.asset("tile.png", png(4, 4, [5; 3]));
    library.asset("tile.png.asset.toml", "mips = true");
    library.asset("build.rhai", r#"generate("made.txt", || { throw "never run" });"#);
    library.write("src/lib.rs", library.read("src/lib.rs") + "pub use assets::MADE_TXT;");
    assert_eq!(library.steps_during(|| drop(library.cargo("doc --no-deps"))), 0);
    let page = library.target_dir().join("doc/documented_crate/assets/constant.TILE_PNG.html");
    assert!(fs::read_to_string(page).unwrap().contains("tile.png, mips = true"));
}
