//! `cargo build`, and what it redoes.

use std::collections::BTreeMap;
use std::fs;

use asset_tests::samples::{gltf, noise, png};
use asset_tests::{Game, assert_says, corpus, files};

#[test]
fn the_first_example_works_as_written() {
    let game = Game::new("first-example");
    game.asset("props/barrel.glb", gltf("wood.png", 10497));
    game.asset("props/wood.png", png(8, 8, [90, 60, 30]));
    game.asset("ui/logo.png", png(256, 128, [1, 2, 3]));
    game.asset("build.rhai", r#"variant("ui/logo.png", #{ max_size: 64 });"#);
    let main = r#"use asset_runtime::{Handle, Model, Texture};

asset_macros::include_assets!(pub mod assets);

const BARREL: Handle<Model> = assets::props::BARREL_GLB;
const ICON: Handle<Texture> = asset_macros::asset!("ui/logo.png?max_size=64");

fn main() {
    let icon = ICON.get();
    println!("{ICON}: {}x{}", icon.width(), icon.height());
    let again: Handle<Model> = assets::find(&BARREL.to_string()).unwrap();
    assert_eq!(again, BARREL);
}
"#;
    game.write("src/main.rs", main);
    for flags in ["", "--features dev"] {
        assert_eq!(game.run(flags), "ui/logo.png?max_size=64: 64x32");
    }
    // That is how Cargo sums up rustc's warnings. A busy machine may earn one for slow cooking.
    assert!(!game.cargo("build").contains(") generated "));
}

#[test]
fn a_real_game_reads_vertices_and_pixels_and_stores_its_shared_texture_once() {
    let Some(platformer) = corpus("game-platformer") else { return };
    let game = Game::new("platformer");
    game.copy(&platformer, "assets");
    game.main(
        r#"let (mut textures, mut models) = (std::collections::HashSet::new(), 0);
        for model in assets::models::folder().iter::<Model>().map(Handle::get) {
            assert!(model.primitives().all(|(_, part)| part.positions().len() >= 3));
            textures.extend(model.materials().flat_map(|it| it.textures()).map(|slot| slot.texture));
            models += 1;
        }
        let shared = textures.iter().next().unwrap().get();
        println!("{models} {} {:?}", textures.len(), shared.format());
        std::fs::write("../shared.ktx2", shared.bytes()).unwrap();
        std::fs::write("../coin.rgba", assets::sprites::COIN_PNG.get().pixels()).unwrap();"#,
    );
    let sources = files(&game.path(""));

    assert_eq!(game.run(""), "15 1 Bc7RgbaUnormSrgb");
    let expected = image::open(platformer.join("sprites/coin.png")).unwrap().into_rgba8();
    assert!(fs::read(game.path("../coin.rgba")).unwrap() == *expected);
    let [program, texture] =
        [game.build(""), game.path("../shared.ktx2")].map(|it| fs::read(it).unwrap());
    assert_eq!(memchr::memmem::find_iter(&program, &texture).count(), 1);
    assert_eq!(files(&game.path("")), sources);
}

#[test]
fn each_build_redoes_only_what_changed() {
    let game = Game::new("redo");
    let build = |expected: &str| game.steps_during(|| assert_eq!(game.run(""), expected));
    game.asset("a.txt", "a");
    game.asset("logo.png", png(4, 4, [9, 9, 9]));
    game.asset("words.rhai", r#"export const GREETING = "hello";"#);
    let rules = r#"generate("hi.txt", || { import "words" as words; words::GREETING });
        generate("other.txt", || "other");
        if target.release { settings("logo.png", #{ max_size: 2 }); }"#;
    game.asset("build.rhai", rules);
    game.main(r#"assets::folder().iter::<Text>().for_each(|it| print!("{it}={} ", it.get()));"#);
    assert_eq!(build("a.txt=a hi.txt=hello other.txt=other"), 6);

    assert!(!game.cargo("build").contains("Compiling"));
    game.asset("a.txt", "b");
    assert_eq!(build("a.txt=b hi.txt=hello other.txt=other"), 1);
    game.asset("words.rhai", r#"export const GREETING = "howdy";"#);
    assert_eq!(build("a.txt=b hi.txt=howdy other.txt=other"), 2);
    game.asset("c.txt", "c");
    assert_eq!(build("a.txt=b c.txt=c hi.txt=howdy other.txt=other"), 1);
    fs::rename(game.path("assets/c.txt"), game.path("assets/d.txt")).unwrap();
    assert_eq!(build("a.txt=b d.txt=c hi.txt=howdy other.txt=other"), 0);
    fs::remove_file(game.path("assets/d.txt")).unwrap();
    assert_eq!(build("a.txt=b hi.txt=howdy other.txt=other"), 0);

    for command in ["check", "clippy -- -D warnings", "build --release", "build --features dev"] {
        // Only the logo has other settings there.
        let expected = usize::from(command == "build --release");
        assert_eq!(game.steps_during(|| drop(game.cargo(command))), expected, "{command}");
    }
}

#[test]
fn a_constant_comes_and_goes_with_its_file_and_an_older_file_may_take_its_place() {
    let game = Game::new("comes-and-goes");
    game.asset("a.png", png(1, 1, [0; 3]));
    game.main(r#"print!("{}", assets::A_PNG.get().width());"#);
    assert_eq!(game.run(""), "1");

    game.write("../older.png", png(2, 2, [0; 3]));
    let older = fs::File::options().write(true).open(game.path("../older.png")).unwrap();
    older.set_modified(std::time::UNIX_EPOCH).unwrap();
    fs::rename(game.path("../older.png"), game.path("assets/a.png")).unwrap();
    assert_eq!(game.run(""), "2");

    game.asset("b.png", png(3, 3, [0; 3]));
    game.main(r#"print!("{}", assets::B_PNG.get().width());"#);
    assert_eq!(game.run(""), "3");
    fs::remove_file(game.path("assets/b.png")).unwrap();
    assert_says(&game.error("build"), &["cannot find value `B_PNG`"]);
}

#[test]
fn a_save_rewrites_a_small_share_and_renames_no_library() {
    let game = Game::new("one-save");
    (0..64).for_each(|index| game.asset(&format!("{index}.bin"), noise(index, 512 << 10)));
    game.asset("large.bin", noise(64, 20 << 20));
    game.asset("note.txt", "old");
    game.main(r#"print!("{}", assets::NOTE_TXT.get());"#);
    let snapshot = || -> BTreeMap<_, _> {
        let files = files(&game.out_dir("")).into_iter();
        files
            .map(|file| (file.metadata().unwrap(), file))
            .map(|(it, file)| (file, (it.modified().unwrap(), it.len())))
            .collect()
    };
    let before = snapshot();
    game.asset("note.txt", "newer");
    let after = snapshot();
    assert_eq!(game.run(""), "newer");

    // rustc starts afresh if the names of the libraries differ.
    assert!(before.keys().eq(after.keys()));
    let rewritten = after.iter().filter(|&(file, state)| before[file] != *state);
    assert!(rewritten.map(|(_, (_, size))| size).sum::<u64>() < 16 << 20);
}

#[cfg(target_os = "linux")]
#[test]
fn a_linker_that_reads_each_library_once_follows_every_reference() {
    let game = Game::new("gnu-linker");
    game.asset("fleet/ship.gltf", gltf("hull.png", 10497));
    game.asset("fleet/hull.png", png(4, 4, [1, 2, 3]));
    game.main("std::hint::black_box(assets::folder());");
    game.cargo("rustc -- -Clink-arg=-fuse-ld=bfd");
}

#[test]
fn the_cache_lies_in_the_target_folder() {
    let game = Game::new("default-cache").env("ASSET_BUILD_CACHE", "");
    let content = noise(fastrand::u64(..), 100);
    game.asset("a.bin", &content);
    let cache = game.build("").ancestors().nth(2).unwrap().join("asset-cache");
    assert!(files(&cache).iter().any(|file| fs::read(file).is_ok_and(|it| it == content)));
}

#[test]
fn products_are_aligned_through_the_linker_and_through_rustc() {
    for way in ["", "include"] {
        let game = Game::new("aligned").env("ASSET_BUILD_EMBED", way);
        (1..9).for_each(|size| game.asset(&format!("{size}.bin"), noise(size, size as usize)));
        game.asset("empty.bin", "");
        game.asset("ship.gltf", gltf("hull.png", 10497));
        game.asset("sky.wgsl", "@compute @workgroup_size(1) fn main() {}");
        game.asset("sky.wgsl.asset.toml", "language = 'spirv'");
        game.asset("hull.png", png(4, 4, [1, 2, 3]));
        game.main(
            r#"for bytes in assets::folder().walk().map(|it| it.try_bytes().unwrap()) {
                assert_eq!(bytes.as_ptr().addr() % 16, 0);
            }
            let ship = assets::SHIP_GLTF.get();
            assert!(ship.primitives().next().unwrap().1.positions().contains(&[0.0, 1.0, 0.0]));
            assert!(matches!(assets::SKY_WGSL.get().code(), ShaderCode::SpirV([0x0723_0203, ..])));
            let hull = ship.materials().next().unwrap().base_color_texture().unwrap().texture;
            print!("{:?} {} {}", assets::_3_BIN.get().bytes(), assets::EMPTY_BIN.get().len(), hull.get().width());"#,
        );
        for flags in ["", "--release"] {
            assert_eq!(game.run(flags), format!("{:?} 0 4", noise(3, 3)));
        }
    }
}

#[test]
fn tests_and_programs_beside_a_library_link_its_assets() {
    let game = Game::new("with-library");
    game.asset("a.txt", "text");
    let library = r#"#![forbid(unsafe_code)]
asset_macros::include_assets!(pub mod assets);
/// ```
/// assert_eq!(&*with_library::assets::A_TXT.get(), "text");
/// ```
pub struct Documented;
#[test] fn unit() { assert_eq!(&*assets::A_TXT.get(), "text"); }"#;
    game.write("src/lib.rs", library);
    game.write("tests/outer.rs", r#"#[test] fn outer() { asset_macros::asset!("a.txt").get(); }"#);
    game.main("assert_eq!(assets::A_TXT, with_library::assets::A_TXT);");
    game.run("");
    assert_eq!(game.cargo("test").matches("1 passed").count(), 3);
}

#[test]
fn one_build_reports_every_error_and_no_name_becomes_a_directive() {
    let game = Game::new("errors");
    game.asset(
        "build.rhai",
        "print(\"cargo::rustc-cfg=injected\");\nsettings(\"*\", #{ mipz: true });",
    );
    game.asset("a.png", "not a picture");
    game.asset("b.json", "{\n  \"a\": }");
    let errors = game.error("build");
    assert_says(&errors, &["build.rhai:2: ", "did you mean `mips`?", "a.png: ", "b.json:2: "]);

    game.asset("build.rhai", "print(\"\\ncargo::rustc-cfg=injected\");");
    game.asset("a.png", png(1, 1, [0; 3]));
    game.asset("b.json", "1");
    #[cfg(unix)]
    game.asset("x\ncargo::rustc-cfg=injected\n```\npanic!()\n```\"]*.txt", "x");
    game.main("#[allow(unexpected_cfgs)] let injected = cfg!(injected); print!(\"{injected}\");");
    assert_eq!(game.run(""), "false");
}

#[cfg(unix)]
#[test]
fn a_root_that_is_a_symlink_may_be_pointed_elsewhere() {
    let game = Game::new("linked-root");
    game.main(r#"print!("{}", assets::A_TXT.get());"#);
    let versions = ["one", "two"];
    versions.iter().for_each(|version| game.write(&format!("../{version}/a.txt"), version));
    for version in versions {
        fs::remove_dir_all(game.path("assets")).unwrap();
        std::os::unix::fs::symlink(format!("../{version}"), game.path("assets")).unwrap();
        assert_eq!(game.run(""), version);
    }
}

#[test]
fn a_large_asset_never_passes_through_rustc() {
    let game = Game::new("large");
    game.asset("a.bin", noise(1, 50_000_000));
    game.write("src/lib.rs", "asset_macros::include_assets!(pub mod assets);");
    game.write("src/main.rs", r#"fn main() { print!("{}", large::assets::A_BIN.get().len()); }"#);
    assert_eq!(game.run(""), "50000000");
    let compiled = game.target_dir().join("debug/liblarge.rlib");
    assert!(compiled.metadata().unwrap().len() < 1_000_000);
}
