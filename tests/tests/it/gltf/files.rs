//! Containers, and the files that a glTF names.

use asset_runtime::{Model, Texture};
use asset_tests::samples::{image_file, oriented, swatch};
use asset_tests::{Project, assert_says};
use serde_json::{Value, json};

use super::{area, quad};
use crate::models::source::{Gltf, first};

fn textured(image: Value) -> Gltf {
    let pbr = json!({ "baseColorTexture": { "index": 0 } });
    let mut gltf = quad().with_material(json!({ "pbrMetallicRoughness": pbr }));
    gltf.json["images"][0] = image;
    gltf
}

fn base_color(model: &Model) -> asset_runtime::Handle<Texture> {
    first(model).material().unwrap().base_color_texture().unwrap().texture
}

/// A project of `a.gltf`, which calls its picture `uri`, and a picture saved as `file`.
fn naming(uri: &str, file: &str) -> Project {
    let project = Project::new();
    textured(json!({ "uri": uri })).write(&project, "a");
    project.write(file, swatch([255; 4]));
    project
}

fn read(project: &Project, file: &str) -> Vec<u8> {
    std::fs::read(project.root().join(file)).unwrap()
}

#[test]
fn a_uri_is_decoded_once_and_found_however_it_is_spelled() {
    for (uri, file, found) in [
        ("a%20b.png", "a b.png", "a b.png"),
        ("a b.png", "a b.png", "a b.png"),
        ("a%2520b.png", "a%20b.png", "a%20b.png"),
        ("100%25.png", "100%.png", "100%.png"),
        ("raw%20.png", "raw%20.png", "raw%20.png"),
        ("%C3%A9.png", "e\u{301}.png", "é.png"),
        ("maps\\a.png", "maps/a.png", "maps/a.png"),
        ("./maps/../a.png", "a.png", "a.png"),
    ] {
        let cooked = naming(uri, file).cook();
        let path = base_color(&cooked.get("a.gltf")).path();
        assert_eq!(path.source(), found, "{uri}");
        assert_eq!(cooked.warnings(), "");
    }
}

#[test]
fn one_file_may_encode_a_space_in_one_uri_and_not_in_another() {
    let project = Project::new();
    textured(json!({ "uri": "a%20b.png" })).write(&project, "a b");
    project.write("a b.png", swatch([255; 4]));
    project.write("a%20b.png", swatch([0; 4]));
    let model: Model = project.cook().get("a b.gltf");
    assert_eq!(area(&model), 1.0);
    assert_eq!(base_color(&model).path().source(), "a b.png");
}

#[test]
fn a_name_in_the_wrong_case_is_found_with_a_warning() {
    let cooked = naming("Wood.png", "wood.png").cook();
    assert_eq!(base_color(&cooked.get("a.gltf")).path().source(), "wood.png");
    assert_says(&cooked.warnings(), &["a.gltf", "`Wood.png`", "`wood.png`"]);
}

#[test]
fn a_buffer_is_an_input_and_does_not_ship() {
    let project = Project::new();
    quad().write(&project, "a b");
    let cooked = project.cook();
    assert_eq!(cooked.paths().len(), 1, "{:?}", cooked.paths());
    assert_eq!(area(&cooked.get("a b.gltf")), 1.0);

    let words: Vec<u8> = read(&project, "a b.bin");
    let stretch =
        |word: &[u8; 4]| if *word == 1f32.to_le_bytes() { 2f32.to_le_bytes() } else { *word };
    project.write("a b.bin", Vec::from_iter(words.as_chunks().0.iter().flat_map(stretch)));
    assert_eq!(area(&project.cook().get("a b.gltf")), 4.0);

    project.remove("a b.bin");
    assert_says(&project.error(), &["a b.gltf", "buffers[0]", "`a b.bin` is missing"]);
}

#[test]
fn an_absent_texture_is_an_error_until_it_appears() {
    let project = naming("maps/wood.png", "wood.png");
    assert_says(&project.error(), &["a.gltf", "images[0]", "`maps/wood.png` is missing", "help:"]);
    project.write("maps/wood.png", swatch([255; 4]));
    assert_eq!(base_color(&project.cook().get("a.gltf")).path().source(), "maps/wood.png");
}

#[test]
fn a_uri_stays_within_the_roots() {
    for (uri, cause) in [
        ("../wood.png", "mount"),
        ("%2E%2E%2Fwood.png", "mount"),
        ("C:\\art\\wood.png", "mount"),
        ("file:///art/wood.png", "not a relative path"),
    ] {
        let project = naming(uri, "wood.png");
        asset_tests::write(&project.beside("wood.png"), swatch([255; 4]));
        assert_says(&project.error(), &["a.gltf", "images[0]", cause]);
    }
}

