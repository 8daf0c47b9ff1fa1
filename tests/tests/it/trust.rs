//! The promises of `docs/guarantees.md`, each tried against a clean build.
//!
//! `ASSET_TESTS_SEQUENCES` and `ASSET_TESTS_SEED` give more random cases, or others. `ASSET_CLI`
//! names an optimised `cargo-assets` for them.

mod cooker;
mod fingerprint;
mod never_corrupt;
mod never_stale;
mod rewrites;

use std::ops::Range;
use std::process::{Command, Output};
use std::time::Duration;
use std::{env, fs};

use asset_build::{Diagnostic, Target};
use asset_tests::edits::Edits;
use asset_tests::{Tree, tree};
use serde_json::Value;
use tempfile::TempDir;

const UNDER_TEST: &str = env!("CARGO_BIN_EXE_cargo-assets-under-test");

/// By this age, the engine trusts any file's stamp.
const SETTLED: Duration = Duration::from_millis(2100);

fn seeds(default_count: u64) -> Range<u64> {
    let number = |name, default| env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = number("ASSET_TESTS_SEED", 0);
    first..first + number("ASSET_TESTS_SEQUENCES", default_count)
}

fn project(seed: u64) -> (TempDir, Edits) {
    let folder = TempDir::new().unwrap();
    let edits = Edits::new(folder.path().canonicalize().unwrap(), seed);
    (folder, edits)
}

/// All that a build leaves for its user to see.
#[derive(Debug, PartialEq)]
struct Outcome {
    errors: Vec<String>,
    warnings: Vec<String>,
    /// Empty after an error, which leaves the folder as it was.
    out: Tree,
}

impl Outcome {
    fn new([errors, warnings]: [Vec<String>; 2], edits: &Edits, out: &str) -> Self {
        let out = if errors.is_empty() { tree(&edits.path(out)) } else { Tree::new() };
        Self { errors, warnings, out }
    }

    fn of_json(report: &Value, edits: &Edits, out: &str) -> Self {
        let message = |fault: &Value| fault["message"].as_str().unwrap().to_owned();
        let messages = |key| report[key].as_array().unwrap().iter().map(message).collect();
        Self::new(["errors", "warnings"].map(messages), edits, out)
    }
}

/// Who calls the engine. `cache` and `out` below are folders beside the root.
#[derive(Debug, Clone, Copy)]
enum Caller {
    ThisProcess,
    CommandLine,
    /// Started as Cargo starts it.
    BuildScript,
}

impl Caller {
    fn build(self, edits: &Edits, cache: &str, out: &str) -> Outcome {
        if let Self::ThisProcess = self {
            let report = edits.build(cache).export(edits.path(out));
            let messages = |all: Vec<Diagnostic>| all.iter().map(Diagnostic::to_string).collect();
            return Outcome::new([report.errors, report.warnings].map(messages), edits, out);
        }
        self.outcome(&self.command(edits, cache, out).output().unwrap(), edits, out)
    }

    fn clean(self, edits: &Edits) -> Outcome {
        let outcome = self.build(edits, "clean/cache", "clean/out");
        let _ = fs::remove_dir_all(edits.path("clean"));
        outcome
    }

    fn command(self, edits: &Edits, cache: &str, out: &str) -> Command {
        match self {
            Self::BuildScript => build_script(edits, cache, out),
            _ => cargo_assets(edits, "build", cache, out),
        }
    }

    fn outcome(self, output: &Output, edits: &Edits, out: &str) -> Outcome {
        let text = String::from_utf8_lossy(&output.stdout);
        if let Self::BuildScript = self {
            assert!(output.status.success(), "{output:?}");
            let errors =
                text.lines().filter(|it| it.starts_with("cargo::error=")).map(String::from);
            // Its warnings may tell of a busy machine.
            return Outcome::new([errors.collect(), Vec::new()], edits, out);
        }
        Outcome::of_json(&text.parse().unwrap_or_else(|_| panic!("{output:?}")), edits, out)
    }
}

fn cargo_assets(edits: &Edits, verb: &str, cache: &str, out: &str) -> Command {
    let mut command = Command::new(env::var_os("ASSET_CLI").unwrap_or(UNDER_TEST.into()));
    let Target { triple, release, features, platform, .. } = &edits.target;
    command.current_dir(edits.path("")).env_clear().env("ASSET_BUILD_PLATFORM", platform);
    command.args([verb, "--json", "--root", "assets", "--mount", "art=art"]);
    command.args(["--cache", cache, "--out", out, "--target", triple]);
    command.args(["--features", &features.join(",")]).args(release.then_some("--release"));
    command
}

fn build_script(edits: &Edits, cache: &str, out: &str) -> Command {
    let mut command = Command::new(UNDER_TEST);
    let Target { triple, release, features, platform, .. } = &edits.target;
    command.current_dir(edits.path("")).env_clear().envs([
        ("ASSET_TESTS_BUILD_SCRIPT", "1"),
        ("ASSET_BUILD_PLATFORM", platform),
        ("CARGO_CFG_FEATURE", &features.join(",")),
        ("CARGO_PKG_NAME", "game"),
        ("DEP_ASSET_RUNTIME_LIVE", "false"),
        ("DEP_ASSET_RUNTIME_RELEASE", "false"),
        ("PROFILE", if *release { "release" } else { "debug" }),
        ("TARGET", triple),
    ]);
    command.envs([
        ("ASSET_BUILD_CACHE", edits.path(cache)),
        ("CARGO_MANIFEST_PATH", edits.path("Cargo.toml")),
        ("OUT_DIR", edits.path(out).join("game/out")),
    ]);
    command
}
