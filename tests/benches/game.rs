//! A whole game from an empty cache: the platformer, the dungeon and the ship.

use std::process::Command;

use asset_tests::{Project, corpus, files, tool, write};

use crate::measure::{cold_export, cores, cost, emptied, in_turns, wrapped};
use crate::report::{Target, compare};
use crate::textures::{BC5, BC7};

const RUNS: usize = 5;

/// Every picture goes to the GPU with mips, as in the peers' chain.
const RULES: &str = r#"settings("**/*.png", #{ format: "gpu", mips: true });"#;

fn game() -> Option<Project> {
    let project = Project::with(&[("build.rhai", RULES)]);
    project.copy(corpus("game-platformer")?, "platformer");
    project.copy(corpus("kaykit-dungeon")?.join("gltf"), "dungeon");
    project.copy(corpus("kaykit-dungeon")?.join("texture"), "dungeon");
    project.copy(corpus("highpoly-dutch-ship")?, "ship");
    Some(project)
}

/// The chain encodes the dungeon's picture once, though each prop holds a copy, and no other
/// picture that is inside a scene. It checks no data, sound or font.
pub fn beside_ninja() {
    let Some(project) = game() else { return };
    if ["ninja", "gltfpack", "ctt"].map(tool).contains(&None) {
        return;
    }
    let mut chain = format!(
        "rule scene\n command = gltfpack -i $in -o $out -kn -km -ke
rule color\n command = ctt $in -o $out {}
rule normal\n command = ctt $in -o $out {}
rule copy\n command = cp $in $out\n",
        BC7.ctt, BC5.ctt
    );
    for file in files(&project.root()) {
        let path = file.strip_prefix(project.root()).unwrap().to_str().unwrap().replace(' ', "$ ");
        let (rule, suffix) = match path.rsplit('.').next().unwrap() {
            "glb" | "gltf" => ("scene", ".glb"),
            "png" | "jpg" if path.contains("_nor_") => ("normal", ".ktx2"),
            "png" | "jpg" => ("color", ".ktx2"),
            "bin" | "rhai" => continue,
            _ => ("copy", ""),
        };
        chain += &format!("build {path}{suffix}: {rule} ../assets/{path}\n");
    }
    let theirs = || {
        let folder = emptied(project.beside("theirs"));
        write(&folder.join("build.ninja"), &chain);
        cost(Command::new("ninja").arg(format!("-j{}", cores())).current_dir(folder))
    };
    let [ours, theirs] = in_turns(RUNS, [&|| cost(&cold_export(&project)), &theirs]);
    compare("a whole game", ours, "gltfpack and ctt, ninja", theirs, Target::Ahead(2.0));
}

pub fn on_one_core_and_two() {
    let Some(project) = game() else { return };
    let on = |cores: &str| {
        let mut taskset = Command::new("taskset");
        taskset.args(["--cpu-list", cores]);
        cost(&wrapped(taskset, &cold_export(&project)))
    };
    let [two, one] = in_turns(RUNS, [&|| on("0,1"), &|| on("0")]);
    compare("a whole game on two cores", two, "on one", one, Target::Ahead(1.8));
}
