//! Scenes, from an empty cache, beside `gltfpack`, `assimp export` and `gltf-transform`.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use asset_tests::samples::png;
use asset_tests::{CacheUse, Project, corpus, files, glb_chunks, tool};

use crate::inputs::{glb, terrain};
use crate::measure::{cold_export, cost, cost_of_each, emptied, in_turns};
use crate::report::{Target, compare};

/// A program that takes a process for each file.
struct Peer {
    name: &'static str,
    /// For a source and a product.
    arguments: fn(OsString, OsString) -> Vec<OsString>,
}

const GLTFPACK: Peer =
    Peer { name: "gltfpack", arguments: |from, to| vec!["-i".into(), from, "-o".into(), to] };
const ASSIMP: Peer =
    Peer { name: "assimp", arguments: |from, to| vec!["export".into(), from, to, "-fglb2".into()] };
const GLTF_TRANSFORM: Peer =
    Peer { name: "gltf-transform", arguments: |from, to| vec!["reorder".into(), from, to] };

/// The peers encode no textures, so one lossless pixel stands in for each.
fn lossless() -> Project {
    Project::with(&[("build.rhai", r#"settings("**", #{ format: "lossless" });"#)])
}

/// The dungeon's props.
pub fn many_small() {
    let Some(dungeon) = corpus("kaykit-dungeon") else { return };
    let pixel = png(1, 1, [0; 3]);

    let glbs = lossless();
    for file in with_extension(&dungeon.join("gltf"), "glb") {
        let name = file.file_name().unwrap().to_str().unwrap();
        glbs.write(name, with_image(&fs::read(&file).unwrap(), &pixel));
    }
    beside(GLTFPACK, "85 props from GLB", &glbs, "glb", 15);
    beside(GLTF_TRANSFORM, "85 props from GLB", &glbs, "glb", 1);

    let fbxs = lossless();
    fbxs.copy(dungeon.join("fbx"), "");
    fbxs.write("dungeon_texture.png", &pixel);
    beside(ASSIMP, "85 props from FBX", &fbxs, "fbx", 15);
}

/// With no texture, `gltfpack` would drop the texture coordinates.
pub fn one_large() {
    let project = lossless();
    project.write("grass.png", png(1, 1, [0; 3]));
    project.write("hills.glb", terrain(1582, 0, Some("grass.png")));
    beside(GLTFPACK, "5 million triangles", &project, "glb", 3);
    beside(GLTF_TRANSFORM, "5 million triangles", &project, "glb", 3);
}

fn beside(peer: Peer, what: &str, project: &Project, extension: &str, runs: usize) {
    let Some(program) = tool(peer.name) else { return };
    let sources = with_extension(&project.root(), extension);
    let theirs = || {
        let out = emptied(project.beside("theirs"));
        let product = |source: &Path| out.join(source.file_name().unwrap()).with_extension("glb");
        let jobs = sources.iter().map(|it| (peer.arguments)(it.into(), product(it).into()));
        cost_of_each(&program, jobs)
    };
    let [ours, theirs] = in_turns(runs, [&|| cost(&cold_export(project)), &theirs]);
    compare(what, ours, peer.name, theirs, Target::Ahead(2.0));
    compare("  memory", ours.peak, "one process of it", theirs.peak, Target::Ahead(1.0));

    let [ours, theirs] = ["out", "theirs"].map(|folder| {
        let mut cache = CacheUse::default();
        let products = with_extension(&project.beside(folder), "glb");
        products.iter().for_each(|file| cache.add(&fs::read(file).unwrap()));
        cache.ratio()
    });
    println!("  vertex cache misses a triangle: {ours:.3} against {theirs:.3}");
}

fn with_extension(folder: &Path, extension: &str) -> Vec<PathBuf> {
    files(folder)
        .into_iter()
        .filter(|it| it.extension().is_some_and(|it| it == extension))
        .collect()
}

/// Overwrites the start of a GLB's image, and cuts its view short.
fn with_image(source: &[u8], png: &[u8]) -> Vec<u8> {
    let (mut json, binary) = glb_chunks(source);
    let mut binary = binary.to_vec();
    if let Some(view) = json["images"][0]["bufferView"].as_u64() {
        let view = &mut json["bufferViews"][view as usize];
        binary[view["byteOffset"].as_u64().unwrap() as usize..][..png.len()].copy_from_slice(png);
        view["byteLength"] = png.len().into();
    }
    glb(&json, &binary)
}
