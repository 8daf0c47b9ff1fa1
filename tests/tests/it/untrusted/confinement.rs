//! No file outside the roots has any effect on a build.

use std::os::unix::fs::symlink;

use asset_tests::samples::{gltf, swatch};
use asset_tests::{Project, effort, write};

/// A source, its text with `PATH` where it names another file, and that file's name.
type Way = (&'static str, String, &'static str);

fn ways() -> Vec<Way> {
    let rules = |code: &str, named| ("build.rhai", code.to_owned(), named);
    let obj = "mtllib PATH\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3";
    let fbx = r#"; FBX 7.4.0 project file
        Objects: {
            Geometry: 1, "Geometry::", "Mesh" {
                Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 }
                PolygonVertexIndex: *3 { a: 0,1,-3 }
            }
            Model: 2, "Model::M", "Mesh" { }
            Material: 3, "Material::m", "" { }
            Texture: 4, "Texture::t", "" {
                FileName: "PATH"
                RelativeFilename: "PATH"
            }
        }
        Connections: {
            C: "OO",2,0
            C: "OO",1,2
            C: "OO",3,2
            C: "OP",4,3, "DiffuseColor"
        }"#;
    let mut buffer: serde_json::Value = serde_json::from_str(&gltf("map.png", 10497)).unwrap();
    buffer["buffers"][0]["uri"] = "PATH".into();
    vec![
        rules(r#"generate("a.txt", || read_text("PATH"));"#, "x.txt"),
        rules(r#"generate("a.bin", || read_bytes("PATH"));"#, "x.txt"),
        rules(r#"generate("a.json", || read_data("PATH"));"#, "x.json"),
        rules(r#"generate("a.png", || read_image("PATH"));"#, "x.png"),
        rules(
            r#"generate("a.txt", || list("PATH").map(|it| read_text(it)).to_string());"#,
            "x.txt",
        ),
        rules(r#"generate_each("PATH", "a.txt", |it| read_text(it));"#, "x.txt"),
        rules(r#"import "PATH" as other;"#, "x.rhai"),
        rules(r#"scene_script("plain.gltf", "PATH");"#, "x.rhai"),
        rules(r#"derive("a", "PATH");"#, "x.txt"),
        ("a.asset.toml", r#"source = "PATH""#.into(), "x.txt"),
        ("plain.gltf.asset.toml", r#"script = "PATH""#.into(), "x.rhai"),
        ("a.gltf", gltf("PATH", 10497), "x.png"),
        ("a.gltf", buffer.to_string(), "x.bin"),
        ("a.obj", obj.into(), "x.mtl"),
        ("plain.mtl", "newmtl m\nmap_Kd PATH".into(), "x.png"),
        ("a.fbx", fbx.into(), "x.png"),
        ("a.comp", "#version 450\n#include \"PATH\"\nvoid main() {}".into(), "x.glsl"),
    ]
}

fn content(name: &str, version: u8) -> Vec<u8> {
    match name {
        "x.png" => swatch([version * 100; 4]),
        "x.bin" => vec![0x3d + version; 36],
        "x.rhai" => format!("print({version}); fn update_manifest(a, b) {{}}").into(),
        "x.mtl" => format!("newmtl m\nKd 0.{version}").into(),
        "x.glsl" => format!("#error {version}").into(),
        _ => version.to_string().into(),
    }
}

/// Whether a change to the file in `folder` changes any product or message. The folder `linked`
/// and the file `alias` lead there too, and are shunned so that they are no error by themselves.
fn has_effect((source, text, named): &Way, folder: &str, path: &str) -> bool {
    let project = Project::with(&[
        ("plain.gltf", &gltf("map.png", 10497)),
        ("plain.obj", "mtllib plain.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"),
        ("plain.mtl", "newmtl m"),
    ]);
    project.write("map.png", swatch([255; 4]));
    let folder = project.beside(folder);
    symlink(&folder, project.root().join("linked")).unwrap();
    symlink(folder.join(named), project.root().join(format!("alias-{named}"))).unwrap();

    let mut path = path.replace("FOLDER", folder.to_str().unwrap()).replace("NAME", named);
    if source.ends_with(".rhai") || source.ends_with(".toml") || source.ends_with(".gltf") {
        path = path.replace('\\', r"\\");
    }
    let text = text.replace("PATH", &path);
    let rules = r#"shun("linked"); shun("alias-*"); shun("inside"); settings("**", #{ format: "lossless" });"#;
    project.write(source, &text);
    project.write("build.rhai", if *source == "build.rhai" { text + rules } else { rules.into() });

    let [first, second] = [1, 2].map(|version| {
        write(&folder.join(named), content(named, version));
        let (assets, report) = project.build().cook();
        let mut messages = report.errors.iter().chain(&report.warnings);
        assert!(messages.all(|it| !it.message().contains("processing stopped")), "{path}");
        let products: Vec<_> = assets.into_iter().flatten().map(|asset| asset.bytes).collect();
        (products, report.errors, report.warnings)
    });
    first != second
}

#[test]
fn each_way_to_name_a_file_stops_at_the_roots() {
    let paths = [
        "../outside/NAME",
        r"..\outside\NAME",
        "/../outside/NAME",
        "%2E%2E/outside/NAME",
        "FOLDER/NAME",
        "file://FOLDER/NAME",
        "linked/NAME",
        "alias-NAME",
    ];
    for way in ways() {
        assert!(has_effect(&way, "assets/inside", "inside/NAME"), "this reads nothing: {way:?}");
        for path in paths {
            assert!(!has_effect(&way, "outside", path), "`{path}` in {way:?}");
        }
    }
}

#[test]
fn a_wesl_import_stops_at_the_roots() {
    let shader = "@compute @workgroup_size(1) fn main() { let a = value; }";
    for import in ["super::super::outside::x", "package::linked::x"] {
        let project = Project::with(&[("a.wgsl", &format!("import {import}::value;\n{shader}"))]);
        project.write("build.rhai", r#"shun("linked");"#);
        write(&project.beside("outside/x.wgsl"), "const value = 1;");
        symlink("../outside", project.root().join("linked")).unwrap();
        asset_tests::assert_says(&project.error(), &["a.wgsl:1: ", "cannot find the module"]);
    }
}

#[test]
fn no_random_path_leaves_the_roots() {
    let (ways, mut random) = (ways(), fastrand::Rng::with_seed(1));
    let names = ["..", "..", ".", "", "%2e%2e", "assets", "linked", "FOLDER", "C:", "*", "**", "é"];
    for _ in 0..40 * effort() {
        let mut path = String::new();
        for _ in 0..random.usize(1..5) {
            path += random.choice(names).unwrap();
            path += random.choice(["/", "/", "\\", "%2F"]).unwrap();
        }
        path += random.choice(["outside/NAME", "NAME"]).unwrap();
        let way = random.choice(&ways).unwrap();
        assert!(!has_effect(way, "outside", &path), "`{path}` in {way:?}");
    }
}
