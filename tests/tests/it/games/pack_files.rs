//! Products that ship beside the binary.

mod export;
mod fuzz;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use asset_tests::samples::{gltf, noise, png};
use asset_tests::{Game, Probe, assert_says, files, fixture};

use super::holds;

pub(super) const PACKED: &str = "--features asset-runtime/pack-files";

/// The sizes that the manual gives.
const HEADER: usize = 48;
const ROW: usize = 40;

/// Changes a number in a pack file, and makes the header's checksum agree.
fn set(file: &mut [u8], offset: usize, number: u64) {
    file[offset..offset + 8].copy_from_slice(&number.to_le_bytes());
    let checksum = crc32fast::hash(&file[16..HEADER]);
    file[12..16].copy_from_slice(&checksum.to_le_bytes());
}

/// A game that takes the commands of `player.rs`.
fn player(name: &str, rules: &str, assets: &[(&str, &str)]) -> Game {
    let game = Game::new(name);
    game.write("src/main.rs", fs::read(fixture("pack_files/player.rs")).unwrap());
    game.asset("build.rhai", rules);
    assets.iter().for_each(|(path, text)| game.asset(path, text));
    game
}

/// Runs `cargo assets build --out dist`, which must succeed.
#[track_caller]
fn export(game: &Game, flags: &str) {
    let mut command = game.command(env!("CARGO_BIN_EXE_cargo-assets-under-test"));
    let output = command.args(["build", "--out", "dist"]).args(flags.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Builds the game, and copies it out of the target folder.
fn install(game: &Game) -> PathBuf {
    let built = game.build(PACKED);
    let program = game.path("dist").join(built.file_name().unwrap());
    fs::create_dir_all(game.path("dist")).unwrap();
    // This process must never hold the program open for writing: a child that another test is
    // starting would inherit that, and the program could not run meanwhile.
    assert!(game.command("cp").args([&built, &program]).status().unwrap().success());
    program
}

/// Replaces a file that a game may have mapped.
fn replace(game: &Game, path: &str, content: impl AsRef<[u8]>) {
    game.write("next", content);
    fs::rename(game.path("next"), game.path(path)).unwrap();
}

#[test]
fn one_feature_moves_the_products_out_and_cargo_still_runs_and_tests_the_game() {
    let game = Game::new("switched");
    game.asset("levels/sea/ship.gltf", gltf("../../shared/hull.png", 10497));
    game.asset("shared/hull.png", png(8, 4, [1, 2, 3]));
    game.asset("levels/sea/icons/mast.png", png(3, 5, [4, 5, 6]));
    game.asset("levels/sky/story.txt", "a story in a pack file");
    game.asset("loading/hint.txt", "a hint in the binary");
    game.asset("empty.bin", "");
    let rules =
        r#"pack_file("levels/*"); embed("loading"); atlas("all.atlas", "levels/sea/icons");"#;
    game.asset("build.rhai", rules);
    let library = r#"#![forbid(unsafe_code)] #![deny(warnings)]
asset_macros::include_assets!(pub mod assets);
/// ```
/// assert_eq!(switched::assets::levels::sky::STORY_TXT.get().len(), 22);
/// ```
pub struct Documented;
#[test] fn unit() { assert_eq!(assets::levels::sky::STORY_TXT.get().len(), 22); }"#;
    game.write("src/lib.rs", library);
    let main = r#"use switched::assets::{self, levels};
fn main() {
    let ship = levels::sea::SHIP_GLTF.get();
    let hull = ship.materials().next().unwrap().base_color_texture().unwrap().texture.get();
    let mast = assets::ALL_ATLAS.get().sprites().next_back().unwrap().get();
    mast.page().get().pixels();
    println!("{:?} {} {}", ship.bounds().max, hull.width(), mast.rect().height);
    println!("{}, {}, {}", levels::sky::STORY_TXT.get(), assets::loading::HINT_TXT.get(), assets::EMPTY_BIN.get().len());
    println!("{:?}", levels::folder().folders().collect::<Vec<_>>());
    for folder in [assets::folder(), levels::sky::folder(), assets::loading::folder()] {
        println!("{:?}", folder.pack_files().map(|it| it.name()).collect::<Vec<_>>());
    }
}"#;
    game.write("src/main.rs", main);

    let assets = r#"[1.0, 1.0, 0.0] 8 5
a story in a pack file, a hint in the binary, 0
[Folder("levels/sea"), Folder("levels/sky")]"#;
    let pack_files = r#"["switched.pack", "switched.levels.sea.pack", "switched.levels.sky.pack"]
["switched.levels.sky.pack"]
["switched.pack"]"#;
    assert_eq!(game.run(PACKED), format!("{assets}\n{pack_files}"));
    let program = fs::read(game.build(PACKED)).unwrap();
    assert!(holds(&program, "a hint in the binary") && !holds(&program, "a story in a pack file"));
    assert_eq!(game.cargo(&format!("test {PACKED}")).matches("1 passed").count(), 2);

    // Where Cargo 1.100 puts a test program.
    let built = game.build(PACKED);
    let nested = built.with_file_name("build/switched/0123456789abcdef/out/switched");
    fs::create_dir_all(nested.parent().unwrap()).unwrap();
    assert!(game.command("cp").args([&built, &nested]).status().unwrap().success());
    let printed = game.command(&nested).env_clear().output().unwrap().stdout;
    assert_says(&String::from_utf8_lossy(&printed), &[assets]);

    assert_eq!(game.run(&format!("{PACKED} --features dev")), format!("{assets}\n[]\n[]\n[]"));

    let game = game.env("ASSET_BUILD_EMBED", "include");
    assert_eq!(game.run(PACKED), format!("{assets}\n{pack_files}"));

    let libraries = game.cargo("tree --edges normal --package asset-runtime --depth 1 --no-dedupe");
    assert!(libraries.contains("bytemuck"));
    assert!(!libraries.contains("memmap2"), "{libraries}");
}

#[test]
fn a_shipped_game_finds_checks_and_takes_its_pack_files() {
    let assets = [
        ("a.bin", "first"),
        ("b.bin", "second"),
        ("cave/c.bin", "third"),
        ("stored/one.bin", "Pack files outlive releases."),
        ("stored/two.bin", "Sixteen of them."),
    ];
    let game = player("shipped", r#"pack_file("cave"); pack_file("stored");"#, &assets);
    let mut probe = Probe::launch(&game, &install(&game));
    let missing = ["dist", "shipped.pack` is missing", "cargo assets build"];
    assert_says(&probe.ask("start"), &missing);
    assert_says(&probe.ask("get a.bin"), &["cannot load `a.bin`", "is missing"]);

    // A level's file is needed only when the level is.
    export(&game, PACKED);
    fs::rename(game.path("dist/shipped.cave.pack"), game.path("cave")).unwrap();
    assert_eq!(probe.ask("get a.bin"), "first");
    assert_says(&probe.ask("start"), &["shipped.cave.pack` is missing"]);
    assert_eq!(probe.ask("at shipped.cave.pack cave"), "ok");
    assert_eq!(probe.ask("hold cave/c.bin"), "ok");
    probe.ask("close shipped.cave.pack");
    assert_says(&probe.ask("get cave/c.bin"), &["is missing"]);
    assert_eq!(probe.ask("held"), "third");
    #[cfg(target_os = "linux")]
    assert!(!holds(&fs::read(format!("/proc/{}/maps", probe.id())).unwrap(), "/cave\n"));

    takes_bytes_and_ranges_at_any_alignment(&game, &mut probe);
    #[cfg(all(unix, target_pointer_width = "64"))]
    reads_a_product_past_four_gigabytes(&game, &mut probe);
    names_each_fault(&game, &mut probe);

    game.copy(fixture("pack_files/version-1.pack"), "");
    assert_eq!(probe.ask("at shipped.stored.pack version-1.pack"), "ok");
    assert_eq!(probe.ask("verify shipped.stored.pack"), "ok");
    assets[3..]
        .iter()
        .for_each(|(path, text)| assert_eq!(probe.ask(&format!("get {path}")), *text));
}

fn takes_bytes_and_ranges_at_any_alignment(game: &Game, probe: &mut Probe) {
    assert_eq!(probe.ask("bytes shipped.cave.pack cave"), "ok");
    assert_eq!(probe.ask("get cave/c.bin"), "third");

    let pack = fs::read(game.path("cave")).unwrap();
    let range = |offset: usize| format!("range shipped.cave.pack archive {offset} {}", pack.len());
    for offset in [0, 1, 4, 16, 4090, 70_000] {
        replace(game, "archive", [&noise(1, offset), &pack, &b"end"[..]].concat());
        assert_eq!(probe.ask(&range(offset)), "ok");
        assert_eq!(probe.ask("get cave/c.bin"), "third");
    }
    for offset in [70_004, usize::MAX] {
        assert_says(&probe.ask(&range(offset)), &["lie outside a file"]);
    }
    assert_eq!(probe.ask("get cave/c.bin"), "third");
}

/// The file is sparse, so it takes no room.
#[cfg(all(unix, target_pointer_width = "64"))]
fn reads_a_product_past_four_gigabytes(game: &Game, probe: &mut Probe) {
    use std::os::unix::fs::FileExt;

    let (mut pack, gap) = (fs::read(game.path("cave")).unwrap(), 5 << 30);
    let (length, row) = (pack.len() as u64, pack.len() - ROW);
    set(&mut pack, 16, length + gap);
    set(&mut pack, row + 16, HEADER as u64 + gap);
    let file = fs::File::create(game.path("sparse")).unwrap();
    file.write_all_at(&pack[..HEADER], 0).unwrap();
    file.write_all_at(&pack[HEADER..], HEADER as u64 + gap).unwrap();
    assert_eq!(probe.ask("at shipped.cave.pack sparse"), "ok");
    assert_eq!(probe.ask("get cave/c.bin"), "third");
}

fn names_each_fault(game: &Game, probe: &mut Probe) {
    let good = fs::read(game.path("dist/shipped.pack")).unwrap();
    let with = |offset: usize, byte| [&good[..offset], &[byte], &good[offset + 1..]].concat();
    let mut install = |file: &[u8], commands: &[(&str, &str)]| {
        replace(game, "dist/shipped.pack", file);
        probe.ask("close shipped.pack");
        commands.iter().for_each(|(command, answer)| assert_says(&probe.ask(command), &[answer]));
    };
    for (file, cause) in [
        (Vec::new(), "does not start as a pack file"),
        (b"<html>404</html>".into(), "does not start as a pack file"),
        (with(8, 2), "has version 2 of the format, and this game reads 1"),
        (with(24, 1), "is damaged in its header"),
        (good[..100].into(), "it has 100 bytes and should have 160"),
        (fs::read(game.path("cave")).unwrap(), "holds other assets than this build"),
    ] {
        install(&file, &[("start", cause), ("get b.bin", cause)]);
    }

    let damage = "is damaged in the product at byte 48";
    let commands = [
        ("start", "ok"),
        ("get a.bin", damage),
        ("get b.bin", "second"),
        ("verify shipped.pack", damage),
    ];
    install(&with(48, b'F'), &commands);

    // The running game keeps what it has mapped, and refuses what is not its own.
    install(&good, &[("start", "ok")]);
    game.asset("a.bin", "FIRST");
    export(game, "--root assets --pack-files shipped");
    assert_eq!(probe.ask("get a.bin"), "first");
    probe.ask("close shipped.pack");
    assert_says(&probe.ask("get a.bin"), &["holds other assets than this build"]);
}

#[test]
fn a_save_rewrites_one_part_and_leaves_a_running_game_its_own_assets() {
    let game = player("resaved", r#"pack_file("cave");"#, &[("cave/c.bin", "old")]);
    let save = |index: usize, text: &str| {
        game.asset(&format!("{index}.bin"), [text.as_bytes(), &vec![b'\n'; 1 << 20]].concat());
    };
    (0..32).for_each(|index| save(index, &format!("old {index}")));
    let program = game.build(PACKED);
    let parts = || -> BTreeSet<PathBuf> {
        let folders = fs::read_dir(program.with_file_name("build")).unwrap().flatten();
        let own = folders.filter(|it| it.file_name().to_string_lossy().starts_with("resaved-"));
        let all = own.flat_map(|folder| files(&folder.path()));
        all.filter(|file| file.extension().is_some_and(|it| it == "pack")).collect()
    };
    let size = |part: &PathBuf| part.metadata().unwrap().len();
    let (mut old, before) = (Probe::launch(&game, &program), parts());
    assert_eq!(old.ask("get 0.bin"), "old 0");

    save(1, "new 1");
    game.asset("cave/c.bin", "new");
    let mut new = Probe::launch(&game, &game.build(PACKED));
    assert_eq!([new.ask("get 1.bin"), new.ask("get cave/c.bin")], ["new 1", "new"]);
    assert_eq!(old.ask("get 1.bin"), "old 1");
    assert_says(&old.ask("get cave/c.bin"), &["no longer in the target folder", "start it again"]);

    // The product left one part of four, and may have joined another. The cave has a part too.
    let after = parts();
    assert!((2..=3).contains(&after.difference(&before).count()), "{before:#?} {after:#?}");
    assert_eq!((after.len(), after.iter().map(size).sum::<u64>() >> 20), (5, 32));
}
