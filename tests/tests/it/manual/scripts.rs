//! The examples in Rhai, and the sidecars and shaders beside them.

use asset_runtime::{Mesh, Texture};
use asset_tests::Project;

use super::{add_assets, examples};

#[test]
fn each_script_cooks_without_a_warning() {
    let project = Project::new();
    add_assets(&project.beside(""));
    let cooked = project.cook();
    assert_eq!(cooked.get::<Texture>("ui/avatar").width(), 96);
    assert!(cooked.find::<Mesh>("parts/far_hull").is_ok());
    // Their settings are not for every kind, and one example changes all kinds.
    project.remove("ui/avatar.asset.toml");
    project.remove("parts/far_hull.asset.toml");

    let mut faults = Vec::new();
    for example in examples().iter().filter(|example| example.language == "rhai") {
        let rules = match example.file().as_deref() {
            Some("assets/build.rhai") => example.code.clone(),
            Some(file) => {
                let folder = if file.contains("robot") { "robots" } else { "tracks" };
                format!(r#"scene_script("{folder}", {:?});"#, &file["assets/".len()..])
            }
            None if example.code.starts_with("fn ") => {
                project.write("own.rhai", &example.code);
                r#"scene_script("props", "std/props"); scene_script("props/rock.*", "own");"#.into()
            }
            None => example.code.clone(),
        };
        project.write("build.rhai", rules);
        let report = project.build().cook().1;
        let said = report.errors.iter().chain(&report.warnings);
        faults.extend(said.map(|fault| format!("{}: {fault}", example.place())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
