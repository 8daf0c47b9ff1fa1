//! Cooks two of KayKit's packs from where they lie: `ASSET_CORPUS`, or else `../shared/corpus`
//! beside this repository.

use std::path::Path;

fn main() {
    let corpus = Path::new(option_env!("ASSET_CORPUS").unwrap_or("../../../shared/corpus"));
    asset_build::Build::new()
        .mount("dungeon", corpus.join("kaykit-dungeon"))
        .mount("heroes", corpus.join("kaykit-adventurers/Characters/gltf"))
        .run();
}
