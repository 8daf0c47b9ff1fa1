//! MTL libraries, and the search for images that FBX shares with them.

use asset_runtime::{AlphaMode, Material, Model};
use asset_tests::pictures::{paint, png};
use asset_tests::samples::swatch;
use asset_tests::{Project, assert_says};

use super::{LOSSLESS, assert_near, texel};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const OBJ: &str = "mtllib a.mtl\nusemtl Old wood\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// `props/a.obj`, whose material has these statements.
fn project(statements: &str, images: &[(&str, [u8; 4])]) -> Project {
    let library = format!("newmtl Other\nmap_Kd unused.png\nnewmtl Old wood\n{statements}");
    let files = [("build.rhai", LOSSLESS), ("props/a.obj", OBJ), ("props/a.mtl", &library)];
    let project = Project::with(&files);
    images.iter().for_each(|&(path, color)| project.write(path, swatch(color)));
    project
}

/// The material, and the warnings.
fn cook(project: &Project) -> (Material<'static>, String) {
    let cooked = project.cook();
    let model: &Model = Box::leak(Box::new(cooked.get("props/a.obj")));
    (model.materials().next().unwrap(), cooked.warnings())
}

#[track_caller]
fn material(statements: &str, images: &[(&str, [u8; 4])]) -> Material<'static> {
    let (material, warnings) = cook(&project(statements, images));
    assert_eq!(warnings, "");
    material
}

#[test]
fn statements_become_a_physical_material() {
    let classic = material("Kd 0.1 0.2 0.3\nKe 4 2 0\nNs 250\nTr 0.25", &[]);
    assert_eq!((classic.name(), classic.alpha_mode()), ("Old wood", AlphaMode::Blend));
    assert_near(classic.base_color(), [0.1, 0.2, 0.3, 0.75]);
    assert_near(classic.emissive(), [4.0, 2.0, 0.0]);
    assert_near([classic.roughness(), classic.metallic()], [0.5, 0.0]);

    let physical = material("Kd 0.5\nPr 0.2\nNs 250\nPm 1\nd 1\nTr 1", &[]);
    assert_eq!(physical.alpha_mode(), AlphaMode::Opaque);
    assert_near(physical.base_color(), [0.5, 0.5, 0.5, 1.0]);
    assert_near([physical.roughness(), physical.metallic()], [0.2, 1.0]);
}

#[test]
fn an_image_is_found_by_its_path_and_then_by_its_name() {
    let images = [("props/tex/old a.png", RED), ("props/old a.png", BLUE), ("far/b.png", RED)];
    let cases = [
        (r"tex\old a.png", RED),
        ("tex/old a.png", RED),
        (r#""tex\\old a.png""#, RED),
        (r"C:\Users\x\tex\old a.png", BLUE),
        ("../../../home/x/B.PNG", RED),
        ("/home/x/b.psd", RED),
    ];
    for (written, color) in cases {
        let material = material(&format!("Kd 0 0 0\nmap_Kd {written}"), &images);
        assert_eq!(texel(material.base_color_texture()), color, "{written}");
        assert_near(material.base_color(), [1.0; 4]);
    }
}

#[test]
fn a_missing_image_is_a_warning_until_it_is_added() {
    let project = project(r"map_Kd D:\art\a.png", &[]);
    let (material, warnings) = cook(&project);
    assert!(material.base_color_texture().is_none());
    assert_says(
        &warnings,
        &["props/a.mtl", r"`D:\art\a.png`", "the name `a.png`", "ships without"],
    );

    project.write("textures/a.png", swatch(RED));
    let (material, warnings) = cook(&project);
    assert_eq!((texel(material.base_color_texture()), &*warnings), (RED, ""));
    let paths = project.cook().paths();
    assert_eq!(paths.len(), 2, "the library and the plain image are ingredients: {paths:?}");
}

#[test]
fn options_come_before_the_path() {
    let statements = "map_Kd -blendu on -s 2 3 -o 0.25 0.5 0 -clamp on 1 a.png\nbump -bm 0.5 n.png";
    let material = material(statements, &[("1 a.png", RED), ("n.png", [128, 128, 255, 255])]);
    let transform = material.base_color_texture().unwrap().transform;
    assert_near([transform.offset, transform.scale].concat(), [0.25, 1.0 - 0.5 - 3.0, 2.0, 3.0]);
    assert_says(&material.base_color_texture().unwrap().texture.to_string(), &["wrap=clamp"]);
    assert_near([material.normal_texture().unwrap().strength], [0.5]);
}

#[test]
fn a_height_map_is_not_taken_for_normals() {
    let (material, warnings) = cook(&project("map_bump h.png", &[("h.png", [90, 90, 90, 255])]));
    assert!(material.normal_texture().is_none());
    assert_says(&warnings, &["Old wood", "`h.png` holds heights", "normal map"]);
}

#[test]
fn separate_maps_are_packed() {
    let images = [("c.png", RED), ("d.png", [40, 40, 40, 255]), ("r.png", [70, 70, 70, 255])];
    let project = project("map_Kd c.png\nmap_d d.png\nmap_Pr r.png\nPm 0.25", &images);
    let (material, _) = cook(&project);
    assert_eq!(material.alpha_mode(), AlphaMode::Blend);
    assert_eq!(texel(material.base_color_texture()), [255, 0, 0, 40]);
    assert_eq!(texel(material.metallic_roughness_texture())[1..3], [70, 255]);
    assert_near([material.roughness(), material.metallic()], [1.0, 0.25]);

    project.write("d.png", swatch([0, 0, 0, 90]));
    assert_eq!(texel(cook(&project).0.base_color_texture()), [255, 0, 0, 90]);
}

#[test]
fn an_opacity_map_replaces_the_colours_own_alpha_before_that_is_resized() {
    let packed = |alpha| {
        let project = project("map_Kd c.png\nmap_d d.png", &[("d.png", [255; 4])]);
        project.write("c.png", png(paint([2, 1], |x, _| [RED, [0, 0, 255, alpha]][x as usize])));
        cook(&project).0.base_color_texture().unwrap().texture.get().pixels().to_vec()
    };
    assert_eq!(packed(0), packed(255));
}

#[test]
fn libraries_are_found_or_named() {
    let project = project("Kd 1 0 0", &[]);
    project.write("more/b c.mtl", "newmtl Old wood\nKd 0 1 0");
    project.write("props/d.mtl", "newmtl Old wood\nKd 0 0 1");
    for (written, color) in [("b c.mtl", 1), ("d.mtl a.mtl", 2), ("renamed.mtl", 0)] {
        project.write("props/a.obj", OBJ.replace("a.mtl", written));
        assert_eq!(cook(&project).0.base_color()[color], 1.0, "{written}");
    }

    project.write("props/a.obj", OBJ.replace("Old wood", "Old wod"));
    assert_says(&cook(&project).1, &["props/a.obj:2", "`Old wod`", "did you mean `Old wood`"]);
    project.remove("props/a.mtl");
    assert_says(&cook(&project).1, &["props/a.obj:1", "material library `a.mtl`"]);
}

#[test]
fn an_empty_library_is_a_warning() {
    let project = project("", &[]);
    project.write("props/a.mtl", "");
    assert_says(&cook(&project).1, &["no library defines the material `Old wood`"]);
}

#[test]
fn an_error_names_the_library_and_its_line() {
    assert_says(&project("Kd 0,5 0,5 0,5", &[]).error(), &["props/a.mtl:4", "`0,5`"]);
}
