//! FBX, OBJ and STL.

mod blender;
mod corpus;
mod fbx;
mod materials;
mod obj;
mod shape;
mod stl;

use asset_runtime::{Model, TextureSlot};
use asset_tests::Project;

/// A project of one file.
fn project(name: &str, content: impl AsRef<[u8]>) -> Project {
    let project = Project::new();
    project.write(name, content);
    project
}

/// The model of a file that must cook without a warning.
#[track_caller]
fn model(name: &str, content: impl AsRef<[u8]>) -> Model {
    let cooked = project(name, content).cook();
    assert_eq!(cooked.warnings(), "");
    cooked.get(name)
}

/// Keeps materials' textures as they are, so that [`texel`] can read them.
const LOSSLESS: &str = r#"settings("**", #{ format: "lossless" });"#;

#[track_caller]
fn texel(slot: Option<TextureSlot>) -> [u8; 4] {
    slot.expect("the slot is empty").texture.get().pixels()[..4].try_into().unwrap()
}

#[track_caller]
fn assert_near(found: impl AsRef<[f32]>, expected: impl AsRef<[f32]>) {
    let (found, expected) = (found.as_ref(), expected.as_ref());
    let is_near = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-4 * b.abs().max(1.0);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_near),
        "found {found:?}, expected {expected:?}"
    );
}
