//! `cargo assets`, run as a user runs it.

mod budgets;
mod definitions;
mod init;
mod package;
mod questions;
mod reference;
mod report;
mod upkeep;
mod windows;

use std::path::Path;
use std::process::{Command, Output};

use asset_tests::samples::noisy_png;
use asset_tests::{Project, fixture};
use serde_json::Value;

/// The program, about to run in `folder`.
fn cargo_assets(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-assets-under-test"));
    command.current_dir(folder).arg("assets").args(arguments);
    for variable in ["ASSET_BUILD_CACHE", "ASSET_BUILD_CACHE_SIZE", "CARGO_TERM_COLOR"] {
        command.env_remove(variable);
    }
    command
}

/// The program, about to work on a root with no Cargo project.
fn on_root(project: &Project, arguments: &[&str]) -> Command {
    let mut command = cargo_assets(&project.beside(""), arguments);
    command.args(["--root", "assets", "--cache", "cache"]);
    command
}

trait Run {
    /// Standard output and then standard error, after checking the exit code.
    fn text(&mut self, code: i32) -> String;

    fn json(&mut self, code: i32) -> Value;
}

impl Run for Command {
    #[track_caller]
    fn text(&mut self, code: i32) -> String {
        let Output { stdout, stderr, .. } = finish(self, code);
        String::from_utf8([stdout, stderr].concat()).unwrap()
    }

    #[track_caller]
    fn json(&mut self, code: i32) -> Value {
        serde_json::from_slice(&finish(self.arg("--json"), code).stdout).unwrap()
    }
}

#[track_caller]
fn finish(command: &mut Command, code: i32) -> Output {
    let output = command.output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert_eq!(output.status.code(), Some(code), "{command:?}\n{stdout}\n{stderr}");
    output
}

/// Adds `props/sign.gltf`, whose two nodes each show a triangle with the texture `props/wood.png`.
fn add_sign(project: &Project) {
    let corners: [f32; 15] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 1.];
    project.write("props/sign.bin", bytemuck::cast_slice(&corners));
    project.write("props/wood.png", noisy_png(16, 8));
    project.copy(fixture("cli/sign.gltf"), "props");
}
