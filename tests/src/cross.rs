//! Building for other targets, and running the result. `.ci/targets` prepares the machine.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Game, fixture, skip, tool, workspace};

/// Rust's name for the web.
pub const WEB: &str = "wasm32-unknown-unknown";

/// Runs `main` of the WebAssembly file named first.
const NODE_RUNNER: &str = "const module = new WebAssembly.Module(fs.readFileSync(process.argv[1]));
    process.exit(new WebAssembly.Instance(module).exports.main(0, 0));";

/// What builds one game for one target.
pub struct Cross<'a> {
    game: &'a Game,
    triple: &'a str,
    flags: Vec<String>,
    runner: Runner,
}

enum Runner {
    Host,
    Qemu,
    Wine,
    Node,
    /// The system's libraries are absent, so the program is linked without them.
    None,
}

impl<'a> Cross<'a> {
    /// Skips the test where the target's standard library, linker or emulator is absent.
    #[track_caller]
    pub fn new(game: &'a Game, triple: &'a str) -> Option<Self> {
        let mut flags = Vec::from_iter(sysroot(triple)?);
        let mut link = |linker: &Path, arguments: &[&str]| {
            flags.push(format!("-Clinker={}", linker.display()));
            flags.extend(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
        };
        let lld = Path::new("rust-lld");
        let runner = match triple {
            WEB => tool("node").map(|_| Runner::Node)?,
            "aarch64-unknown-linux-gnu" => {
                link(&tool("aarch64-linux-gnu-gcc")?, &[]);
                tool("qemu-aarch64").map(|_| Runner::Qemu)?
            }
            "x86_64-pc-windows-gnu" => {
                link(&tool("x86_64-w64-mingw32-gcc-posix")?, &[]);
                tool("wine").map(|_| Runner::Wine)?
            }
            "x86_64-pc-windows-msvc" => {
                // The stand-ins lack functions that the games never call, such as `sinf`.
                link(
                    lld,
                    &[&format!("/libpath:{}", stand_ins()?), "/force:unresolved", "/debug:none"],
                );
                tool("wine").map(|_| Runner::Wine)?
            }
            "aarch64-linux-android" => {
                link(
                    lld,
                    &["-L", &stand_ins()?, "--unresolved-symbols=ignore-all", "--undefined=main"],
                );
                Runner::None
            }
            "aarch64-apple-darwin" | "aarch64-apple-ios" => {
                link(lld, &["-L", &stand_ins()?, "-undefined", "dynamic_lookup"]);
                Runner::None
            }
            _ => Runner::Host,
        };
        Some(Self { game, triple, flags, runner })
    }

    /// Runs `cargo build` with `flags`, and returns the folder of the results.
    #[track_caller]
    pub fn build(&self, flags: &str) -> PathBuf {
        let mut cargo = self.game.command(env!("CARGO"));
        cargo.args(["build", "--target", self.triple]).args(flags.split_whitespace());
        succeed(cargo.env("CARGO_ENCODED_RUSTFLAGS", self.flags.join("\x1f")));
        let profile = if flags.contains("--release") { "release" } else { "debug" };
        self.game.target_dir().join(self.triple).join(profile)
    }

    /// Links a program that calls `play` in `library`, and knows of nothing but that one file.
    /// `kind` is `static` or `dylib`.
    #[track_caller]
    pub fn host(&self, kind: &str, library: &Path) -> PathBuf {
        let folder = self.game.path("..").join(self.triple).join(kind);
        let (name, program) = (library.file_name().unwrap(), folder.join(self.program("host")));
        crate::copy(library, &folder);

        let mut rustc = self.game.command("rustc");
        rustc.args(["--edition=2024", "--target", self.triple]).args(&self.flags);
        if kind == "static" {
            let stem = library.file_stem().unwrap().to_str().unwrap().trim_start_matches("lib");
            rustc.arg("-L").arg(&folder).arg(format!("-lstatic={stem}"));
        } else {
            // MSVC's linker takes a list of the exports in place of the library.
            let exports = library.with_added_extension("lib");
            let linked = if exports.exists() { exports } else { folder.join(name) };
            rustc.arg(format!("-Clink-arg={}", linked.display()));
        }
        succeed(rustc.arg(fixture("cross/host.rs")).arg("-o").arg(&program));
        program
    }

    /// The file name of the program `name`.
    pub fn program(&self, name: &str) -> String {
        self.file_name("bin", name)
    }

    /// The file name of the crate `name`, as a `cdylib`, a `staticlib` or a `bin`.
    pub fn file_name(&self, crate_type: &str, name: &str) -> String {
        let mut rustc = Command::new("rustc");
        rustc.args(["-", "--print=file-names", "--target", self.triple, "--crate-name", name]);
        succeed(rustc.args(["--crate-type", crate_type]).args(&self.flags)).trim().into()
    }

    /// Runs `program`, which must succeed, unless the target is one that is only linked.
    #[track_caller]
    pub fn run(&self, program: &Path) {
        let with = |name: &str, arguments: &[&str]| {
            let mut command = Command::new(name);
            command.args(arguments).arg(program);
            command
        };
        let mut command = match self.runner {
            Runner::Host => Command::new(program),
            Runner::Qemu => with("qemu-aarch64", &["-L", "/usr/aarch64-linux-gnu"]),
            Runner::Wine => wine(program),
            Runner::Node => with("node", &["--eval", NODE_RUNNER]),
            Runner::None => return,
        };
        succeed(&mut command);
    }
}

/// A Windows program, about to run under Wine.
pub fn wine(program: &Path) -> Command {
    let mut wine = Command::new("wine");
    wine.env("WINEPREFIX", workspace().join("target/wine")).env("WINEDEBUG", "-all");
    wine.env("WINEDLLOVERRIDES", "mscoree,mshtml=").env("LC_ALL", "C.UTF-8").arg(program);
    wine
}

/// The flag that finds the standard library, if that takes one.
#[track_caller]
fn sysroot(triple: &str) -> Option<Option<String>> {
    let ours = format!("--sysroot={}", workspace().join("target/sysroot").display());
    let found = [None, Some(ours)].into_iter().find(|flag| {
        let mut rustc = Command::new("rustc");
        rustc.args(["--print=target-libdir", "--target", triple]).args(flag);
        Path::new(succeed(&mut rustc).trim()).exists()
    });
    if found.is_none() {
        skip(&format!("{triple} is not installed; run .ci/targets"));
    }
    found
}

/// The folder of what stands in for the libraries of Apple's, Google's and Microsoft's SDKs.
#[track_caller]
fn stand_ins() -> Option<String> {
    let folder = workspace().join("target/stand-ins");
    if !folder.exists() {
        skip("there are no stand-ins for the SDKs; run .ci/targets");
        return None;
    }
    Some(folder.display().to_string())
}

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
