//! A package outside the checkout, built with real Cargo.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::SystemTime;
use std::{env, fs};

use crate::{copy, files, target_dir, workspace, write};

/// A game, set up as the README says. All games share one target folder.
pub struct Game {
    name: String,
    folder: PathBuf,
    target_dir: PathBuf,
    variables: Vec<(String, OsString)>,
}

impl Game {
    /// A game with no assets and an empty `main`. No two tests may use one `name`.
    pub fn new(name: &str) -> Self {
        // A folder that stays the same lets Cargo reuse its own from run to run.
        let mut checkout = DefaultHasher::new();
        workspace().hash(&mut checkout);
        let home = env::temp_dir().join(format!("asset-games-{:x}", checkout.finish())).join(name);
        let _ = fs::remove_dir_all(&home);

        let variables = vec![("ASSET_BUILD_CACHE".into(), home.join("cache").into())];
        let (folder, target_dir) = (home.join("game"), target_dir().join("games"));
        let game = Self { name: name.into(), folder, target_dir, variables };
        fs::create_dir_all(game.path("assets")).unwrap();
        game.write("Cargo.toml", Self::manifest(name));
        game.write("Cargo.lock", fs::read(workspace().join("Cargo.lock")).unwrap());
        game.write("build.rs", "fn main() {\n    asset_build::run();\n}\n");
        game.main("");
        game
    }

    /// The manifest of a package that has assets. `[dependencies]` is its last table.
    pub fn manifest(name: &str) -> String {
        let path = |name| format!("{name} = {{ path = {:?} }}", workspace().join(name));
        format!(
            "[package]\nname = {name:?}\nversion = \"0.1.0\"\nedition = \"2024\"\n
[features]\ndev = [\"asset-runtime/dev\"]\nrelease = [\"asset-runtime/release\"]\n
[build-dependencies]\n{}\n
[dependencies]\n{}\n{}\n",
            path("asset-build"),
            path("asset-macros"),
            path("asset-runtime"),
        )
    }

    /// Optimises the build script, as the README says. That takes a target folder of its own.
    pub fn optimised(mut self) -> Self {
        self.write(
            "Cargo.toml",
            [asset_build::profile_overrides(), self.read("Cargo.toml")].concat(),
        );
        self.target_dir = target_dir().join("optimised-games");
        self
    }

    /// Sets a variable for Cargo and the game. An empty value counts as none.
    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// The package's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A path in the package. `..` is deleted with it.
    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.join(path)
    }

    /// Cargo's target folder.
    pub fn target_dir(&self) -> &Path {
        &self.target_dir
    }

    /// The text of a file in the package.
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Saves a file in the package.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        write(&self.path(path), content);
    }

    /// Saves a file in `assets` by renaming it, so that a running game never sees half of it.
    pub fn asset(&self, path: &str, content: impl AsRef<[u8]>) {
        let (draft, file) = (self.path("../draft"), self.path("assets").join(path));
        write(&draft, content);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::rename(draft, file).unwrap();
    }

    /// Copies a folder's content, or one file, into a folder of the package.
    pub fn copy(&self, from: impl AsRef<Path>, to: &str) {
        copy(from.as_ref(), &self.path(to));
    }

    /// Adds lines to `[dependencies]`, and any tables after it.
    pub fn depend(&self, lines: &str) {
        self.write("Cargo.toml", self.read("Cargo.toml") + lines + "\n");
    }

    /// Makes `body` the game's `main`, with `assets` and all of the runtime in scope. The body
    /// starts on line 4.
    pub fn main(&self, body: &str) {
        let head = "#[allow(unused_imports)] use {asset_macros::asset, asset_runtime::*};
asset_macros::include_assets!(pub mod assets);";
        self.write("src/main.rs", format!("{head}\nfn main() {{\n{body}\n}}\n"));
    }

    /// A command that runs in the package.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.folder).env("CARGO_TARGET_DIR", &self.target_dir);
        // Debug information would triple the size of the target folder.
        command.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_TERM_COLOR", "never");
        command.envs(self.variables.iter().cloned());
        command
    }

    /// Runs Cargo with the words of `arguments`.
    pub fn try_cargo(&self, arguments: &str) -> Output {
        self.command(env!("CARGO")).args(arguments.split_whitespace()).output().unwrap()
    }

    /// Runs Cargo, which must succeed, and returns all that it printed.
    #[track_caller]
    pub fn cargo(&self, arguments: &str) -> String {
        let output = self.try_cargo(arguments);
        assert!(output.status.success(), "cargo {arguments} failed:\n{}", printed(&output));
        printed(&output)
    }

    /// Runs Cargo, which must fail, and returns all that it printed.
    #[track_caller]
    pub fn error(&self, arguments: &str) -> String {
        let output = self.try_cargo(arguments);
        assert!(!output.status.success(), "cargo {arguments} should fail:\n{}", printed(&output));
        printed(&output)
    }

    /// Builds with `flags`, and returns the program.
    #[track_caller]
    pub fn build(&self, flags: &str) -> PathBuf {
        self.cargo(&format!("build {flags}"));
        let profile = if flags.contains("--release") { "release" } else { "debug" };
        self.target_dir.join(profile).join(&self.name).with_extension(env::consts::EXE_EXTENSION)
    }

    /// Builds with `flags`, and returns the `OUT_DIR` of the last build script.
    #[track_caller]
    pub fn out_dir(&self, flags: &str) -> PathBuf {
        let built = self.cargo(&format!("build {flags} --message-format json"));
        let mut messages = built.lines().flat_map(serde_json::from_str::<serde_json::Value>);
        messages.rfind(|it| it["out_dir"].is_string()).unwrap()["out_dir"].as_str().unwrap().into()
    }

    /// Builds with `flags`, runs the game, and returns its output.
    #[track_caller]
    pub fn run(&self, flags: &str) -> String {
        let output = self.command(self.build(flags)).output().unwrap();
        assert!(output.status.success(), "the game failed:\n{}", printed(&output));
        String::from_utf8(output.stdout).unwrap().trim_end().into()
    }

    /// How many steps ran during `work`, going by the records that they left in the cache.
    pub fn steps_during(&self, work: impl FnOnce()) -> usize {
        let records = || -> BTreeSet<(SystemTime, PathBuf)> {
            let folder = self.path("../cache/steps");
            let files = if folder.exists() { files(&folder) } else { Vec::new() };
            files
                .into_iter()
                .map(|file| (file.metadata().unwrap().modified().unwrap(), file))
                .collect()
        };
        let before = records();
        work();
        records().difference(&before).count()
    }
}

/// Each game's build scripts take hundreds of megabytes. One whose test failed stays, to be looked at.
impl Drop for Game {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            for profile in ["dev", "release"] {
                let arguments = ["clean", "--offline", "-p", &self.name, "--profile", profile];
                let _ = self.command(env!("CARGO")).args(arguments).output();
            }
            let _ = fs::remove_dir_all(self.folder.parent().unwrap());
        }
    }
}

fn printed(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stderr[..], &output.stdout].concat()).into()
}
