//! Seeded random edits of a small project in which most files depend on others.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use asset_build::{Build, Target};
use fastrand::Rng;

use crate::samples::{gltf, png};
use crate::write;

/// Without one of these, most builds fail. So whatever harms one is undone by the next edit.
const NEEDED: [&str; 7] = [
    "assets/a/ship.gltf",
    "assets/a/hull.png",
    "assets/b/ship.gltf",
    "assets/b/hull.png",
    "assets/fx/main.wgsl",
    "assets/fx/light.wgsl",
    "assets/icons/one.png",
];
const SCRIPTS: [&str; 3] =
    ["assets/build.rhai", "assets/scripts/scene.rhai", "assets/scripts/values.rhai"];
const SIDECARS: [&str; 3] =
    ["assets/a/hull.png.asset.toml", "assets/a/ship.gltf.asset.toml", "assets/small.asset.toml"];
const OPTIONAL: [&str; 5] = [
    "assets/icons/two.png",
    "assets/notes/x.txt",
    "assets/notes/y.txt",
    "assets/tuning.json",
    "art/deep/down/credit.txt",
];

/// A kind of edit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Edit {
    Write,
    WriteScript,
    WriteSidecar,
    Delete,
    Break,
    Rename,
    SwapFolders,
    SwapFileAndFolder,
    RetargetSymlink,
    ChangeTarget,
    /// A write that leaves the file's time, and mostly its size, as they were.
    WriteWithinTick,
    RestoreOlder,
    SwapRoot,
}

impl Edit {
    /// Those that leave a newer time or another setting behind, which is all that Cargo looks for.
    pub const DATED: [Self; 10] = [
        Self::Write,
        Self::WriteScript,
        Self::WriteSidecar,
        Self::Delete,
        Self::Break,
        Self::Rename,
        Self::SwapFolders,
        Self::SwapFileAndFolder,
        Self::RetargetSymlink,
        Self::ChangeTarget,
    ];
    /// The others.
    pub const UNDATED: [Self; 3] = [Self::WriteWithinTick, Self::RestoreOlder, Self::SwapRoot];
}

/// A folder that holds the root `assets` and the mount `art`, and what they are cooked for.
pub struct Edits {
    /// Changed by [`Edit::ChangeTarget`].
    pub target: Target,
    /// The seed and each edit so far, for a failed test to show.
    pub story: String,
    folder: PathBuf,
    random: Rng,
    broken: Option<&'static str>,
}

impl Edits {
    /// Writes the first state of the project.
    pub fn new(folder: PathBuf, seed: u64) -> Self {
        let (target, story, random) = (Target::default(), String::new(), Rng::with_seed(seed));
        let mut edits = Self { target, story, folder, random, broken: None };
        all_files().into_iter().for_each(|file| edits.write(file));
        edits.rename("assets", "spare");
        all_files().into_iter().for_each(|file| edits.write(file));
        edits.story = format!("seed {seed}");
        edits
    }

