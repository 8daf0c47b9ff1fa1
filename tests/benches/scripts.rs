//! Scenes with a script beside the same scenes without one. Each run starts with no cache.

use std::fs;

use asset_tests::{Project, fixture};
use serde_json::{Value, json};

use crate::measure::{cold_export, cost, in_turns};
use crate::report::{Target, compare};

const RUNS: usize = 5;

const WALK: &str = r#"fn update_manifest(scene, manifest) {
    let motors = [];
    for node in scene.nodes {
        if "motor" in node.props {
            motors.push(node.world.translation);
        }
    }
    if !motors.is_empty() {
        manifest.data("motors", motors);
    }
}"#;

pub fn beside_none() {
    let city = Project::with(&[("walk.rhai", WALK), ("city.gltf", &city().to_string())]);
    with_and_without("one scene of 100,000 nodes", &city);

    let rocks = Project::with(&[("walk.rhai", WALK)]);
    let rock = fs::read(fixture("stories/props/rock.glb")).unwrap();
    (0..5000).for_each(|index| rocks.write(&format!("{}/{index}.glb", index / 100), &rock));
    with_and_without("5,000 scenes of 320 triangles", &rocks);
}

/// Nodes without meshes are the quickest to import, which makes a script count the most.
fn city() -> Value {
    let nodes = (0..100_000).map(|index| {
        let mut node = json!({ "name": format!("Node{index}"), "translation": [index, 1.5, 0.1] });
        match index % 1000 {
            0 => node["children"] = (index + 1..index + 1000).collect(),
            1..=10 => node["extras"] = json!({ "motor": "left" }),
            _ => {}
        }
        node
    });
    let roots: Value = (0..100_000).step_by(1000).collect();
    let nodes: Value = nodes.collect();
    json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": roots }], "nodes": nodes })
}

fn with_and_without(what: &str, project: &Project) {
    let cook = |rules: &str| {
        project.write("build.rhai", rules);
        cost(&cold_export(project))
    };
    let [with, without] =
        in_turns(RUNS, [&|| cook(r#"scene_script("**", "walk");"#), &|| cook("")]);
    compare(what, with, "with no script", without, Target::Within(1.2));
}
