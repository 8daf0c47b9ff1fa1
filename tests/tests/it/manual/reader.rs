//! Follows each page with a game of its own, and does what the examples say.

mod outputs;
mod shared_cache;
mod start;

use std::cell::LazyCell;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use asset_tests::samples::png;
use asset_tests::servers::Server;
use asset_tests::{Game, fixture, tool, workspace};
use toml::Table;

use super::{Example, examples};

const PROGRAM: &str = env!("CARGO_BIN_EXE_cargo-assets-under-test");

/// One test, since the manual always calls its package `game`.
#[test]
fn each_example_that_is_neither_rust_nor_a_script_works() {
    let Some(node) = tool("node") else { return };
    for page in examples().chunk_by(|a, b| a.page == b.page) {
        let reader = LazyCell::new(Reader::new);
        for example in page {
            println!("{}", example.place());
            let code = &example.code;
            match (&*example.page, &*example.language) {
                ("docs/start.md", _) => start::follow(&reader, example),
                ("docs/targets.md", "rhai") => {
                    reader.game.asset("build.rhai", code);
                    reader.game.asset("a.png", png(4, 4, [0; 3]));
                }
                // `rust` and `scripts` take these, and `.ci/bevy` those for Bevy.
                (_, "rust" | "rhai") => {}
                (_, "toml" | "wgsl") if example.file().is_some() => {}
                (_, "toml") if code.starts_with("[groups.") => {
                    assert_eq!(code.trim(), crate::scene_scripts::sidecars::GROUPS.trim());
                }
                (_, "toml") if code.starts_with("[[rule]]") => reader.check_taplo(code),
                (_, "toml") => reader.add_to_manifest(code),
                (_, "sh") if code.contains("ASSET_BUILD_REMOTE") => shared_cache::sh(&reader, code),
                (_, "sh") => reader.follow_commands(example),
                (_, "yaml") => shared_cache::workflow(&reader, &node, code),
                (_, "nginx") => shared_cache::nginx(code),
                (_, "js") => reader.open_site(&node, code),
                (_, "json") => outputs::manifest(code),
                (_, "text") if code.starts_with("PATH ") => outputs::list(code),
                (_, "text") if code.contains("processing stopped") => outputs::stopped(code),
                (_, language) => panic!("{}: nothing checks this `{language}`", example.place()),
            }
        }
    }
}

/// Somebody with a game, a checkout beside it, and `cargo assets`.
struct Reader {
    game: Game,
    s3: LazyCell<Option<Server>>,
}

