//! Cooking the corpus's game folders, against fetching them, and against cooking them in shards.

use std::time::Duration;

use asset_tests::servers::{Server, build};
use asset_tests::{Project, corpus};
use serde_json::Value;

use crate::measure::{CLI, median, time};
use crate::report::{Target, compare};

const FOLDERS: [&str; 10] = [
    "audio-kenney",
    "game-platformer",
    "highpoly-dutch-ship",
    "highpoly-flight-helmet",
    "kaykit-adventurers",
    "kaykit-dungeon",
    "sprites-kenney",
    "textures-godot",
    "textures-khronos",
    "textures-waterbottle",
];

pub fn fetching_and_shards() {
    // Builds a new checkout with an empty cache. Returns the time, and how many steps ran.
    let run = |variables: &[(&str, String)], arguments: &[&str]| {
        let project = Project::new();
        FOLDERS.iter().for_each(|name| project.copy(corpus(name).unwrap(), name));
        let mut command = build(&CLI, &project.beside(""), variables);
        let mut report = Value::Null;
        let took = time(|| {
            let output = command.args(arguments).output().unwrap();
            report = serde_json::from_slice(&output.stdout).unwrap();
            assert!(output.status.success(), "{report}");
        });
        (took, report["ran"].as_u64().unwrap())
    };

    let export = ["--out", "out"];
    let (cooking, steps) = median((0..3).map(|_| run(&[], &export)));
    println!("Cooking takes {cooking:.2?} for {steps} steps");
    for (name, start) in [("WebDAV", Server::webdav as fn() -> _), ("S3", Server::s3)] {
        let Some(server) = start() else { continue };
        let mut writing = server.variables.clone();
        writing.push(("ASSET_BUILD_REMOTE_WRITE", "1".into()));
        let shard = |part| run(&writing, &["--shard", part]).0;
        let shards = ["1/4", "2/4", "3/4", "4/4"].map(shard);
        let all: Duration = shards.iter().sum();
        let shares = shards.map(|it| 100.0 * it.div_duration_f64(all));
        println!("{name}: shards take {shards:.2?}, which is {shares:.0?}% of their sum");

        let (fetching, ran) = median((0..3).map(|_| run(&server.variables, &export)));
        let what = format!("{name}: fetching, with {ran} steps run");
        compare(&what, fetching, "cooking", cooking, Target::None);
    }
}
