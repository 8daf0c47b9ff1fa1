//! Every benchmark, as ratios beside the peers: `cargo bench -p asset-tests [-- ROW…]`.
//!
//! It needs Linux and GNU `time`. `ASSET_CLI` names a `cargo-assets` that is already built.

mod chart;
mod first_build;
mod game;
mod handles;
mod inputs;
mod live;
mod measure;
mod pack_files;
mod rebuild;
mod report;
mod scenes;
mod scripts;
mod shared_cache;
mod textures;
mod trees;

use std::process::ExitCode;

const ROWS: &[(&str, fn())] = &[
    ("rebuild", rebuild::after_a_code_edit),
    ("save", rebuild::after_saving_an_asset),
    ("constants", rebuild::with_many_constants),
    ("first-cook", first_build::cooking),
    ("handles", handles::lookups),
    ("trees", trees::from_small_to_large),
    ("bc7", textures::bc7),
    ("bc5", textures::bc5),
    ("astc", textures::astc),
    ("etc2", textures::etc2),
    ("psnr", textures::psnr_beside_ctt),
    ("qualities", textures::qualities),
    ("large-textures", textures::many_large),
    ("small-scenes", scenes::many_small),
    ("large-scene", scenes::one_large),
    ("scripts", scripts::beside_none),
    ("game", game::beside_ninja),
    ("cores", game::on_one_core_and_two),
    ("live-first", live::first_texture),
    ("live-saves", live::saves),
    ("live-memory", live::memory),
    ("pack-file", pack_files::five_gigabytes),
    ("helmet", pack_files::helmet),
    ("shared-cache", shared_cache::fetching_and_shards),
];

/// These take a quarter of an hour, so they run only when they are named.
const SLOW_ROWS: &[(&str, fn())] = &[("first-build", first_build::compiling)];

fn main() -> ExitCode {
    let rows = [ROWS, SLOW_ROWS].concat();
    let names: Vec<&str> = rows.iter().map(|(name, _)| *name).collect();
    // Cargo adds `--bench`.
    let chosen: Vec<String> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("There is no row `{unknown}`. The rows are: {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    for (name, row) in if chosen.is_empty() { ROWS } else { &rows } {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            println!("\n== {name}");
            row();
        }
    }
    ExitCode::SUCCESS
}
