//! Where files are only rewritten, an export cooks just what read them, if that is enough. These
//! versions of files are chosen so that often it is not.

use std::fs;

use asset_build::{Diagnostic, Report};
use asset_runtime::{Handle, Text};
use asset_tests::samples::{gltf, image_file, oriented, png};
use asset_tests::{Project, tree};
use fastrand::Rng;
use image::{ImageFormat, RgbImage};

use super::{Outcome, seeds};

const RULES: &str = r#"
    atlas("icons.atlas", "icons");
    variant("plain.png", #{ max_size: 4 });
    keep("{photo.jpg,hull.png}");
    variant("photo.jpg", #{ mips: true, format: "gpu" });
    variant("photo.jpg", #{ mips: true, format: "gpu", orient: false });
    scene_script("b.gltf", "scene.rhai");
    generate("loud.txt", || read_text("quiet.txt").to_upper());
    budget("small/*", #{ total_bytes: 6 });
    budget("one.txt", #{ bytes: 20 });
"#;

fn script(body: &str) -> Vec<u8> {
    format!("fn export_products(scene, manifest, out) {{ {body} }}").into()
}

/// Each file, and what it may hold. Together, the first versions build.
fn files() -> Vec<(&'static str, Vec<Vec<u8>>)> {
    let texts = |texts: &[&str]| texts.iter().map(|text| text.as_bytes().to_vec()).collect();
    let jpeg = |width| image_file(RgbImage::new(width, 4), ImageFormat::Jpeg);
    let pictures = |shade| vec![png(8, 8, [shade; 3]), png(4, 4, [9; 3]), png(8, 8, [!shade; 3])];
    let scenes = |own| {
        let uses = [(own, 10497), (own, 33071), ("photo.jpg", 10497), ("PLAIN.png", 10497)];
        let mut versions: Vec<Vec<u8>> = uses.map(|(image, wrap)| gltf(image, wrap).into()).into();
        versions.push(gltf(own, 10497).replace("Hull", "A longer name").into());
        versions
    };
    let shade = |value| format!("fn shade() -> f32 {{ return {value}; }}");
    let entry = |value| format!("@fragment fn main() -> @location(0) f32 {{ return {value}; }}");
    let importer = |name| format!("import super::{name}::shade;\n{}", entry("shade()"));
    vec![
        (
            "one.txt",
            texts(&["one", "same", "more than nine", "two", "more than the budget allows"]),
        ),
        ("two.txt", texts(&["two", "same", "other", "one"])),
        ("quiet.txt", texts(&["hush", "one"])),
        ("small/a.txt", texts(&["a", "aaaa", "aaaaaa"])),
        ("small/b.txt", texts(&["bb", "b", "bbbb"])),
        ("link.json", texts(&[r#"["one.txt"]"#, r#"[ "one.txt" ]"#, r#"["two.txt"]"#, r#"["x"]"#])),
        ("plain.png", pictures(1)),
        ("plain.png.asset.toml", texts(&["", "mips = true"])),
        ("hull.png", pictures(2)),
        ("icons/a.png", pictures(3)),
        ("icons/b.png", pictures(4)),
        (
            "photo.jpg",
            vec![jpeg(8), jpeg(12), oriented(&jpeg(8), 3), oriented(&jpeg(8), 6), b"?".into()],
        ),
        ("a.gltf", scenes("photo.jpg")),
        ("b.gltf", scenes("hull.png")),
        (
            "scene.rhai",
            vec![
                script(r#"out.text("a", "1");"#),
                script(r#"out.text("a", "22");"#),
                script(r#"out.text("b", "1");"#),
                script(r#"out.text("a", "1"); print("hello");"#),
            ],
        ),
        ("main.wgsl", texts(&[&importer("light"), &importer("dark"), &entry("0.5")])),
        (
            "light.wgsl",
            texts(&[&shade("1.0"), &shade("2.0"), &[shade("1.0"), entry("3.0")].concat()]),
        ),
        ("dark.wgsl", texts(&[&shade("0.0"), &shade("0.25"), "}"])),
    ]
}

fn export(project: &Project, cache: &str, out: &str) -> (Report, Outcome) {
    let build = project.build().cache(project.beside(cache)).data::<Vec<Handle<Text>>>("link.json");
    let report = build.export(project.beside(out));
    let [errors, warnings]: [Vec<_>; 2] =
        [&report.errors, &report.warnings].map(|it| it.iter().map(Diagnostic::to_string).collect());
    let out = if errors.is_empty() { tree(&project.beside(out)) } else { Default::default() };
    (report, Outcome { errors, warnings, out })
}

/// Builds after each set of rewrites: a file's index, and a version's.
fn try_in_turn(rewrites: impl Iterator<Item = Vec<(usize, usize)>>) {
    let (project, files) = (Project::with(&[("build.rhai", RULES)]), files());
    files.iter().for_each(|(path, versions)| project.write(path, &versions[0]));
    assert_eq!(export(&project, "cache", "out").1.errors, [""; 0]);

    let mut story = String::new();
    for set in rewrites {
        for (file, version) in set {
            let (path, versions) = &files[file];
            project.write(path, &versions[version]);
            story += &format!(" {path}={version}");
        }
        story += ";";
        let clean = export(&project, "clean/cache", "clean/out").1;
        fs::remove_dir_all(project.beside("clean")).unwrap();
        assert_eq!(export(&project, "cache", "out").1, clean, "{story}");
    }
}

#[test]
fn to_each_version_and_back() {
    let files = files().into_iter().enumerate();
    let versions = files.flat_map(|(file, (_, all))| (1..all.len()).map(move |it| (file, it)));
    try_in_turn(versions.flat_map(|(file, version)| [vec![(file, version)], vec![(file, 0)]]));
}

#[test]
fn of_a_file_that_a_script_has_begun_to_read() {
    let project = Project::with(&[("build.rhai", RULES)]);
    files().iter().for_each(|(path, versions)| project.write(path, &versions[0]));
    export(&project, "cache", "out");
    project.write("scene.rhai", script(r#"out.text("a", read_text("two.txt") + "!");"#));
    export(&project, "cache", "out");
    project.write("two.txt", "news");
    export(&project, "cache", "out");
    assert_eq!(fs::read_to_string(project.beside("out/b.gltf.a.txt")).unwrap(), "news!");
}

#[test]
fn of_several_files_at_random() {
    let (files, seeds) = (files(), seeds(40));
    let (mut random, mut last) = (Rng::with_seed(seeds.start), Vec::new());
    try_in_turn(seeds.map(|_| {
        // Most are soon undone, or few builds would be free of errors.
        let mut set: Vec<_> = last.iter().map(|&(file, _)| (file, random.usize(..2))).collect();
        let chosen = random.choose_multiple(0..files.len(), 2).into_iter();
        last = chosen.map(|file| (file, random.usize(..files[file].1.len()))).collect();
        set.extend(&last);
        set
    }));
}

#[test]
fn each_step_runs_and_counts_once() {
    let project = Project::with(&[("a.txt", "a"), ("b.txt", "b"), ("link.json", "[]")]);
    let counts = |path, content| {
        project.write(path, content);
        let (report, _) = export(&project, "cache", "out");
        [report.ran, report.cached, report.errors.len()]
    };
    assert_eq!(counts("a.txt", "a"), [3, 0, 0]);
    assert_eq!(counts("a.txt", "other bytes"), [1, 2, 0]);
    assert_eq!(counts("link.json", r#"["b.txt"]"#), [1, 2, 0]);
    assert_eq!(counts("link.json", "broken"), [1, 2, 1]);
}
