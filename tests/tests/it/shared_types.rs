//! A game, built with real Cargo, that shares types with its shaders and its data.

use std::fs;

use asset_tests::{Game, fixture, workspace};

const TYPES: &str = "
#[derive(serde::Deserialize)]
pub struct Weapon {
    pub damage: u32,
    pub story: asset_runtime::Handle<asset_runtime::Text>,
    pub upgrade: asset_runtime::Handle<asset_runtime::Data>,
}";

const BUILD: &str = r#"
#[allow(dead_code)]
#[path = "src/types.rs"]
mod types;

fn main() {
    asset_build::Build::new().data::<types::Weapon>("weapons/*").run();
}"#;

const AWKWARD: &str = "
struct U { turn: mat2x2<f32>, axis: vec3<f32>, speed: f32 }
struct Option { box: u32, @align(32) normal: mat3x3<f32>, gen: array<vec3<i32>, 2>, größe: f32 }
@group(0) @binding(0) var<uniform> u: U;
@group(0) @binding(1) var<storage> option: Option;
@compute @workgroup_size(1) fn main() { let sum = u.speed + option.größe; }";

/// The sizes and offsets are worked out from "Memory Layout" in the WGSL specification.
const MAIN: &str = r#"
#![deny(warnings)]
use std::mem::offset_of;

mod types;
asset_macros::include_assets!(pub mod assets);
use assets::{awkward_wgsl as awkward, lit_wgsl as lit};

fn main() {
    assert_eq!((offset_of!(awkward::U, axis), offset_of!(awkward::U, speed)), (16, 28));
    assert_eq!((offset_of!(awkward::Option, normal), offset_of!(awkward::Option, gen_)), (32, 80));
    assert_eq!(size_of::<awkward::Option>(), 128);

    let light = lit::Light::new([1.0, 2.0, 3.0], [4.0, 5.0, 6.0]);
    let floats = [1.0_f32, 2.0, 3.0, 0.0, 4.0, 5.0, 6.0, 0.0].map(f32::to_ne_bytes);
    assert_eq!(light.as_bytes(), floats.as_flattened());
    let lighting = lit::Lighting { lights: [light; 2], ..Default::default() };
    assert_eq!((lighting.as_bytes().len(), offset_of!(lit::Camera, eye)), (80, 64));
    assert_eq!(size_of::<assets::lit_many::Lighting>(), 5 * 32 + 16);
    assert_eq!(size_of::<assets::particles_wgsl::Particles>(), 16);
    assert_eq!(offset_of!(assets::post_frag::Grade, contrast), 12);
    assert_eq!(assets::LIT_WGSL.get().entry_points().len(), 2);

    let axe: types::Weapon = assets::weapons::AXE_TOML.get().read().unwrap();
    let saw: types::Weapon = axe.upgrade.get().read().unwrap();
    assert_eq!(saw.upgrade, assets::weapons::AXE_TOML);
    println!("{} {} {}", axe.damage, saw.damage, saw.story.get());
}"#;

#[test]
fn a_game_uses_shader_structs_and_typed_data() {
    let game = Game::new("shared-types").env("ASSET_BUILD_PLATFORM", "quest");
    let serde = r#"version = "1"
features = ["derive"]"#;
    let runtime = workspace().join("asset-runtime");
    game.depend(&format!(
        "[dependencies.serde]\n{serde}\n[build-dependencies.serde]\n{serde}
[build-dependencies.asset-runtime]\npath = {runtime:?}\ndefault-features = false"
    ));
    game.write("build.rs", BUILD);
    game.write("src/types.rs", TYPES);
    game.write("src/main.rs", MAIN);
    game.copy(fixture("shaders"), "assets");
    game.asset("awkward.wgsl", AWKWARD);
    game.asset(
        "build.rhai",
        r#"let lights = if target.platform == "quest" { 5 } else { 9 };
           derive("lit_many", "lit.wgsl", #{ defines: #{ LIGHTS: lights } });"#,
    );
    game.asset("weapons/axe.toml", "damage = 12\nstory = 'axe.txt'\nupgrade = 'weapons/saw.ron'");
    game.asset("weapons/saw.ron", r#"(damage: 30, story: "saw.txt", upgrade: "weapons/axe.toml")"#);
    game.asset("axe.txt", "It splits.");
    game.asset("saw.txt", "Only data names this.");
    game.asset("club.txt", "Nothing names this.");

    for flags in ["--features dev", ""] {
        assert_eq!(game.run(flags), "12 30 Only data names this.", "{flags}");
    }
    let program = fs::read(game.build("")).unwrap();
    let program = String::from_utf8_lossy(&program);
    assert!(program.contains("Only data names this.") && !program.contains("Nothing names this."));
}
