//! Real files, and what other tools make of them.

use std::path::Path;
use std::process::Command;

use asset_runtime::Model;
use asset_tests::{Project, assert_says, corpus, files, fixture, tool};
use glam::Vec3;

use super::area;
use crate::models::corpus::scenes_of;

/// It requires a made-up extension.
const UNREADABLE: &str = "gltf-transform/ACMEBox.gltf";

fn is_gltf(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "gltf" || it == "glb")
}

/// Asserts that two models have the same bounds and area, to within a share of their size.
#[track_caller]
fn assert_same_shape(name: &str, a: &Model, b: &Model, tolerance: f32) {
    let (ours, theirs) = (a.bounds(), b.bounds());
    let is_near = |a, b| Vec3::from(a).distance(Vec3::from(b)) <= tolerance * ours.radius();
    assert!(
        is_near(ours.min, theirs.min) && is_near(ours.max, theirs.max),
        "{name}: {ours:?}, {theirs:?}"
    );
    assert!(
        (area(a) - area(b)).abs() <= tolerance * area(a),
        "{name}: {} and {}",
        area(a),
        area(b)
    );
}

fn gltfpack(program: &Path, from: &Path, to: &Path, options: &[&str]) -> bool {
    let mut command = Command::new(program);
    command.arg("-i").arg(from).arg("-o").arg(to).args(options).output().unwrap().status.success()
}

#[test]
fn every_gltf_of_the_corpus_imports() {
    let Some(all) = corpus("") else { return };
    let sources = files(&all).into_iter().filter(|path| is_gltf(path));
    let sources: Vec<_> = sources.map(|path| path.strip_prefix(&all).unwrap().to_owned()).collect();
    let mut folders: Vec<_> =
        sources.iter().filter_map(|path| path.iter().next()?.to_str()).collect();
    folders.dedup();

    let project = scenes_of(&folders).unwrap();
    project.write("build.rhai", r#"shun("**/*.{fbx,obj,mtl}"); settings("**", #{ max_size: 4 });"#);
    assert_says(&project.error(), &["ACMEBox.gltf", "`ACME_gizmo`"]);
    project.remove(UNREADABLE);
    let cooked = project.cook();
    let models = cooked.assets().iter().filter(|asset| asset.kind == asset_runtime::Kind::Model);
    assert_eq!(models.count(), sources.len() - 1);
}

/// gltfpack reads with cgltf, and writes plain indexed lists.
#[test]
fn the_samples_have_the_shape_that_gltfpack_finds_in_them() {
    let samples =
        ["gltf-assimp", "gltf-bevy", "gltf-draco", "gltf-rs", "gltf-transform", "gltf-trimesh"];
    let (Some(project), Some(program)) = (scenes_of(&samples), tool("gltfpack")) else { return };
    project.remove(UNREADABLE);
    let mut pairs = Vec::new();
    for source in files(&project.root()).into_iter().filter(|path| is_gltf(path)) {
        let plain = format!("{}.glb", pairs.len());
        // It refuses compressed files, and some that bend the specification.
        if gltfpack(&program, &source, &project.root().join(&plain), &["-noq"]) {
            pairs.push((source.strip_prefix(project.root()).unwrap().display().to_string(), plain));
        }
    }
    project.write("build.rhai", r#"settings("**", #{ max_size: 4 });"#);
    let cooked = project.cook();
    // It loses points that have indices, and Draco data that a file does not call required.
    pairs.retain(|(_, plain)| area(&cooked.get(plain)) > 0.0);
    assert!(pairs.len() > 45, "{}", pairs.len());
    for (source, plain) in pairs {
        assert_same_shape(&source, &cooked.get(&source), &cooked.get(&plain), 1e-3);
    }
}

#[test]
fn quantised_and_meshopt_files_keep_their_shape_and_normals() {
    let Some(program) = tool("gltfpack") else { return };
    let (project, rock) = (Project::new(), fixture("stories/props/rock.glb"));
    project.copy(&rock, "");
    let packings: [(_, &[_]); _] =
        [("q.glb", &[]), ("c.glb", &["-c"]), ("cc.glb", &["-cc", "-vpn"]), ("cf.gltf", &["-cf"])];
    for (name, options) in packings {
        assert!(gltfpack(&program, &rock, &project.root().join(name), options));
    }
    let cooked = project.cook();
    assert_eq!(cooked.paths(), ["c.glb", "cc.glb", "cf.gltf", "q.glb", "rock.glb"]);

    let original: Model = cooked.get("rock.glb");
    for (name, _) in packings {
        let model: Model = cooked.get(name);
        assert_same_shape(name, &original, &model, 2e-3);
        // The rock is a ball.
        let (_, primitive) = model.primitives().next().unwrap();
        let middle = Vec3::from(primitive.bounds().center());
        for (&position, &normal) in primitive.positions().iter().zip(primitive.normals().unwrap()) {
            assert!(
                (Vec3::from(position) - middle).normalize().dot(normal.into()) > 0.99,
                "{name}"
            );
        }
    }
}

#[test]
fn draco_gives_the_shape_that_was_compressed() {
    let Some(folder) = corpus("gltf-draco/Box/glTF_Binary") else { return };
    let cooked = Project::mounting("box", folder).cook();
    let packed: Model = cooked.get("box/Box_Draco.glb");
    assert_same_shape("Box_Draco.glb", &cooked.get("box/Box.glb"), &packed, 1e-3);

    let (_, primitive) = packed.primitives().next().unwrap();
    let (positions, normals) = (primitive.positions(), primitive.normals().unwrap());
    for corners in primitive.triangles().map(|it| it.map(|index| index as usize)) {
        let [a, b, c] = corners.map(|index| Vec3::from(positions[index]));
        let facing = (b - a).cross(c - a).normalize();
        assert!(corners.iter().all(|&index| facing.dot(normals[index].into()) > 0.99));
    }
}