#[test]
fn data_uris_hold_buffers_and_images() {
    // The corners (0, 0, 0), (2, 0, 0) and (0, 1, 0).
    let corners =
        "data:application/gltf-buffer;base64,AAAAAAAAAAAAAAAAAAAA%51AAAAAAAAAAAAAAAAAAAgD8AAAAA";
    let picture: String = swatch([255; 4]).iter().map(|byte| format!("%{byte:02X}")).collect();
    let mut json =
        textured(json!({ "name": "C:\\art\\Skin", "uri": format!("data:image/png,{picture}") }))
            .json;
    json["buffers"] = json!([{ "uri": corners, "byteLength": 36 }]);
    json["bufferViews"] = json!([{ "buffer": 0, "byteLength": 36 }]);
    json["accessors"] =
        json!([{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }]);
    json["meshes"][0]["primitives"] = json!([{ "attributes": { "POSITION": 0 }, "material": 0 }]);

    let cooked = Project::with(&[("a.gltf", &json.to_string())]).cook();
    let model = cooked.get("a.gltf");
    assert_eq!(area(&model), 1.0);
    assert_eq!(base_color(&model).get().width(), 4);
    assert!(!base_color(&model).as_str().contains("art"), "{}", base_color(&model));
    assert_says(&cooked.warnings(), &["a.gltf", "lacks a UV set"]);
}

#[test]
fn a_jpeg_is_not_turned_by_its_exif_data() {
    let jpeg = oriented(&image_file(image::RgbImage::new(2, 1), image::ImageFormat::Jpeg), 6);
    let project = Project::with(&[(
        "build.rhai",
        r#"keep("a.jpg"); settings("a.jpg", #{ format: "lossless" });"#,
    )]);
    textured(json!({ "uri": "a.jpg" })).write(&project, "a");
    project.write("a.jpg", jpeg);
    let cooked = project.cook();
    let size = |texture: Texture| (texture.width(), texture.height());
    assert_eq!(size(cooked.get("a.jpg")), (1, 2));
    assert_eq!(size(base_color(&cooked.get("a.gltf")).get()), (2, 1));
}

#[test]
fn every_way_of_saving_one_scene_gives_one_product() {
    let project = Project::new();
    quad().write(&project, "a");
    let mut json: Value = serde_json::from_slice(&read(&project, "a.gltf")).unwrap();
    let text = format!("{json:#}");
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    json["buffers"][0].as_object_mut().unwrap().remove("uri");
    let glb = |padding| {
        let mut json = format!("{json}{padding}");
        while !json.len().is_multiple_of(4) {
            json.push(padding);
        }
        let chunk =
            |kind: &[u8], body: &[u8]| [&(body.len() as u32).to_le_bytes(), kind, body].concat();
        let chunks =
            [chunk(b"JSON", json.as_bytes()), chunk(b"BIN\0", &read(&project, "a.bin"))].concat();
        [b"glTF\x02\0\0\0", &(12 + chunks.len() as u32).to_le_bytes()[..], &chunks].concat()
    };
    let saved: [(_, Vec<u8>); _] = [
        ("windows.GLTF", format!("\u{feff}{}", text.replace('\n', "\r\n")).into()),
        ("wide.gltf", utf16),
        ("reals.gltf", text.replace("\"count\": 4", "\"count\": 4.0").into()),
        ("text.glb", text.into()),
        ("binary.glb", glb(' ')),
        ("binary.gltf", glb(' ')),
        ("zeros.glb", glb('\0')),
    ];
    saved.iter().for_each(|(name, bytes)| project.write(name, bytes));
    let cooked = project.cook();
    for (name, _) in saved {
        assert!(cooked.bytes(name) == cooked.bytes("a.gltf"), "{name}");
    }
}

#[test]
fn an_unknown_extension_matters_only_if_it_is_required() {
    let mut gltf = quad();
    gltf.json["extensionsUsed"] = json!(["ACME_voxels"]);
    gltf.json["nodes"][0]["extensions"] = json!({ "ACME_voxels": { "grid": 3 } });
    assert_eq!(area(&gltf.cook("")), 1.0);

    gltf.json["extensionsRequired"] = json!(["ACME_voxels"]);
    let error = gltf.project("").error();
    assert_says(
        &error,
        &["a.gltf", "`ACME_voxels`", "export the file without it", "kind = \"bytes\""],
    );
    assert!(gltf.project("kind = \"bytes\"").cook().bytes("a.gltf").starts_with(b"{"));
}

#[test]
fn a_file_that_is_not_gltf_2_says_why() {
    for (text, expected) in [
        ("{\n\"asset\": { \"version\": \"2.0\" },\n\"nodes\": [,]\n}", "a.gltf:3:"),
        ("{\n\"asset\": { \"version\": \"2.0\" },\n\n\"scene\": -1\n}", "a.gltf:4:"),
        (r#"{ "nodes": { "root": {} }, "asset": { "version": "1.0" } }"#, "version 1.0"),
        (r#"{ "asset": { "version": "2.1", "minVersion": "2.1" } }"#, "version 2.1"),
        ("glTF\x01\0\0\0", "version 1"),
        ("glTF\x02\0\0\0\x70\0\0\0", "cut short by at least 100 bytes"),
    ] {
        assert_says(&Project::with(&[("a.gltf", text)]).error(), &[expected, "help:"]);
    }
}
