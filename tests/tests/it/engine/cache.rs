//! What runs again, and what a damaged cache costs.

use std::fs;

use asset_runtime::{Text, Texture};
use asset_tests::samples::{gltf, png};
use asset_tests::{Cooked, Project, assert_says, files, tree};

fn project() -> Project {
    let project = Project::with(&[
        ("ship.gltf", &gltf("hull.png", 10497)),
        ("a.txt", "a"),
        ("build.rhai", r#"generate("b.txt", || read_text("a.txt").to_upper());"#),
    ]);
    project.write("hull.png", png(8, 8, [1, 2, 3]));
    project
}

fn products(cooked: &Cooked) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    let assets = cooked.assets().iter();
    assets.map(|it| (&it.path, it.kind, &it.settings, &it.links, &it.header, &it.bytes)).collect()
}

#[test]
fn a_sidecar_that_appears_is_applied() {
    let project = Project::new();
    project.write("a.png", png(8, 8, [0; 3]));
    assert_eq!([project.cook().ran(), project.cook().ran()], [1, 0]);
    project.write("a.png.asset.toml", "max_size = 4");
    assert_eq!(project.cook().get::<Texture>("a.png").width(), 4);
}

#[test]
fn a_folder_default_redoes_only_what_does_not_override_it() {
    let project = Project::with(&[("ui/b.png.asset.toml", "max_size = 2")]);
    project.write("ui/a.png", png(8, 8, [1; 3]));
    project.write("ui/b.png", png(8, 8, [2; 3]));
    project.write("build.rhai", r#"settings("ui", #{ max_size: 6 });"#);
    let before = project.cook();
    project.write("build.rhai", r#"settings("ui", #{ max_size: 4 });"#);
    let after = project.cook();
    let widths = [&before, &after].map(|it| it.get::<Texture>("ui/a.png").width());
    assert_eq!((after.ran(), widths), (1, [6, 4]));
    assert_eq!(after.bytes("ui/b.png"), before.bytes("ui/b.png"));
}

#[test]
fn a_step_whose_inputs_came_out_unchanged_does_not_run() {
    let project = project();
    project.cook();
    // The text is imported and the generator runs. What that makes is as before.
    project.write("a.txt", "A");
    assert_eq!(project.cook().ran(), 1);
    project.write("hull.png", png(8, 8, [3, 2, 1]));
    assert_eq!(project.cook().ran(), 1);
}

#[test]
fn a_save_of_the_same_size_and_time_is_seen() {
    let project = Project::with(&[("a.txt", "old")]);
    let set_time = || {
        let file = fs::File::options().write(true).open(project.root().join("a.txt")).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    };
    set_time();
    project.cook();
    project.write("a.txt", "new");
    set_time();
    assert_eq!(project.cook().get::<Text>("a.txt").as_str(), "new");
}

#[test]
fn any_damage_to_the_cache_is_a_miss() {
    let project = project();
    let clean = products(&project.cook());
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| *bytes.last_mut().unwrap() ^= 1,
        |bytes| bytes.fill(0),
    ];
    for file in files(&project.beside("cache")) {
        for damage in damages {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(&file, bytes).unwrap();
            assert_eq!(products(&project.cook()), clean, "{file:?}");
        }
        fs::remove_file(&file).unwrap();
        assert_eq!(products(&project.cook()), clean, "{file:?}");
    }
}

#[test]
fn a_damaged_product_is_not_exported() {
    let project = Project::with(&[("a.txt", "whole")]);
    project.cook();
    for blob in files(&project.beside("cache/blobs")) {
        fs::write(blob, "wrong").unwrap();
    }
    assert_eq!(fs::read_to_string(project.export().join("a.txt")).unwrap(), "whole");
}

#[test]
fn a_cache_that_cannot_be_written_costs_one_warning() {
    let blocked = project();
    fs::write(blocked.beside("cache"), "a file in the way").unwrap();
    let cooked = blocked.cook();
    assert_eq!(products(&cooked), products(&project().cook()));
    assert_eq!(cooked.report.warnings.len(), 1);
    assert_says(&cooked.warnings(), &["cannot write to the cache"]);
}

#[test]
fn a_file_that_changes_during_the_run_gives_one_consistent_result() {
    let project = Project::with(&[("a.txt", "old")]);
    let file = project.root().join("a.txt");
    let cooked = project.cook_with(|build| {
        build.generate("copy.txt", move |context| {
            let text = context.read_text("a.txt")?;
            fs::write(&file, "new")?;
            Ok(format!("copy of {text}"))
        })
    });
    assert_eq!(cooked.get::<Text>("a.txt").as_str(), "new");
    assert_eq!(cooked.get::<Text>("copy.txt").as_str(), "copy of new");
}

#[cfg(unix)]
#[test]
fn an_outside_program_is_an_input_wherever_its_command_finds_it() {
    use std::os::unix::fs::symlink;
    use std::process::Command;

    let Some(programs) = asset_tests::tool("echo").zip(asset_tests::tool("true")) else { return };
    for name in ["./tool", "tool"] {
        let project = Project::new();
        for (program, expected) in [(&programs.0, "\n"), (&programs.1, "")] {
            let _ = fs::remove_file(project.beside("tool"));
            symlink(program, project.beside("tool")).unwrap();
            let folder = project.beside("");
            let run = move |context: &asset_build::Context| {
                context.run(Command::new(name).current_dir(&folder).env("PATH", &folder))
            };
            let cooked = project.cook_with(|build| build.generate("out.txt", run));
            assert_eq!(cooked.get::<Text>("out.txt").as_str(), expected, "{name}");
        }
    }
}

#[test]
fn an_export_never_takes_over_a_file_that_it_did_not_write() {
    let project = Project::with(&[("a.txt", "same")]);
    asset_tests::write(&project.beside("out/a.txt"), "same");
    assert_eq!(project.build().export(project.beside("out")).errors.len(), 1);
    project.remove("a.txt");
    assert_eq!(fs::read(project.export().join("a.txt")).unwrap(), b"same");
}

#[test]
fn file_times_and_the_order_of_creation_do_not_shape_an_export() {
    let (first, second) = (project(), Project::new());
    for (age, file) in (0..).zip(files(&first.root()).iter().rev()) {
        let copy = second.root().join(file.strip_prefix(first.root()).unwrap());
        asset_tests::write(&copy, fs::read(file).unwrap());
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(age);
        fs::File::options().write(true).open(copy).unwrap().set_modified(time).unwrap();
    }
    let [first, second] = [first, second].map(|project| tree(&project.export()));
    assert!(first.len() > 2 && first == second);
}

#[test]
fn a_file_that_never_holds_still_fails_the_build_even_if_a_generator_does_without_it() {
    let project = Project::with(&[("log.tmp", "")]);
    let log = project.root().join("log.tmp");
    let error = project.error_with(|build| {
        build.generate("copy.txt", move |context| {
            fs::write(&log, fs::read_to_string(&log)? + "more")?;
            Ok(context.read("log.tmp").unwrap_or_default())
        })
    });
    assert_says(&error, &["keeps changing"]);
}

#[test]
fn a_source_with_the_name_of_an_exported_variant_gets_a_file_of_its_own() {
    let rules = r#"variant("a.txt", #{ kind: "bytes" });"#;
    let project = Project::with(&[("a.txt", "\u{feff}a"), ("build.rhai", rules)]);
    let holding = |text: &str| {
        files(&project.export()).into_iter().find(|file| fs::read_to_string(file).unwrap() == text)
    };
    let variant = holding("\u{feff}a").unwrap();
    project.write(variant.file_name().unwrap().to_str().unwrap(), "other");
    assert_eq!(holding("other"), Some(variant));
    assert!(holding("\u{feff}a").is_some());
}
