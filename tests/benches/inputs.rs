//! Generated sources and projects. A seed decides each, so every run gets the same.

use std::io::Cursor;

use asset_tests::samples::noise;
use asset_tests::{Game, Project};
use fastrand::Rng;
use glam::Vec3;
use serde_json::{Value, json};

/// Gives `game` `count` incompressible files of `size` bytes, a hundred to a folder.
pub fn fill(game: &Game, count: u64, size: usize) {
    for index in 0..count {
        game.asset(&format!("d{}/f{index}.bin", index / 100), noise(index, size));
    }
}

/// Replaces the pipeline in `game` with the dependency `line`.
pub fn without_pipeline(game: Game, line: &str) -> Game {
    let manifest = game.read("Cargo.toml");
    let package = manifest.split("[features]").next().unwrap();
    game.write("Cargo.toml", format!("{package}[dependencies]\n{line}\n"));
    std::fs::remove_file(game.path("build.rs")).unwrap();
    game
}

/// A project of `count` small files, all different, in the mix of a game with much content.
pub fn tree(count: u64) -> Project {
    let project = Project::new();
    for index in 0..count {
        let (path, content) = tree_file(index, index);
        project.write(&path, content);
    }
    project
}

/// The path of a file in a [`tree`], and a content for it. Fifty of one kind share a folder.
pub fn tree_file(index: u64, seed: u64) -> (String, Vec<u8>) {
    let folder = index / 50;
    let (kind, extension, content) = match folder % 20 {
        0..7 => ("sprites", "png", picture(16, seed)),
        7..12 => ("levels", "json", level(seed).into()),
        12..15 => ("items", "toml", item(seed).into()),
        15..17 => ("dialogue", "txt", format!("Line {seed}: Who goes there?\n").repeat(20).into()),
        17..19 => ("props", "glb", terrain(4, seed, None)),
        _ => ("shaders", "wgsl", shader(seed).into()),
    };
    (format!("zone{}/{kind}{folder}/asset_{index}.{extension}", folder / 40), content)
}

fn level(seed: u64) -> String {
    format!(r#"{{ "name": "Room {seed}", "width": 16, "tiles": {:?} }}"#, noise(seed, 128))
}

fn item(seed: u64) -> String {
    format!("name = \"Sword {seed}\"\nweight = 2.5\n\n[damage]\ndice = {:?}\n", noise(seed, 4))
}

/// A fragment shader.
pub fn shader(seed: u64) -> String {
    format!("@fragment fn main() -> @location(0) vec4f {{ return vec4f({seed}.0); }}")
}

/// A PNG with smooth shapes and some grain.
pub fn picture(side: u32, seed: u64) -> Vec<u8> {
    let grain = noise(seed, (side * side) as usize);
    let pixel = |x: u32, y: u32| {
        let grain = u32::from(grain[(y * side + x) as usize] % 8);
        image::Rgb([x / 9, y / 9, (x ^ y) / 11].map(|value| (value + grain) as u8))
    };
    let mut file = Cursor::new(Vec::new());
    let picture = image::RgbImage::from_fn(side, side, pixel);
    picture.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// A GLB of hills with normals and texture coordinates, in `side` by `side` pairs of triangles.
///
/// As in a scan, the triangles come in short runs of neighbours, and the runs in no order.
pub fn terrain(side: u32, seed: u64, texture: Option<&str>) -> Vec<u8> {
    const RUN: u32 = 24;

    let mut random = Rng::with_seed(seed);
    let (mut positions, mut normals, mut uvs) = (Vec::new(), Vec::new(), Vec::new());
    for (x, z) in (0..=side).flat_map(|z| (0..=side).map(move |x| (x as f32, z as f32))) {
        let ((sin_x, cos_x), (sin_z, cos_z)) = ((x / 40.0).sin_cos(), (z / 40.0).sin_cos());
        positions.push(Vec3::new(x, 20.0 * sin_x * sin_z + 0.1 * random.f32(), z));
        normals.push(Vec3::new(-cos_x * sin_z, 2.0, -sin_x * cos_z).normalize().to_array());
        uvs.push([x / side as f32, z / side as f32]);
    }
    let mut runs: Vec<u32> = (0..side * side).step_by(RUN as usize).collect();
    random.shuffle(&mut runs);
    let mut indices = Vec::new();
    for square in runs.into_iter().flat_map(|start| start..(start + RUN).min(side * side)) {
        let a = square + square / side;
        let (b, c, d) = (a + 1, a + side + 1, a + side + 2);
        indices.push(if random.bool() { [a, c, b, b, c, d] } else { [a, c, d, a, d, b] });
    }

    let (min, max) = (positions.iter().copied())
        .fold((Vec3::MAX, Vec3::MIN), |(min, max), it| (min.min(it), max.max(it)));
    let positions: Vec<[f32; 3]> = positions.into_iter().map(Into::into).collect();
    let arrays: [(&[u8], _, _, _); 4] = [
        (bytemuck::cast_slice(&positions), "VEC3", 5126, positions.len()),
        (bytemuck::cast_slice(&normals), "VEC3", 5126, normals.len()),
        (bytemuck::cast_slice(&uvs), "VEC2", 5126, uvs.len()),
        (bytemuck::cast_slice(&indices), "SCALAR", 5125, 6 * indices.len()),
    ];
    let (mut binary, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for (view, (bytes, kind, component, count)) in arrays.into_iter().enumerate() {
        views.push(json!({ "buffer": 0, "byteOffset": binary.len(), "byteLength": bytes.len() }));
        accessors.push(
            json!({ "bufferView": view, "type": kind, "componentType": component, "count": count }),
        );
        binary.extend_from_slice(bytes);
    }
    (accessors[0]["min"], accessors[0]["max"]) = (json!(min.to_array()), json!(max.to_array()));
    let attributes = json!({ "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2 });
    let mut json = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "Hills", "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": attributes, "indices": 3 }] }],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{ "byteLength": binary.len() }],
    });
    if let Some(texture) = texture {
        json["meshes"][0]["primitives"][0]["material"] = 0.into();
        json["materials"] =
            json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }]);
        (json["textures"], json["images"]) =
            (json!([{ "source": 0 }]), json!([{ "uri": texture }]));
    }
    glb(&json, &binary)
}

/// A GLB of these two chunks.
pub fn glb(json: &Value, binary: &[u8]) -> Vec<u8> {
    let mut json = json.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let [version, whole, text, data] =
        [2, 28 + json.len() + binary.len(), json.len(), binary.len()]
            .map(|number| (number as u32).to_le_bytes());
    [&b"glTF"[..], &version, &whole, &text, b"JSON", &json, &data, b"BIN\0", binary].concat()
}
