//! What the benchmarks share.

use std::time::{Duration, Instant};

use crate::Game;
use crate::samples::noise;

/// How long `work` takes.
pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The middle one of `samples`.
pub fn median<T: Ord>(samples: impl IntoIterator<Item = T>) -> T {
    let mut samples: Vec<T> = samples.into_iter().collect();
    samples.sort();
    samples.swap_remove(samples.len() / 2)
}

/// Gives `game` `count` incompressible files of `size` bytes, a hundred to a folder.
pub fn fill(game: &Game, count: u64, size: usize) {
    for index in 0..count {
        game.asset(&format!("d{}/f{index}.bin", index / 100), noise(index, size));
    }
}

/// Replaces the pipeline in `game` with the dependency `line`.
pub fn without_pipeline(game: Game, line: &str) -> Game {
    let manifest = game.read("Cargo.toml");
    let package = manifest.split("[features]").next().unwrap();
    game.write("Cargo.toml", format!("{package}[dependencies]\n{line}\n"));
    std::fs::remove_file(game.path("build.rs")).unwrap();
    game
}
