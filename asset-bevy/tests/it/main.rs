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
