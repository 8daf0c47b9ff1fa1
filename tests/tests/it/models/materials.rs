//! Materials, and the textures that they hold.

use asset_runtime::{AlphaMode, Model, UvTransform};
use asset_tests::pictures::{self, level, paint, png};
use asset_tests::samples::swatch;
use asset_tests::{glb_chunks, validate_glbs};
use serde_json::{Value, json};

use super::source::{Gltf, Shape, assert_near, first};

fn elaborate() -> Gltf {
    let transform = json!({ "offset": [0.5, 0.25], "rotation": 0.5, "scale": [2.0, 4.0] });
    let mut gltf = Gltf::of(&Shape::quad()).with_material(json!({
        "name": "Lacquer",
        "extras": { "footsteps": "wood" },
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.5, 0.25, 1.0, 1.0],
            "baseColorTexture": { "index": 0, "extensions": { "KHR_texture_transform": transform } },
            "metallicFactor": 0.25,
            "roughnessFactor": 0.75,
            "metallicRoughnessTexture": { "index": 0 },
        },
        "normalTexture": { "index": 0, "scale": 2.0 },
        "occlusionTexture": { "index": 0, "strength": 0.5 },
        "emissiveTexture": { "index": 0 },
        "emissiveFactor": [1.0, 0.5, 0.0],
        "alphaMode": "MASK",
        "alphaCutoff": 0.25,
        "doubleSided": true,
        "extensions": {
            "KHR_materials_emissive_strength": { "emissiveStrength": 4.0 },
            "KHR_materials_sheen": { "sheenColorFactor": [0.5, 0.0, 1.0] },
            "KHR_materials_clearcoat": {
                "clearcoatFactor": 0.5,
                "clearcoatNormalTexture": { "index": 0, "scale": 0.25 },
            },
        },
    }));
    gltf.json["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33648 }]);
    gltf.json["textures"][0]["sampler"] = 0.into();
    gltf
}

#[test]
fn a_material_reaches_the_game_whole() {
    let model = elaborate().cook("");
    let material = first(&model).material().unwrap();
    assert_eq!(material.name(), "Lacquer");
    assert_eq!(material.props().get::<String>("footsteps").unwrap(), "wood");
    assert_eq!(material.base_color(), [0.5, 0.25, 1.0, 1.0]);
    assert_eq!((material.metallic(), material.roughness()), (0.25, 0.75));
    assert_eq!(material.emissive(), [4.0, 2.0, 0.0]);
    assert_eq!(material.alpha_mode(), AlphaMode::Mask { cutoff: 0.25 });
    assert!(material.is_double_sided() && !material.is_unlit());

    let clearcoat = material.extension("KHR_materials_clearcoat").unwrap();
    assert_eq!(clearcoat.number("clearcoatFactor"), Some(0.5));
    let sheen = material.extension("KHR_materials_sheen").unwrap();
    assert_eq!(sheen.numbers("sheenColorFactor"), Some([0.5, 0.0, 1.0]));

    let strengths: Vec<_> = material.textures().map(|slot| (slot.name, slot.strength)).collect();
    let expected = [
        ("baseColorTexture", 1.0),
        ("metallicRoughnessTexture", 1.0),
        ("normalTexture", 2.0),
        ("occlusionTexture", 0.5),
        ("emissiveTexture", 1.0),
        ("clearcoatNormalTexture", 0.25),
    ];
    assert_eq!(strengths, expected);
    let transform = UvTransform { offset: [0.5, 0.25], rotation: 0.5, scale: [2.0, 4.0] };
    assert_eq!(material.base_color_texture().unwrap().transform, transform);
}

