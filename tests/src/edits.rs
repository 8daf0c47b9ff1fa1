//! Seeded random edits of a small project in which most files depend on others.

use std::fs;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use fastrand::Rng;

use crate::samples::{gltf, png};
use crate::write;

/// The files that may exist. Those up to [`NEEDED`] are always put back, so most builds succeed.
const FILES: [&str; 16] = [
    "build.rhai",
    "scripts/scene.rhai",
    "scripts/values.rhai",
    "a/ship.gltf",
    "a/hull.png",
    "b/hull.png",
    "b/ship.gltf",
    "fx/main.wgsl",
    "fx/light.wgsl",
    "icons/one.png",
    "icons/two.png",
    "notes/x.txt",
    "notes/y.txt",
    "a/hull.png.asset.toml",
    "a/ship.gltf.asset.toml",
    "small.asset.toml",
];
const NEEDED: usize = 10;

/// The state of a sequence of edits.
pub struct Edits {
    root: PathBuf,
    random: Rng,
}

impl Edits {
    /// Writes the first state of the project.
    pub fn new(root: PathBuf, seed: u64) -> Self {
        let mut edits = Self { root, random: Rng::with_seed(seed) };
        FILES.into_iter().for_each(|file| edits.write(file));
        edits
    }

    /// Makes one edit, and says what it was.
    pub fn apply(&mut self) -> String {
        let file = self.random.choice(FILES).unwrap();
        let optional = self.random.choice(&FILES[NEEDED..]).unwrap();
        let root = self.root.clone();
        let rename = |from: &str, to: &str| drop(fs::rename(root.join(from), root.join(to)));
        match self.random.usize(..9) {
            0 => {
                let _ = fs::remove_file(root.join(optional));
                format!("delete {optional}")
            }
            1 => {
                rename("notes/x.txt", "notes/y.txt");
                "rename a note".into()
            }
            2 => {
                for (from, to) in [("a", "swap"), ("b", "a"), ("swap", "b")] {
                    rename(from, to);
                }
                "swap two folders".into()
            }
            3 => {
                self.write(file);
                let file = fs::File::options().write(true).open(root.join(file)).unwrap();
                file.set_modified(UNIX_EPOCH).unwrap();
                "restore an older file".into()
            }
            #[cfg(unix)]
            4 => {
                let end =
                    self.random.choice(["a/hull.png", "b/hull.png", "icons/one.png"]).unwrap();
                std::os::unix::fs::symlink(end, root.join("link.tmp")).unwrap();
                rename("link.tmp", "link.png");
                format!("point a symlink at {end}")
            }
            _ => {
                self.write(file);
                format!("write {file}")
            }
        }
    }

    /// There are few versions of each file, mostly of one size, so old cache entries come up again.
    fn write(&mut self, file: &str) {
        let n = self.random.u8(1..4);
        let content: Vec<u8> = match file {
            "build.rhai" => format!(
                r#"import "scripts/values" as values;
                scene_script("{}", "scripts/scene.rhai");
                atlas("icons.atlas", "icons");
                settings("b", #{{ max_size: values::N + {n} }});
                generate("list.txt", || list("notes/*").reduce(|all, it| all + read_text(it), ""));
                generate("again.txt", || read_text("list.txt") + target.web + values::N);"#,
                ["a", "b", "**/*.gltf"][n as usize - 1]
            )
            .into(),
            "scripts/scene.rhai" => format!(
                r#"import "scripts/values" as values;
                fn export_products(scene, manifest, out) {{
                    out.data("facts", [{n}, values::N, scene.nodes.len(), target.os]);
                }}"#
            )
            .into(),
            "scripts/values.rhai" => format!("export const N = {n};").into(),
            "a/ship.gltf" | "b/ship.gltf" => {
                gltf(["hull.png", "../a/hull.png", "../b/hull.png"][n as usize - 1], 10497).into()
            }
            "fx/main.wgsl" => format!(
                "import super::light::shade;
                @fragment fn main() -> @location(0) vec4f {{ return vec4f(shade() * {n}.0); }}"
            )
            .into(),
            "fx/light.wgsl" => format!("fn shade() -> f32 {{ return {n}.0; }}").into(),
            "a/hull.png.asset.toml" => format!("max_size = {n}").into(),
            "a/ship.gltf.asset.toml" => format!("scale = {n}").into(),
            "small.asset.toml" => format!("source = \"a/hull.png\"\nmax_size = {n}").into(),
            _ if file.ends_with(".png") => png(8, 8, [n * 60; 3]),
            _ => n.to_string().into(),
        };
        write(&self.root.join(file), content);
    }
}