impl Reader {
    fn new() -> Self {
        let game = Game::new("game");
        game.asset("a.txt", "Hello");
        game.main(r#"println!("{}", assets::A_TXT.get());"#);
        game.write("art/a.txt", "");
        game.write("../shared/b.txt", "");
        fs::create_dir(game.path("../bin")).unwrap();
        symlink(PROGRAM, game.path("../bin/cargo-assets")).unwrap();
        symlink(workspace(), game.path("../checkout")).unwrap();
        symlink(game.target_dir(), game.path("target")).unwrap();
        Self { game, s3: LazyCell::new(Server::s3) }
    }

    /// A shell that is about to run `commands` in `folder`, which lies beside the game.
    fn shell(&self, folder: &str, commands: &str) -> Command {
        let scratch = self.game.path("");
        let scratch = scratch.parent().unwrap();
        let script = r#". "$0"; PATH=$SCRATCH/bin:$PATH; cd "$SCRATCH/$1"; set -x; eval "$2""#;
        let mut shell = self.game.command("bash");
        shell.args(["-c", script]).arg(fixture("manual/shell.sh")).args([folder, commands]);
        shell.env("CHECKOUT", workspace()).env("TESTS", env::current_exe().unwrap());
        shell.env("SCRATCH", scratch).current_dir(scratch);
        shell
    }

    /// Runs `commands` in the game's folder, and returns their standard output.
    #[track_caller]
    fn run(&self, commands: &str) -> String {
        succeed(&mut self.shell("game", commands)).0
    }

    fn follow_commands(&self, Example { code, .. }: &Example) {
        let is_in_checkout = ["--path", "-p ", "--workspace"].iter().any(|it| code.contains(it));
        let is_new = code.contains("cargo new");
        if is_new {
            fs::remove_dir_all(self.game.path("")).unwrap();
        }
        let folder = match (is_in_checkout, is_new) {
            (true, _) => "checkout",
            (_, true) => "",
            _ => "game",
        };
        succeed(&mut self.shell(folder, code));
        if code.contains("cp target/") {
            // Only where Cargo is at work does a game fall back on the build's own pack file.
            let mut shipped = Command::new(self.game.path("dist/game"));
            assert_eq!(succeed(shipped.env_clear()).0, "Hello\n");
        }
    }

    /// Cargo must resolve the result, and pass over none of it.
    fn add_to_manifest(&self, tables: &str) {
        let tables = tables.replace("../asset-pipeline", workspace().to_str().unwrap());
        let mut manifest: Table = Game::manifest("game").parse().unwrap();
        for (name, added) in tables.parse::<Table>().unwrap() {
            let table = manifest.entry(name).or_insert(Table::new().into());
            table.as_table_mut().unwrap().extend(added.as_table().unwrap().clone());
        }
        // Resolving it would download Bevy.
        if let Some(bevy) = manifest["dependencies"].as_table_mut().unwrap().remove("asset-bevy") {
            let own =
                fs::read_to_string(Path::new(bevy["path"].as_str().unwrap()).join("Cargo.toml"));
            let own: Table = own.unwrap().parse().unwrap();
            assert_eq!(own["package"]["name"].as_str(), Some("asset-bevy"));
        }
        if manifest.contains_key("lib") {
            self.game.write("src/lib.rs", "");
        }
        self.set_manifest(&manifest.to_string());
        let said = succeed(&mut self.shell("game", "plan build")).1;
        assert!(!said.contains("warning:"), "{said}");
    }

    /// Cargo drops what a manifest does not need from the lock file, so that starts afresh too.
    fn set_manifest(&self, text: &str) {
        self.game.write("Cargo.toml", text);
        self.game.copy(workspace().join("Cargo.lock"), "");
    }

    /// The rule must give the sidecars the schema that the commands above it wrote.
    fn check_taplo(&self, settings: &str) {
        let rule = &settings.parse::<Table>().unwrap()["rule"][0];
        let schema = self.game.read(rule["schema"]["path"].as_str().unwrap());
        assert!(schema.parse::<serde_json::Value>().unwrap()["$schema"].is_string());
        let pattern = rule["include"][0].as_str().unwrap();
        self.run(&format!("[[ assets/ui/a.png.asset.toml = {pattern} ]]"));
    }

    /// The script must load the build that the commands above it made for each kind of GPU.
    fn open_site(&self, node: &Path, script: &str) {
        let adapter = |feature| {
            format!("{{ requestAdapter: async () => ({{ features: new Set(['{feature}']) }}) }}")
        };
        self.game.write("site/package.json", r#"{ "type": "module" }"#);
        for (gpu, build) in [
            (adapter("texture-compression-bc"), "desktop\n"),
            (adapter("texture-compression-astc"), "mobile\n"),
            (adapter("shader-f16"), "any\n"),
            ("{ requestAdapter: async () => null }".into(), "any\n"),
            ("undefined".into(), "any\n"),
        ] {
            self.game
                .write("site/page.js", format!("const navigator = {{ gpu: {gpu} }};\n{script}"));
            assert_eq!(succeed(self.game.command(node).arg("site/page.js")).0, build);
        }
    }
}

/// Standard output and standard error.
#[track_caller]
fn succeed(command: &mut Command) -> (String, String) {
    let output = command.output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success(), "{out}\n{errors}");
    (out, errors)
}
