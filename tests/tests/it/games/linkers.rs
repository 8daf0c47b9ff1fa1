//! The libraries for other targets, through LLVM's linkers. Rust for those targets is not needed:
//! the build script is run by hand, and the linker is asked for one asset's record.

use std::fs;

use asset_runtime::index::{FOLDER, INDEX_FILE, Index};
use asset_runtime::wire::Launch;
use asset_tests::samples::{noise, png};
use asset_tests::{Game, assert_says, files, tool};

use super::holds;

const COFF: &str = "-flavor link /dll /noentry /opt:ref /WX /out:linked /machine:x64 /include:";
const COFF_32: &str = "-flavor link /dll /noentry /opt:ref /WX /out:linked /machine:x86 /include:_";
const MACOS: &str = "-flavor darwin -arch arm64 -platform_version macos 11 11";
const IOS: &str = "-flavor darwin -arch arm64 -platform_version ios 14 14";
const MACH_O: &str = " -dylib -dead_strip -fatal_warnings -o linked -u _";

/// Runs the game's build script for any target, with `../TRIPLE` as `OUT_DIR`, and gives its output.
fn build_script(game: &Game) -> impl Fn(&str) -> Vec<u8> {
    let launch = fs::read(game.out_dir("--features dev").join("asset-cooker/launch.json")).unwrap();
    let launch: Launch = serde_json::from_slice(&launch).unwrap();

    move |triple| {
        let mut script = game.command(&launch.program);
        script.envs(
            launch.variables.iter().filter_map(|(name, value)| Some((name, value.as_ref()?))),
        );
        script.env_remove("ASSET_BUILD_SERVE").env("DEP_ASSET_RUNTIME_LIVE", "false");
        script.env("TARGET", triple).env("OUT_DIR", game.path("..").join(triple));
        script.output().unwrap().stdout
    }
}

#[test]
fn a_phone_without_its_encoders_names_the_feature() {
    let game = Game::new("no-encoders");
    game.asset("a.png", png(8, 8, [0; 3]));
    game.asset("a.png.asset.toml", "format = 'gpu'");
    let directives = String::from_utf8(build_script(&game)("aarch64-linux-android")).unwrap();
    assert_says(&directives, &["cargo::error=a.png: ", r#"features = ["mobile"]"#]);
}

#[test]
fn a_static_library_bundles_its_assets_under_either_spelling() {
    let game = Game::new("spellings");
    game.asset("a.txt", "");
    let (script, manifest) = (build_script(&game), game.read("Cargo.toml"));
    for (key, expected) in [("crate-type", "+bundle"), ("crate_type", "+bundle"), ("a", "-bundle")]
    {
        game.write("Cargo.toml", format!("{manifest}[lib]\n{key} = ['staticlib']"));
        assert_says(&String::from_utf8(script("x86_64-unknown-linux-gnu")).unwrap(), &[expected]);
    }
}

#[test]
fn each_systems_linker_keeps_the_named_asset_and_drops_the_other() {
    let Some(lld) = tool("lld") else { return };
    let game = Game::new("linkers");
    let [named, other] = [1, 2].map(|seed| noise(seed, 100));
    game.asset("named.bin", &named);
    game.asset("other.bin", &other);
    let script = build_script(&game);

    let elf = |machine| format!("-flavor gnu -m {machine} -pie --gc-sections -o linked -e ");
    let targets = [
        ("aarch64-unknown-linux-gnu", elf("aarch64linux")),
        ("aarch64-linux-android", elf("aarch64linux")),
        ("armv7-linux-androideabi", elf("armelf_linux_eabi")),
        ("i686-unknown-linux-gnu", elf("elf_i386")),
        ("x86_64-pc-windows-msvc", COFF.into()),
        ("x86_64-pc-windows-gnu", COFF.into()),
        ("i686-pc-windows-msvc", COFF_32.into()),
        ("aarch64-apple-darwin", [MACOS, MACH_O].concat()),
        ("x86_64-apple-darwin", [MACOS, MACH_O].concat().replace("arm64", "x86_64")),
        ("aarch64-apple-ios", [IOS, MACH_O].concat()),
    ];
    for (triple, arguments) in targets {
        let out_dir = game.path("..").join(triple);
        let directives = script(triple);
        assert!(!holds(&directives, "cargo::error"), "{}", String::from_utf8_lossy(&directives));

        let folder = out_dir.join(FOLDER);
        let index: Index =
            serde_json::from_slice(&fs::read(folder.join(INDEX_FILE)).unwrap()).unwrap();
        let mut libraries = files(&folder);
        libraries.retain(|file| file.extension().is_some_and(|it| it == "a" || it == "lib"));
        let mut link = game.command(&lld);
        link.args([&*arguments, &index.assets[0].symbol].concat().split(' ')).args(libraries);
        let output = link.current_dir(&out_dir).output().unwrap();
        assert!(output.status.success(), "{triple}: {}", String::from_utf8_lossy(&output.stderr));

        let linked = fs::read(out_dir.join("linked")).unwrap();
        assert!(holds(&linked, &named) && !holds(&linked, &other), "{triple}");
    }
}
