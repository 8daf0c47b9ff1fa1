//! The recipes for a shared cache, against servers on this machine.

use std::fs;
use std::path::Path;
use std::process::Command;

use asset_tests::servers::{self, SECRET, Server};
use asset_tests::{PATIENCE, Project, assert_says, skip, workspace};
use serde_json::Value;

use super::{PROGRAM, Reader, succeed};

/// The manual's bucket, and that of the test's server.
const BUCKETS: [&str; 2] = ["s3://our-bucket/", "s3://assets/"];

/// Runs `commands` as on a machine with an empty cache, for which `server` stands in for Amazon.
fn run(reader: &Reader, server: &Server, variables: &[(&str, String)], commands: &str) -> String {
    let _ = fs::remove_dir_all(reader.game.path("../cache"));
    let mut shell = reader.shell("game", commands);
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("AWS_")) {
        shell.env_remove(name);
    }
    shell.envs(server.variables.iter().filter(|it| it.0 == "AWS_ENDPOINT_URL").cloned());
    shell.env("ASSET_BUILD_REMOTE_TIMEOUT", PATIENCE.as_secs().to_string());
    let (out, said) = succeed(shell.env("NO_PROXY", "127.0.0.1").envs(variables.iter().cloned()));
    assert!(!said.contains("shared cache"), "{said}");
    out
}

pub(super) fn sh(reader: &Reader, commands: &str) {
    // Another test has compiled it with no importers.
    let lean = "[build-dependencies.asset-build]\ndefault-features = false";
    let manifest = reader.game.read("Cargo.toml");
    reader.set_manifest(&manifest.replace("[build-dependencies.asset-build]", lean));

    let Some(server) = &*reader.s3 else { return };
    assert_says(commands, &[&format!("ASSET_BUILD_REMOTE={}", BUCKETS[0])]);
    run(reader, server, &server.variables, &commands.replace(BUCKETS[0], BUCKETS[1]));
}

/// Runs the jobs of a GitHub workflow. Those that need another must find all steps cooked.
pub(super) fn workflow(reader: &Reader, node: &Path, yaml: &str) {
    if !Command::new(node).args(["-r", "yaml", "-e", "0"]).output().unwrap().status.success() {
        return skip("NODE_PATH does not lead to npm's yaml");
    }
    let Some(server) = &*reader.s3 else { return };
    assert_says(yaml, &[&format!("ASSET_BUILD_REMOTE: {}", BUCKETS[0])]);
    let yaml = (yaml.replace(BUCKETS[0], BUCKETS[1]))
        .replace("${{ secrets.CACHE_KEY_ID }}", "builder")
        .replace("${{ secrets.CACHE_SECRET }}", SECRET)
        .replace("${{ vars.ASSET_PIPELINE_URL }}", &format!("file://{}", workspace().display()));
    let to_json = "JSON.stringify(require('yaml').parse(process.argv[1]))";
    let workflow: Value =
        succeed(Command::new(node).args(["-p", to_json, &yaml])).0.parse().unwrap();
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let variables = workflow["env"].as_object().unwrap().iter();
    let variables = Vec::from_iter(variables.map(|(name, value)| (name.as_str(), text(value))));

    // Enough for each shard to have a step that the server lacks.
    (0..8).for_each(|it| reader.game.asset(&format!("{it}.txt"), it.to_string()));
    let mut jobs = Vec::from_iter(workflow["jobs"].as_object().unwrap().values());
    jobs.sort_by_key(|job| job["needs"].is_string());
    for job in jobs {
        if let Some(needed) = job["needs"].as_str() {
            assert!(workflow["jobs"][needed].is_object());
            let check = "cargo assets check --release --features release --json";
            let report: Value = run(reader, server, &variables, check).parse().unwrap();
            assert_eq!([&report["ran"], &report["cached"]], [0, 9]);
        }
        let lines = job["steps"].as_array().unwrap().iter().filter_map(|step| step["run"].as_str());
        let commands = Vec::from_iter(lines).join("\n");
        let shards = job["strategy"]["matrix"]["shard"].as_array();
        for shard in shards.map_or(&[Value::Null][..], Vec::as_slice) {
            run(reader, server, &variables, &commands.replace("${{ matrix.shard }}", &text(shard)));
        }
    }
}

/// Anybody may read, and only a writer may write.
pub(super) fn nginx(location: &str) {
    let Some(server) = Server::located(&location.replace("/var/cache", "data")) else { return };
    let build = |login: &str| {
        // Larger than the bodies that nginx takes by default.
        let project = Project::with(&[("a.txt", &"a".repeat(2 << 20))]);
        let address = server.variables[0].1.replace("//", &format!("//{login}"));
        let variables = [("ASSET_BUILD_REMOTE", address), ("ASSET_BUILD_REMOTE_WRITE", "1".into())];
        let mut command = servers::build(Path::new(PROGRAM), &project.beside(""), &variables);
        let report: Value = succeed(command.args(["--out", "out"])).0.parse().unwrap();
        (report["ran"].as_u64().unwrap(), report["warnings"].as_array().unwrap().len())
    };
    let logins = ["", &format!("builder:{SECRET}@"), ""];
    assert_eq!(logins.map(build), [(1, 1), (1, 0), (0, 0)]);
}
