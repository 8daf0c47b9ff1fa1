//! Real files, against tools that we did not write.

use std::fs;
use std::path::Path;
use std::process::Command;

use asset_runtime::Model;
use asset_tests::samples::swatch;
use asset_tests::{CacheUse, Project, corpus, tool, validate_glbs};

/// Copies some folders of the corpus. Their pictures become tiny, since only geometry counts here.
pub fn scenes_of(folders: &[&str]) -> Option<Project> {
    let project = Project::new();
    for &name in folders {
        let folder = corpus(name)?;
        for entry in walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap) {
            let path = Path::new(name).join(entry.path().strip_prefix(&folder).unwrap());
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            let bytes = match extension.to_str().unwrap() {
                "gltf" | "glb" | "bin" | "fbx" | "obj" | "mtl" | "stl" => {
                    fs::read(entry.path()).unwrap()
                }
                "png" | "jpg" | "jpeg" | "webp" | "tga" | "ktx2" => swatch([255; 4]),
                _ => continue,
            };
            project.write(path.to_str().unwrap(), bytes);
        }
    }
    Some(project)
}

fn validate(folders: &[&str]) {
    let Some(project) = scenes_of(folders) else { return };
    // It requires a made-up extension.
    let refused = r#"shun("**/ACMEBox.gltf");"#;
    project.write(
        "build.rhai",
        format!(r#"{refused} settings("**", #{{ lods: [0.3], max_size: 4 }});"#),
    );
    validate_glbs(&project.export());
}

#[test]
fn products_of_the_gltf_samples_are_valid() {
    validate(&[
        "gltf-assimp",
        "gltf-bevy",
        "gltf-draco",
        "gltf-rs",
        "gltf-transform",
        "gltf-trimesh",
    ]);
}

#[test]
fn products_of_game_art_are_valid() {
    validate(&[
        "game-platformer",
        "highpoly-dutch-ship",
        "highpoly-flight-helmet",
        "textures-godot",
    ]);
}

#[test]
#[cfg(all(feature = "fbx", feature = "obj"))]
fn products_of_the_prop_kits_are_valid() {
    validate(&["kaykit-adventurers", "kaykit-dungeon"]);
}

#[test]
#[cfg(all(feature = "fbx", feature = "obj", feature = "stl"))]
fn products_of_the_other_formats_samples_are_valid() {
    validate(&["fbx-ufbx", "stl-obj-assimp", "stl-so-arm100"]);
}

#[test]
fn the_dungeon_misses_the_vertex_cache_no_more_than_with_gltfpack() {
    let (Some(dungeon), Some(gltfpack)) = (corpus("kaykit-dungeon"), tool("gltfpack")) else {
        return;
    };
    let project = Project::mounting("props", dungeon.join("gltf"));
    project.write("build.rhai", r#"settings("**", #{ max_size: 4 });"#);
    let (cooked, folder) = (project.cook(), tempfile::tempdir().unwrap());
    let packed = folder.path().join("packed.glb");

    let (mut ours, mut theirs) = (CacheUse::default(), CacheUse::default());
    for entry in fs::read_dir(dungeon.join("gltf")).unwrap().map(Result::unwrap) {
        let status =
            Command::new(&gltfpack).arg("-i").arg(entry.path()).arg("-o").arg(&packed).status();
        assert!(status.unwrap().success());
        theirs.add(&fs::read(&packed).unwrap());
        ours.add(cooked.get::<Model>(&format!("props/{}", entry.file_name().display())).bytes());
    }
    assert!(ours.ratio() <= theirs.ratio(), "{ours:?} against {theirs:?}");
}
