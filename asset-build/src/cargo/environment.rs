//! What Cargo tells a build script.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::{env, fs};

use asset_runtime::index::FOLDER;

use crate::builder::Surroundings;
use crate::cache::code;
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::emit::pack_file::Packing;
use crate::target::{System, Target};

/// Set to `include` to embed through `include_bytes!` on any target.
pub(super) const EMBED_VARIABLE: &str = "ASSET_BUILD_EMBED";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Sealed,
    Live,
    /// docs.rs is building the documentation, which needs names and nothing more.
    Docs,
}

pub(super) struct Environment {
    pub mode: Mode,
    pub out_dir: PathBuf,
    pub manifest: PathBuf,
    pub target: Target,
    /// The package's name, if its products go into pack files.
    pub pack_files: Option<String>,
}

fn variable(name: &str) -> Result<String> {
    env::var(name).map_err(|error| {
        Diagnostic::new(format!("cannot read Cargo's variable `{name}`: {error}"))
            .hint("call `run` from a build script; elsewhere, use `Build::export`")
    })
}

impl Environment {
    pub fn read() -> Result<Self> {
        let out_dir = variable("OUT_DIR")?.into();
        // Only the runtime knows which of its features any crate has turned on.
        let runtime = |key| {
            variable(key).map(|value| value == "true").map_err(|_| {
                Diagnostic::new("this package does not depend on `asset-runtime`")
                    .hint("add it under [dependencies] in Cargo.toml")
            })
        };
        let mode = match runtime("DEP_ASSET_RUNTIME_LIVE")? {
            _ if env::var_os("DOCS_RS").is_some() => Mode::Docs,
            true => Mode::Live,
            false => Mode::Sealed,
        };
        let release = runtime("DEP_ASSET_RUNTIME_RELEASE")? || variable("PROFILE")? == "release";
        let mut features: Vec<String> =
            variable("CARGO_CFG_FEATURE")?.split_terminator(',').map(String::from).collect();
        features.sort();
        let target = Target {
            triple: variable("TARGET")?,
            release: release && mode != Mode::Live,
            features,
            ..Target::default()
        };
        let manifest = PathBuf::from(variable("CARGO_MANIFEST_PATH")?);
        let packed = mode == Mode::Sealed && runtime("DEP_ASSET_RUNTIME_PACKED").unwrap_or(false);
        // Nobody would export the pack file of someone else's crate.
        let packed = packed && !super::is_downloaded(&manifest.canonicalize()?);
        let pack_files = packed.then(|| variable("CARGO_PKG_NAME")).transpose()?;
        Ok(Self { mode, out_dir, manifest, target, pack_files })
    }

    pub fn surroundings(&self, libraries: Option<Digest>) -> Surroundings {
        let target_dir = self.target_dir();
        let (cache, outputs) = (target_dir.join("asset-cache"), vec![target_dir.into()]);
        Surroundings { cache, target: self.target.clone(), outputs, libraries }
    }

    /// Identifies the built-in steps. Cargo does not say which workspace it is building, so the
    /// lock file of each likely one counts.
    pub fn libraries(&self) -> Option<Digest> {
        let nearest_lock = |start: &Path| {
            start.ancestors().map(|folder| folder.join("Cargo.lock")).find(|file| file.is_file())
        };
        let mut files = Vec::from_iter(
            [&self.manifest, self.target_dir()].into_iter().filter_map(nearest_lock),
        );
        files.dedup();
        code::built_in(&files)
    }

    pub fn packing(&self) -> Option<Packing> {
        let within = self.profile_dir().and_then(|folder| self.out_dir.strip_prefix(folder).ok());
        let folder = within.unwrap_or(&self.out_dir).join(FOLDER);
        let build_folder = folder.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        Some(Packing { package: self.pack_files.clone()?, build_folder })
    }

    /// `OUT_DIR` is `TARGET_DIR/[TRIPLE/]PROFILE/build/…`, but for other build systems.
    fn profile_dir(&self) -> Option<&Path> {
        let folders = self.out_dir.ancestors().skip(1).take(3);
        folders.filter(|folder| folder.ends_with("build")).last()?.parent()
    }

    /// Other build systems get their own cache.
    fn target_dir(&self) -> &Path {
        match self.profile_dir().and_then(Path::parent) {
            Some(folder) if folder.ends_with(&self.target.triple) => {
                folder.parent().unwrap_or(folder)
            }
            Some(folder) => folder,
            None => &self.out_dir,
        }
    }

    /// Tells this package from any other in one binary, even one of the same name and version.
    /// Cargo's name for the folder of `OUT_DIR` does that, and holds no path of this machine.
    pub fn package(&self) -> Digest {
        Digest::of(&(
            env::var_os("CARGO_PKG_NAME"),
            self.out_dir.parent().and_then(Path::file_name),
        ))
    }

    /// Whether the assets have to lie inside the Rust library, at the price of slower rebuilds: a
    /// `staticlib` is linked by a tool that has never heard of ours. iOS games are built so, and a
    /// package that is only a library may become part of one.
    pub fn must_bundle(&self) -> bool {
        let text = fs::read_to_string(&self.manifest).unwrap_or_default();
        let manifest: toml::Table = text.parse().unwrap_or_default();
        // Editions before 2024 also take the second spelling.
        let list = |key| manifest.get("lib")?.get(key)?.as_array();
        let types = list("crate-type").or_else(|| list("crate_type"));
        let is = |name: &str| types.is_some_and(|types| types.contains(&name.into()));
        let has = |path| self.manifest.with_file_name(path).exists();
        let is_program =
            is("cdylib") || manifest.contains_key("bin") || has("src/main.rs") || has("src/bin");
        self.target.system() == System::Ios || is("staticlib") || !is_program
    }
}
