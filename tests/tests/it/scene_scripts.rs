//! Scene scripts, their manifests, and the parts that come of them.

mod colliders;
mod errors;
mod game;
mod graph;
mod kit;
mod meshes;
mod order;
mod prefabs;
mod random;
pub(crate) mod sidecars;
mod stock;
mod stories;

use asset_runtime::{Bounds, Collider, Data, Matrix, Mesh, Shape};
use asset_tests::{Cooked, Project};
use serde_json::{Value, json};

/// A project in which `script.rhai` runs on `a.gltf`.
fn scripted(scene: Value, script: &str) -> Project {
    let rule = r#"scene_script("*.gltf", "script.rhai");"#;
    let project = Project::with(&[("build.rhai", rule), ("script.rhai", script)]);
    kit::save(&project, "a.gltf", scene);
    project
}

/// Like [`scripted`], where `body` starts on line 2 of the first hook.
fn updated(scene: Value, body: &str) -> Project {
    scripted(scene, &format!("fn update_manifest(scene, manifest) {{\n{body}\n}}"))
}

/// The value that `body` ends with.
#[track_caller]
fn answer(scene: Value, body: &str) -> Value {
    let body = format!(r#"let answer = {{ {body} }}; manifest.data("answer", answer);"#);
    data(&updated(scene, &body).cook(), "a.gltf#answer")
}

#[track_caller]
fn data(cooked: &Cooked, path: &str) -> Value {
    cooked.get::<Data>(path).read().unwrap()
}

/// A scene of one unit cube, called `Cube`.
fn cube() -> Value {
    json!({ "nodes": [{ "name": "Cube", "mesh": kit::CUBE }] })
}

fn triangles(mesh: &Mesh) -> Vec<usize> {
    mesh.lods().map(|lod| lod.triangle_count()).collect()
}

fn shapes(collider: &Collider) -> Vec<&'static str> {
    let name = |shape| match shape {
        Shape::Box { .. } => "box",
        Shape::Sphere { .. } => "sphere",
        Shape::Capsule { .. } => "capsule",
        Shape::ConvexHull { .. } => "hull",
        Shape::Mesh { .. } => "mesh",
    };
    collider.parts().map(|part| name(part.shape)).collect()
}

fn origin(matrix: Matrix) -> [f32; 3] {
    [matrix[3][0], matrix[3][1], matrix[3][2]]
}

#[track_caller]
fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N]) {
    let near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-4);
    assert!(near, "{found:?} is not {expected:?}");
}

#[track_caller]
fn assert_bounds(bounds: Bounds, min: [f32; 3], max: [f32; 3]) {
    assert_near(bounds.min, min);
    assert_near(bounds.max, max);
}