#[test]
fn a_slot_decides_its_textures_role_sampler_and_cutoff() {
    let model = elaborate().cook("");
    let material = first(&model).material().unwrap();
    let texture = |slot| material.texture(slot).unwrap().texture;
    for (slot, settings) in [
        ("baseColorTexture", "alpha_cutoff=0.25&format=gpu&mips=true"),
        ("emissiveTexture", "format=gpu&mips=true"),
        ("normalTexture", "format=gpu&mips=true&role=normal"),
        ("occlusionTexture", "format=gpu&mips=true&role=data"),
    ] {
        assert_eq!(texture(slot).as_str(), format!("map.png?{settings}&wrap=clamp_mirror"));
        assert_eq!(texture(slot).get().width(), 4);
    }
    assert_eq!(texture("occlusionTexture"), texture("metallicRoughnessTexture"));
    assert_eq!(texture("normalTexture"), texture("clearcoatNormalTexture"));
}

#[test]
fn colour_under_clear_texels_is_kept_wherever_alpha_is_not_opacity() {
    let slot = json!({ "index": 0 });
    let extensions = json!({
        "KHR_materials_sheen": { "sheenColorTexture": slot },
        "KHR_materials_specular": { "specularColorTexture": slot },
        "KHR_materials_pbrSpecularGlossiness":
            { "diffuseTexture": slot, "specularGlossinessTexture": slot },
    });
    let stripes = png(paint([4, 4], |x, _| [[255, 0, 0, 255], [0, 255, 0, 0]][x as usize % 2]));
    for (mode, cutoff, is_opacity) in
        [("OPAQUE", 0.5, false), ("MASK", 0.0, false), ("MASK", 0.5, true), ("BLEND", 0.5, true)]
    {
        let material = json!({
            "alphaMode": mode,
            "alphaCutoff": cutoff,
            "emissiveTexture": slot,
            "extensions": extensions,
        });
        let project = Gltf::of(&Shape::quad()).with_material(material).project("");
        project.write("map.png", &stripes);
        project.write("map.png.asset.toml", "format = 'lossless'");
        let model: Model = project.cook().get("a.gltf");
        let material = first(&model).material().unwrap();
        assert_eq!(material.textures().count(), 6);
        for slot in material.textures() {
            let smallest = level(slot.texture.get().bytes(), 2)[(0, 0)];
            if is_opacity && ["baseColorTexture", "diffuseTexture"].contains(&slot.name) {
                assert_eq!(smallest.0[..3], [255, 0, 0], "{mode} {}", slot.name);
            } else {
                pictures::assert_near(smallest, [188, 188, 0, 128], 1);
            }
        }
    }
}

#[test]
fn an_image_that_gains_an_alpha_gains_a_role_and_bc1_cuts_nothing_out() {
    let material = json!({ "emissiveTexture": { "index": 0 } });
    let project = Gltf::of(&Shape::quad()).with_material(material).project("");
    project.write("map.png.asset.toml", "format = 'bc1'");
    let texture = || {
        let model: Model = project.cook().get("a.gltf");
        first(&model).material().unwrap().emissive_texture().unwrap().texture
    };
    let opaque = texture();
    project.write("map.png", swatch([200, 100, 50, 0]));
    let clear = texture();
    assert_eq!(opaque.as_str(), "map.png?mips=true");
    assert_eq!(clear.as_str(), "map.png?mips=true&role=color_data");
    assert!(clear.get().bytes() == opaque.get().bytes());
}

#[test]
fn the_cutoff_of_a_texture_allows_for_the_materials_alpha() {
    let pbr =
        json!({ "baseColorFactor": [1.0, 1.0, 1.0, 0.5], "baseColorTexture": { "index": 0 } });
    let material =
        json!({ "alphaMode": "MASK", "alphaCutoff": 0.375, "pbrMetallicRoughness": pbr });
    let model = Gltf::of(&Shape::quad()).with_material(material).cook("");
    let slot = first(&model).material().unwrap().base_color_texture().unwrap();
    assert!(slot.texture.as_str().contains("alpha_cutoff=0.75"), "{slot:?}");
}

