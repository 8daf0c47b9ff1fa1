//! Runs the examples of the README and the manual, as they stand there.
//!
//! An example whose first line is a comment with a file's name is that file. Any other in Rhai is a
//! `build.rhai` or a scene script, and any other in Rust is a build script, a game or a piece of one.
//! `reader` takes all other languages, and fails on one that it does not know.

#[cfg(all(unix, feature = "cli"))]
mod reader;
mod rust;
mod scripts;

use std::fs;
use std::path::Path;

use asset_tests::samples::{gltf, image_file, png};
use asset_tests::{copy, files, fixture, workspace, write};

struct Example {
    page: String,
    line: usize,
    language: String,
    code: String,
}

impl Example {
    /// Its path in the package.
    fn file(&self) -> Option<String> {
        let comment = self.code.strip_prefix("// ").or(self.code.strip_prefix("# "))?;
        let name = comment.split([' ', ',', '\n']).next()?;
        let in_package = ["build.rs", "src/", "assets/"].iter().any(|it| name.starts_with(it));
        let folder = if in_package { "" } else { "assets/" };
        Path::new(name).extension().map(|_| format!("{folder}{name}"))
    }

    fn place(&self) -> String {
        format!("{}:{}", self.page, self.line)
    }
}

/// The path and the text of each page.
fn pages() -> Vec<(String, String)> {
    let readmes = ["README.md", "demo-game/README.md"].map(|it| workspace().join(it));
    let all = files(&workspace().join("docs")).into_iter().chain(readmes);
    let read = |file: std::path::PathBuf| {
        let name = file.strip_prefix(workspace()).unwrap().to_str().unwrap().replace('\\', "/");
        (name, fs::read_to_string(file).unwrap().replace("\r\n", "\n"))
    };
    all.filter(|file| file.extension().is_some_and(|it| it == "md")).map(read).collect()
}

fn examples() -> Vec<Example> {
    let mut examples = Vec::new();
    for (page, text) in pages() {
        let is_hidden =
            |it: &str| !it.starts_with("```") && it.contains("```") || it.contains("~~~");
        assert!(!text.lines().any(is_hidden), "{page}: start each example's line with ```");
        let mut line = 1;
        for (index, part) in text.split("\n```").enumerate() {
            if index % 2 == 1 {
                let (language, code) = part.split_once('\n').unwrap();
                let language = language.split(',').next().unwrap().into();
                examples.push(Example { page: page.clone(), line, language, code: code.into() });
            }
            line += 1 + part.matches('\n').count();
        }
    }
    examples
}

/// Gives a package the art that the examples speak of, and the sources that they show.
fn add_assets(package: &Path) {
    let root = package.join("assets");
    copy(&fixture("manual/assets"), &root);
    for folder in ["props", "robots", "tracks"] {
        copy(&fixture("stories").join(folder), &root.join(folder));
    }
    for (from, to) in [
        ("formats/arm.glb", "arm.glb"),
        ("stories/props/arch.glb", "cities/town.glb"),
        ("shaders/lib/camera.wgsl", "shaders/camera.wgsl"),
    ] {
        write(&root.join(to), fs::read(fixture(from)).unwrap());
    }
    let pictures = "logo sheet characters/hero crate/ao crate/gloss debug/grid fleet/hull hero/1 hero/idle/1 \
        hero/run/1 props/wood terrain/grass terrain/rock_normal ui/logo ui/icons/sword ui/loading/bar";
    pictures.split(' ').for_each(|it| write(&root.join(format!("{it}.png")), png(96, 96, [9; 3])));
    write(&root.join("fleet/ship.glb"), gltf("hull.png", 10497));
    let photo = image_file(image::RgbImage::new(8, 8), image::ImageFormat::Jpeg);
    write(&root.join("photos/sea.jpg"), photo);

    for example in examples() {
        match example.file() {
            Some(file) if file.starts_with("assets/") && file != "assets/build.rhai" => {
                write(&package.join(file), &example.code);
            }
            _ => {}
        }
    }
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    let mut count = 0;
    for (page, text) in pages() {
        let prose: String = text.split("\n```").step_by(2).collect();
        let links = prose.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let own = workspace().join(&page);
            let file = if file.is_empty() { own } else { own.parent().unwrap().join(file) };
            assert!(file.exists(), "{page}: {link}");
            let has_heading = || {
                let text = fs::read_to_string(&file).unwrap().to_lowercase();
                let headings = text.lines().filter_map(|it| it.split_once("# ")).map(|it| it.1);
                let is_kept = |c: char| c.is_alphanumeric() || " -_".contains(c);
                let slug = |it: &str| it.replace(|c| !is_kept(c), "").replace(' ', "-");
                headings.map(slug).any(|slug| slug == anchor)
            };
            assert!(anchor.is_empty() || has_heading(), "{page}: {link}");
            count += 1;
        }
    }
    assert!(count > 50);
}

/// Nothing is published, so anybody could publish under our names.
#[test]
fn no_example_takes_our_crates_from_a_registry() {
    for example in examples() {
        let is_ours = |line: &&str| line.starts_with("asset-") && !line.contains("opt-level");
        for line in example.code.lines().filter(is_ours) {
            assert!(line.contains("path = ") || line.contains("git = "), "{}", example.place());
        }
    }
}
