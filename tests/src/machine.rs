//! What a test needs of the machine. Where that is absent, the test skips and says so.

use std::env;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The root of the workspace.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The workspace's target folder.
pub fn target_dir() -> PathBuf {
    env::var_os("CARGO_TARGET_DIR").map_or_else(|| workspace().join("target"), PathBuf::from)
}

/// A folder of `tests/fixtures`.
pub fn fixture(name: &str) -> PathBuf {
    workspace().join("tests/fixtures").join(name)
}

/// Says that the running test is skipped. Under `ASSET_TESTS_STRICT`, as in CI, it fails instead.
#[track_caller]
pub fn skip(why: &str) {
    assert!(env::var_os("ASSET_TESTS_STRICT").is_none(), "{why}");
    // Straight to the stream, since the test runner hides what a passing test prints.
    let test = std::thread::current();
    let line = format!("SKIPPED {}: {why}\n", test.name().unwrap_or_default());
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// A folder of real assets, from `ASSET_CORPUS` or else `../shared/corpus`.
#[track_caller]
pub fn corpus(name: &str) -> Option<PathBuf> {
    let corpus = env::var_os("ASSET_CORPUS")
        .map_or_else(|| workspace().join("../shared/corpus"), PathBuf::from);
    let folder = corpus.join(name).canonicalize().ok();
    if folder.is_none() {
        skip("the corpus is absent; set ASSET_CORPUS");
    }
    folder
}

/// A program on the `PATH`.
#[track_caller]
pub fn tool(name: &str) -> Option<PathBuf> {
    let program = which::which(name).ok();
    if program.is_none() {
        skip(&format!("`{name}` is not installed"));
    }
    program
}

/// Builds an optimised `cargo-assets`, for benchmarks, unless `ASSET_CLI` names one.
pub fn cli() -> PathBuf {
    env::var_os("ASSET_CLI").map(PathBuf::from).unwrap_or_else(|| {
        let arguments = ["build", "--release", "-p", "asset-build", "--features", "cli"];
        assert!(
            Command::new(env!("CARGO"))
                .args(arguments)
                .current_dir(workspace())
                .status()
                .unwrap()
                .success()
        );
        target_dir().join("release/cargo-assets").with_extension(env::consts::EXE_EXTENSION)
    })
}