#[test]
fn the_exported_json_keeps_the_material_and_names_each_textures_dependency() {
    let source = elaborate();
    let project = source.project("");
    let out = project.export();
    validate_glbs(&out);

    let model: Model = project.cook().get("a.gltf");
    let (json, _) = glb_chunks(model.bytes());
    let mut material = json["materials"][0].clone();
    let listing: Value =
        serde_json::from_slice(&std::fs::read(out.join("assets.json")).unwrap()).unwrap();
    let listed =
        listing["assets"].as_array().unwrap().iter().find(|it| it["path"] == "a.gltf").unwrap();
    for slot in first(&model).material().unwrap().textures() {
        let holders = ["", "/pbrMetallicRoughness", "/extensions/KHR_materials_clearcoat"];
        let pointers = holders.map(|holder| format!("{holder}/{}/index", slot.name));
        let pointer = pointers.iter().find(|it| material.pointer(it).is_some()).unwrap();
        let index = std::mem::replace(material.pointer_mut(pointer).unwrap(), 0.into());
        let texture = &json["textures"][index.as_u64().unwrap() as usize];
        let dependency = texture["extras"]["dependency"].as_u64().unwrap() as usize;
        assert_eq!(listed["depends_on"][dependency], slot.texture.as_str());
    }
    assert_eq!(material, source.json["materials"][0]);
    assert_eq!(json["samplers"], source.json["samplers"]);
}

#[test]
fn the_stand_in_images_are_neutral() {
    let model = elaborate().cook("");
    let (json, block) = glb_chunks(model.bytes());
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let pixels = json["images"].as_array().unwrap().iter().map(|image| {
        assert_eq!(image["name"], "map.png");
        let view = &json["bufferViews"][number(&image["bufferView"])];
        let png = &block[number(&view["byteOffset"])..][..number(&view["byteLength"])];
        image::load_from_memory(png).unwrap().into_rgb8().into_raw()
    });
    let (white, flat) = ([255; 3], [128, 128, 255]);
    assert_eq!(pixels.collect::<Vec<_>>(), [white, [255, 255, 0], flat, white, [0; 3], flat]);
}

#[test]
fn an_embedded_image_is_a_texture_of_its_own_unless_nothing_shows_it() {
    let slot = |index| json!({ "emissiveTexture": { "index": index } });
    let mut gltf = Gltf::of(&Shape::quad()).with_material(slot(0));
    let images = ["glow", "spare"].map(|name| {
        let view = gltf.view(&swatch([name.len() as u8, 0, 0, 255]));
        json!({ "name": name, "bufferView": view, "mimeType": "image/png" })
    });
    gltf.json["images"] = json!(images);
    gltf.json["textures"] = json!([{ "source": 0 }, { "source": 1 }]);
    gltf.json["materials"] = json!([slot(0), slot(1)]);

    let cooked = gltf.project("").cook();
    let model: Model = cooked.get("a.gltf");
    assert_eq!(model.materials().len(), 1);
    let texture = model.materials().next().unwrap().emissive_texture().unwrap().texture;
    assert!(texture.as_str().contains("#images/glow"), "{texture}");
    assert_eq!(texture.get().height(), 4);
    assert!(!cooked.paths().iter().any(|path| path.contains("spare")));
}

#[test]
fn anisotropy_gets_tangents_even_without_texture_coordinates() {
    let extensions = json!({ "KHR_materials_anisotropy": { "anisotropyStrength": 1.0 } });
    let shape = Shape { uvs: Vec::new(), ..Shape::quad() };
    let project = Gltf::of(&shape).with_material(json!({ "extensions": extensions })).project("");
    assert!(first(&project.cook().get("a.gltf")).tangents().is_some());
    validate_glbs(&project.export());
}

#[test]
fn a_texture_transform_turns_as_the_extensions_example_does() {
    // The example shows the lower left quarter of an image, turned clockwise by a right angle.
    let rotation = std::f32::consts::FRAC_PI_2;
    let [u, v, origin] = UvTransform { offset: [0.0, 1.0], rotation, scale: [0.5; 2] }.matrix();
    assert_near([0, 1].map(|i| u[i] + v[i] + origin[i]), [0.5, 0.5]);
    assert_near([0, 1].map(|i| u[i] + origin[i]), [0.0, 0.5]);
}
