//! Headless Bevy apps. With `--features dev` the same tests run live, and those of reloading too.

mod game;
mod images;
mod models;
mod pictures;
mod prefabs;
#[cfg(feature = "dev")]
mod reloading;
mod sounds;

asset_macros::include_assets!(mod assets);

/// The examples of docs/bevy.md, which must compile as they stand.
#[expect(dead_code)]
mod manual {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"));
}
