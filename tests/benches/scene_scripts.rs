//! Times scenes with a script beside the same scenes without one. Each run starts with no cache.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use asset_tests::{Project, cli, fixture};
use serde_json::{Value, json};

const RUNS: usize = 7;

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

fn main() {
    let cli = cli();

    let city = Project::with(&[("walk.rhai", WALK), ("city.gltf", &city().to_string())]);
    compare(&cli, "one scene of 100,000 nodes", &city);

    let rocks = Project::with(&[("walk.rhai", WALK)]);
    let rock = fs::read(fixture("stories/props/rock.glb")).unwrap();
    (0..5000).for_each(|index| rocks.write(&format!("{}/{index}.glb", index / 100), &rock));
    compare(&cli, "5,000 scenes of 320 triangles", &rocks);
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

fn compare(cli: &Path, name: &str, project: &Project) {
    let time = |rules: &str| {
        project.write("build.rhai", rules);
        let scratch = tempfile::tempdir().unwrap();
        let mut command = Command::new(cli);
        command.args(["build", "--root"]).arg(project.root()).stdout(Stdio::null());
        command.arg("--out").arg(scratch.path().join("out"));
        command.arg("--cache").arg(scratch.path().join("cache"));
        let start = Instant::now();
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        start.elapsed()
    };
    let [mut alone, mut scripted] = [Duration::MAX; 2];
    for _ in 0..RUNS {
        alone = alone.min(time(""));
        scripted = scripted.min(time(r#"scene_script("**", "walk");"#));
    }
    let ratio = scripted.div_duration_f64(alone);
    println!("{name}: {alone:.0?} alone, {scripted:.0?} with a script: {ratio:.2} times");
}
