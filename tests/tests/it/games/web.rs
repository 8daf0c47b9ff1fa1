//! A game in a real browser, which uploads a texture and reads it back.

use std::fs;
use std::path::Path;

use asset_runtime::TextureFormat;
use asset_tests::cross::{Cross, WEB};
use asset_tests::{Game, browse, fixture, tool};
use image::{Rgba, RgbaImage};

use super::cross::{library, pack_file};
use super::pack_files::PACKED;

/// As in the manual.
const RULES: &str = r#"
settings("**", #{ format: "gpu", mips: true });
if target.web && target.platform != "" {
    settings("**", #{ gpu: target.platform });
}"#;

/// Each block has a colour of its own.
fn tiles() -> RgbaImage {
    RgbaImage::from_fn(16, 16, |x, y| Rgba([40 + x as u8 / 4 * 60, 30 + y as u8 / 4 * 70, 90, 255]))
}

fn game(name: &str) -> Game {
    let game = library(name, &["cdylib"]);
    game.asset("build.rhai", RULES);
    tiles().save(game.path("assets/tiles.png")).unwrap();
    game.write("src/lib.rs", fs::read(fixture("cross/web.rs")).unwrap());
    game
}

/// Builds the game, and has the browser show it. With a `pack`, it is built to need that.
#[track_caller]
fn assert_shows_the_tiles(game: &Game, pack: Option<&Path>, format: TextureFormat) {
    let Some(chromium) = tool("chromium") else { return };
    let Some(cross) = Cross::new(game, WEB) else { return };
    let built = cross.build(if pack.is_some() { PACKED } else { "" });
    let module = fs::read(built.join(cross.file_name("cdylib", game.name()))).unwrap();
    let pack = pack.map_or(Vec::new(), |file| fs::read(file).unwrap());
    let script = fs::read_to_string(fixture("cross/page.js")).unwrap();
    let files = format!("const GAME = new Uint8Array({module:?}), PACK = {pack:?};");
    game.write("../page.html", format!("<output></output><script>{files}\n{script}</script>"));

    let shown = browse(&chromium, &game.path("../page.html"), "");
    let output = shown.split_once("<output>").unwrap().1.split_once("</output>").unwrap().0;
    let (uploaded, pixels): (u32, Vec<u8>) = serde_json::from_str(output).unwrap();
    assert_eq!(uploaded, format.vk_format());
    let errors = pixels.iter().zip(tiles().into_raw()).map(|(got, wanted)| got.abs_diff(wanted));
    assert!(errors.max().unwrap() <= 2, "{pixels:?}");
}

#[test]
fn a_browser_gets_plain_textures_unless_the_build_names_its_gpus() {
    let game = game("web");
    assert_shows_the_tiles(&game, None, TextureFormat::Rgba8UnormSrgb);
    let game = game.env("ASSET_BUILD_PLATFORM", "desktop");
    assert_shows_the_tiles(&game, None, TextureFormat::Bc7RgbaUnormSrgb);
}

#[test]
fn a_page_hands_the_game_its_pack_file() {
    let game = game("web_packed").env("ASSET_BUILD_PLATFORM", "desktop");
    let receive = r#"
#[unsafe(no_mangle)]
pub extern "C" fn open_pack(size: usize) {
    #[link(wasm_import_module = "page")]
    unsafe extern "C" {
        fn fetch(into: *mut u8);
    }
    assert!(assets::TILES_PNG.try_get().is_err());
    let mut bytes = vec![0; size];
    unsafe { fetch(bytes.as_mut_ptr()) };
    assets::folder().pack_file().unwrap().open_bytes(bytes).unwrap();
}"#;
    game.write("src/lib.rs", game.read("src/lib.rs") + receive);
    let pack = pack_file(&game, "web_packed", WEB);
    assert_shows_the_tiles(&game, Some(&pack), TextureFormat::Bc7RgbaUnormSrgb);
}
