//! Images, from their files to what a GPU would sample.

mod cooked;
mod formats;
mod mips;
mod scripts;
mod shapes;
mod sources;

use asset_runtime::Texture;
use asset_tests::{Project, assert_says};

/// A project of one file, with `settings` in its sidecar.
fn project(name: &str, file: &[u8], settings: &str) -> Project {
    let project = Project::new();
    project.write(name, file);
    project.write(&format!("{name}.asset.toml"), settings.replace("; ", "\n"));
    project
}

fn cook(name: &str, file: &[u8], settings: &str) -> Texture {
    project(name, file, settings).cook().get(name)
}

#[track_caller]
fn assert_refused(project: &Project, words: &[&str]) {
    assert_says(&project.error(), words);
}

fn size(texture: &Texture) -> [u32; 2] {
    [texture.width(), texture.height()]
}

/// The numbers in a buffer of 16-bit floats.
fn floats(halves: &[u8]) -> Vec<f32> {
    halves.as_chunks().0.iter().map(|&bits| half::f16::from_le_bytes(bits).to_f32()).collect()
}
