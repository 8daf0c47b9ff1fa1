//! Generators that run outside programs.

#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use asset_build::Build;
use asset_tests::{Project, assert_says};

use super::{script, text};

#[test]
fn a_program_runs_again_when_it_or_its_input_changes() {
    let project = script(r#"generate("made.in", || "b");"#);
    let program = project.beside("join");
    let install = |body: &str| {
        // Written by another process: a file that this one has had open may be busy when it is run.
        let write = format!("printf '#!/bin/sh\\n%s\\n' '{body}' > \"$0\"");
        assert!(Command::new("sh").args(["-c", &write]).arg(&program).status().unwrap().success());
        fs::set_permissions(&program, Permissions::from_mode(0o755)).unwrap();
    };
    let cook = || {
        let program = program.clone();
        project.cook_with(|build| {
            build.generate("out.txt", move |context| {
                let inputs = [context.input("disk.in")?, context.input("made.in")?];
                context.run(Command::new(&program).args(inputs))
            })
        })
    };
    install(r#"cat "$1" "$2""#);
    project.write("disk.in", "a");
    assert_eq!(text(&cook(), "out.txt"), "ab");
    assert_eq!(cook().ran(), 0);
    project.write("disk.in", "zz");
    assert_eq!(text(&cook(), "out.txt"), "zzb");
    install(r#"cat "$2" "$1" "$2""#);
    assert_eq!(text(&cook(), "out.txt"), "bzzb");
}

#[test]
fn an_input_that_is_saved_while_it_is_lent_leaves_nothing_stale() {
    let project = Project::with(&[("a.in", "old")]);
    let is_first = Arc::new(AtomicBool::new(true));
    let cook = || {
        let is_first = is_first.clone();
        project.cook_with(|build| {
            build.generate("a.txt", move |context| {
                let file = context.input("a.in")?;
                if is_first.swap(false, Ordering::Relaxed) {
                    fs::write(&file, "new")?;
                }
                Ok(fs::read(file)?)
            })
        })
    };
    assert_eq!(text(&cook(), "a.txt"), "new");
    project.write("a.in", "old");
    assert_eq!(text(&cook(), "a.txt"), "old");
}

#[test]
fn a_failure_shows_the_end_of_what_the_program_said() {
    let running = |program: &'static str, code: &'static str| {
        move |build: Build| {
            build.generate("a.txt", move |context| {
                context.run(Command::new(program).args(["-c", code]))
            })
        }
    };
    let error = Project::new().error_with(running("sh", "seq 5000; echo no ink >&2; exit 3"));
    assert_says(&error, &["a.txt: `sh` failed", "3", "5000", "no ink"]);
    assert!(error.len() < 1000, "{error}");

    let error = Project::new().error_with(running("no-such-program", ""));
    assert_says(&error, &["cannot run `no-such-program`", "PATH"]);
}

#[cfg(feature = "gltf")]
mod blender {
    use std::fs;
    use std::process::Command;

    use asset_build::{Build, Context, Result};
    use asset_runtime::Model;
    use asset_tests::{Project, assert_says, tool};

    /// The importer of `docs/generators.md`.
    fn export_blend(context: &Context, source: &str) -> Result<Vec<u8>> {
        const EXPORT: &str = "import bpy, sys; bpy.ops.export_scene.gltf(\
            filepath=sys.argv[-1], export_apply=True, export_extras=True)";
        let glb = context.scratch()?.join("scene.glb");
        context.run(
            Command::new("blender")
                .args(["--background", "--factory-startup", "--disable-autoexec"])
                .arg(context.input(source)?)
                .args(["--python-exit-code", "1", "--python-expr", EXPORT, "--"])
                .arg(&glb),
        )?;
        Ok(fs::read(glb)?)
    }

    #[test]
    fn a_blend_file_is_a_model() {
        let Some(blender) = tool("blender") else { return };
        let project = Project::new();
        let save = "import bpy, sys; bpy.data.objects['Cube'].name = 'Crate'; \
            bpy.ops.wm.save_as_mainfile(filepath=sys.argv[-1])";
        let mut command = Command::new(blender);
        command.args(["--background", "--factory-startup", "--python-expr", save, "--"]);
        assert!(command.arg(project.root().join("crate.blend")).output().unwrap().status.success());

        let configure = |build: Build| build.importer("blend", "glb", export_blend);
        let model: Model = project.cook_with(configure).get("crate.blend");
        assert!(model.nodes().any(|node| node.name() == "Crate"));
        assert_eq!(project.cook_with(configure).ran(), 0);

        project.write("broken.blend", "not a scene");
        assert_says(&project.error_with(configure), &["broken.blend: `blender` failed"]);
    }
}
