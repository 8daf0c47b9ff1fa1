//! A damaged file gives an error with a remedy, or else a valid product.

use std::fs;

use asset_tests::{Project, corpus, fixture, validate_glbs};
use serde_json::{Value, json};

use crate::models::scenes::skinned;

/// Cooks the project, checks its errors, and then validates the products of the other files.
/// Returns the number of files that were refused.
fn check(project: &Project) -> usize {
    let errors = project.build().cook().1.errors;
    for error in &errors {
        let is_panic = error.message().contains("processing stopped");
        assert!(!is_panic && error.remedy().is_some(), "{error}");
    }
    let mut refused: Vec<_> = errors.iter().map(|error| error.file().unwrap()).collect();
    refused.dedup();
    refused.iter().for_each(|file| project.remove(file));
    validate_glbs(&project.export());
    refused.len()
}

/// A file that uses something of every part of the format.
fn sampler() -> (Project, Value) {
    let slot = json!({ "index": 0, "texCoord": 0, "extensions": { "KHR_texture_transform": { "rotation": 1 } } });
    let mut gltf = skinned().with_material(json!({
        "pbrMetallicRoughness": { "baseColorFactor": [1, 1, 1, 1], "metallicFactor": 0 },
        "normalTexture": slot, "emissiveFactor": [1, 0, 0], "alphaMode": "MASK", "alphaCutoff": 0.5,
        "extensions": { "KHR_materials_sheen": { "sheenColorTexture": { "index": 0 }, "sheenRoughnessFactor": 0.5 } },
    }));
    let (times, turns) = (gltf.floats(&[[0.0], [1.0]]), gltf.floats(&[[0.0, 0.0, 0.0, 1.0]; 6]));
    let delta = json!({
        "componentType": 5126, "count": 4, "type": "VEC3",
        "sparse": {
            "count": 1,
            "indices": { "bufferView": gltf.view(&[2]), "componentType": 5121 },
            "values": { "bufferView": gltf.view(&[0; 12]) },
        },
    });
    gltf.first_primitive()["targets"] = json!([{ "POSITION": gltf.push("accessors", delta) }]);
    gltf.first_primitive()["mode"] = 4.into();
    let json = &mut gltf.json;
    json["meshes"][0]["weights"] = json!([0.5]);
    json["textures"][0]["sampler"] = 0.into();
    json["samplers"] = json!([{ "magFilter": 9728, "wrapS": 33071 }]);
    json["cameras"] =
        json!([{ "type": "perspective", "perspective": { "yfov": 1, "znear": 1, "zfar": 9 } }]);
    let lamp =
        json!({ "type": "spot", "range": 3, "intensity": 1, "spot": { "outerConeAngle": 1 } });
    json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [lamp] } });
    json["nodes"][1]["camera"] = 0.into();
    json["nodes"][1]["rotation"] = json!([0, 0, 0, 1]);
    json["nodes"][2]["extensions"] = json!({ "KHR_lights_punctual": { "light": 0 } });
    json["animations"] = json!([{
        "samplers": [{ "input": times, "output": turns, "interpolation": "CUBICSPLINE" }, { "input": times, "output": times }],
        "channels": [
            { "sampler": 0, "target": { "node": 1, "path": "rotation" } },
            { "sampler": 1, "target": { "node": 0, "path": "weights" } },
        ],
    }]);
    let project = gltf.project("");
    let json = serde_json::from_slice(&fs::read(project.root().join("a.gltf")).unwrap()).unwrap();
    (project, json)
}

/// Collects the JSON pointer of everything within `value`.
fn pointers(value: &Value, here: &str, all: &mut Vec<String>) {
    let members: Vec<_> = match value {
        Value::Object(object) => object.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(array) => {
            array.iter().enumerate().map(|(key, it)| (key.to_string(), it)).collect()
        }
        _ => Vec::new(),
    };
    for (key, member) in members.into_iter().filter(|(key, _)| key != "min" && key != "max") {
        let pointer = format!("{here}/{key}");
        pointers(member, &pointer, all);
        all.push(pointer);
    }
}

#[test]
fn any_one_value_may_be_wrong() {
    let (project, json) = sampler();
    let mut all = Vec::new();
    pointers(&json, "", &mut all);
    for pointer in &all {
        let wrong = match json.pointer(pointer).unwrap() {
            Value::Number(_) => {
                vec![json!(0), json!(1), json!(3), json!(-1), json!(4_294_967_296u64), json!(3e38)]
            }
            Value::Array(_) => vec![json!([])],
            Value::Object(_) => vec![json!({})],
            _ => vec![Value::Null, json!("VEC4")],
        };
        for value in wrong {
            let (name, mut mutant) =
                (format!("{pointer} {value}.gltf").replace(['/', '"'], " "), json.clone());
            *mutant.pointer_mut(pointer).unwrap() = value;
            project.write(name.trim(), mutant.to_string());
        }
    }
    assert!(check(&project) > all.len());
}

#[test]
fn every_truncated_glb_is_refused() {
    let (project, whole) = (Project::new(), fs::read(fixture("stories/robots/rover.glb")).unwrap());
    project.write("whole.glb", &whole);
    let lengths: Vec<_> = (0..32).chain((32..whole.len()).rev().step_by(97)).collect();
    lengths.iter().for_each(|&length| project.write(&format!("{length}.glb"), &whole[..length]));
    assert_eq!(check(&project), lengths.len());
}

#[test]
fn any_bytes_of_plain_or_compressed_geometry_may_be_wrong() {
    let Some(corpus) = corpus("") else { return };
    let mut random = fastrand::Rng::with_seed(1);
    for file in [
        "gltf-assimp/simple_skin/quad_skin.glb",
        "gltf-draco/Box/glTF_Binary/Box_Draco.glb",
        "gltf-transform/BoxMeshopt.glb",
    ] {
        let (project, whole) = (Project::new(), fs::read(corpus.join(file)).unwrap());
        let binary = whole.len() - asset_tests::glb_chunks(&whole).1.len()..whole.len();
        for number in 0..150 {
            let mut mutant = whole.clone();
            (0..=number % 4).for_each(|_| mutant[random.usize(binary.clone())] = random.u8(..));
            project.write(&format!("{number}.glb"), mutant);
        }
        assert!(check(&project) > 0, "{file}");
    }
}