    /// A path in the folder.
    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.join(path)
    }

    /// A build of the project as it is, with its cache at `cache` in the folder.
    pub fn build(&self, cache: &str) -> Build {
        let build = Build::new().root(self.path("assets")).mount("art", self.path("art"));
        build.cache(self.path(cache)).target(self.target.clone())
    }

    /// Every kind of edit once, in a random order.
    pub fn kinds(&mut self) -> Vec<Edit> {
        let mut kinds = [&Edit::DATED[..], &Edit::UNDATED].concat();
        self.random.shuffle(&mut kinds);
        kinds
    }

    /// Makes one edit of any kind.
    pub fn apply_any(&mut self) {
        let kind = self.kinds()[0];
        self.apply(kind);
    }

    /// Makes one edit.
    pub fn apply(&mut self, kind: Edit) {
        self.story += &format!("\n{kind:?}:");
        if let Some(file) = self.broken.take() {
            self.write(file);
        }
        match kind {
            Edit::Write => self.write_one_of(&[&NEEDED[..], &OPTIONAL].concat()),
            Edit::WriteScript => self.write_one_of(&SCRIPTS),
            Edit::WriteSidecar => self.write_one_of(&SIDECARS),
            Edit::Delete => {
                let file = self.pick(&[&SIDECARS[..], &OPTIONAL].concat());
                let _ = fs::remove_file(self.path(file));
            }
            Edit::Break => {
                let file = self.pick(&[&NEEDED[..], &SCRIPTS].concat());
                self.broken = Some(file);
                match self.random.bool() {
                    true => fs::write(self.path(file), "}").unwrap(),
                    false => fs::remove_file(self.path(file)).unwrap(),
                }
            }
            Edit::Rename => match self.random.bool() {
                true => self.swap("assets/a/hull.png", "assets/icons/one.png"),
                false => {
                    let other = self.pick(&["assets/notes/y.txt", "assets/moved.txt"]);
                    self.swap("assets/notes/x.txt", other);
                }
            },
            Edit::SwapFolders => self.swap("assets/a", "assets/b"),
            Edit::SwapFileAndFolder => {
                let thing = self.path("assets/thing");
                if fs::remove_dir_all(&thing).is_ok() {
                    self.write("assets/thing");
                } else {
                    let _ = fs::remove_file(thing);
                    self.write("assets/thing/inside.txt");
                }
            }
            Edit::RetargetSymlink => {
                let (link, end) = self.pick(&[
                    ("assets/link.png", "a/hull.png"),
                    ("assets/link.png", "b/hull.png"),
                    ("assets/linked", "fx"),
                    ("assets/linked", "notes"),
                ]);
                symlink(end, self.path("aside")).unwrap();
                self.rename("aside", link);
            }
            Edit::ChangeTarget => match self.random.usize(..4) {
                0 => self.target.triple = self.pick(&TRIPLES).into(),
                1 => self.target.platform = self.pick(&["", "deck", "kiosk"]).into(),
                2 => self.target.release ^= true,
                _ if self.target.features.is_empty() => self.target.features.push("extra".into()),
                _ => self.target.features.clear(),
            },
            Edit::WriteWithinTick => {
                let file = self.pick(&[&NEEDED[..], &SCRIPTS].concat());
                self.write_dated(file, self.path(file).metadata().unwrap().modified().unwrap());
            }
            Edit::RestoreOlder => {
                let file = self.pick(&all_files());
                self.write_dated(file, UNIX_EPOCH);
            }
            Edit::SwapRoot => self.swap("assets", "spare"),
        }
    }

    fn pick<T: Copy + std::fmt::Debug>(&mut self, choices: &[T]) -> T {
        let choice = *self.random.choice(choices).unwrap();
        self.story += &format!(" {choice:?}");
        choice
    }

    /// Does nothing if `from` is absent.
    fn rename(&self, from: &str, to: &str) {
        let _ = fs::rename(self.path(from), self.path(to));
    }

    fn swap(&self, one: &str, other: &str) {
        for (from, to) in [(one, "aside"), (other, one), ("aside", other)] {
            self.rename(from, to);
        }
    }

    fn write_one_of(&mut self, files: &[&'static str]) {
        let file = self.pick(files);
        if self.random.bool() {
            let _ = fs::remove_file(self.path(file));
        }
        self.write(file);
    }

    fn write_dated(&mut self, file: &str, time: SystemTime) {
        self.write(file);
        File::open(self.path(file)).unwrap().set_modified(time).unwrap();
    }

    /// There are few versions of each file, mostly of one size, so old cache entries come up again.
    fn write(&mut self, file: &str) {
        let old = fs::read(self.path(file)).ok();
        let versions = (1..=3).map(|version| content(file, version));
        let mut others: Vec<_> = versions.filter(|it| Some(it) != old.as_ref()).collect();
        write(&self.path(file), others.swap_remove(self.random.usize(..others.len())));
    }
}

const TRIPLES: [&str; 3] =
    ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"];

fn all_files() -> Vec<&'static str> {
    [&NEEDED[..], &SCRIPTS, &SIDECARS, &OPTIONAL].concat()
}

fn content(file: &str, n: u8) -> Vec<u8> {
    let one_of = |choices: [&'static str; 3]| choices[usize::from(n) - 1];
    match file.rsplit('/').next().unwrap() {
        "build.rhai" => format!(
            r#"import "scripts/values" as values;
            scene_script("{}", "scripts/scene.rhai");
            atlas("icons.atlas", "icons");
            settings("b", #{{ max_size: values::N + {n} }});
            if target.release {{ shun("tuning.json"); }}
            if "extra" in target.features {{ variant("a/hull.png", #{{ mips: true }}); }}
            generate("list.txt", || list("notes/*").reduce(|all, it| all + read_text(it), ""));
            generate("again.txt", || read_text("list.txt") + target.platform + values::N);
            generate_each("art/**/*.txt", "loud/{{name}}", |it| read_text(it) + "!");"#,
            one_of(["a/*", "b/*", "?/*"])
        )
        .into(),
        "scene.rhai" => format!(
            r#"import "scripts/values" as values;
            fn export_products(scene, manifest, out) {{
                out.data("facts", [{n}, values::N, scene.nodes.len(), target.os]);
            }}"#
        )
        .into(),
        "values.rhai" => format!("export const N = {n};").into(),
        "ship.gltf" => gltf(one_of(["hull.png", "../a/hull.png", "../b/hull.png"]), 10497).into(),
        "main.wgsl" => format!(
            "import super::light::shade;
            @fragment fn main() -> @location(0) vec4f {{ return vec4f(shade() * {n}.0); }}"
        )
        .into(),
        "light.wgsl" => format!("fn shade() -> f32 {{ return {n}.0; }}").into(),
        "hull.png.asset.toml" => format!("max_size = {n}").into(),
        "ship.gltf.asset.toml" => format!("scale = {n}").into(),
        "small.asset.toml" => format!("source = \"a/hull.png\"\nmax_size = {n}").into(),
        name if name.ends_with(".png") => png(4, 4, [n * 60; 3]),
        _ => n.to_string().into(),
    }
}
