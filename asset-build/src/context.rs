//! The door to the outside for a generator or importer written in Rust.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::{env, fmt};

use tempfile::TempDir;

use crate::diagnostic::{Diagnostic, Result};
use crate::disk;
use crate::engine::Step;
use crate::engine::query::{Query, TargetField};
use crate::import::Inputs;
use crate::source_path::SourcePath;
use crate::target::Target;

/// Gives a generator its inputs, and records them, so that it runs again when one changes.
///
/// Whatever a generator takes in some other way, as with [`std::fs::read`], is not recorded, and
/// its output can go stale. Paths are relative to the root.
pub struct Context {
    step: Arc<Step>,
    scratch: OnceLock<std::io::Result<TempDir>>,
}

impl Context {
    pub(crate) fn new(step: Arc<Step>) -> Self {
        Self { step, scratch: OnceLock::new() }
    }

    /// The context of the script that called a function from [`Build::script_api`].
    ///
    /// [`Build::script_api`]: crate::Build::script_api
    pub fn of(call: &rhai::NativeCallContext) -> Self {
        Self::new(crate::script::step_of(call))
    }

    /// Reads a file, which may be a generated one.
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.step.read(&SourcePath::parse(path)?).map(Arc::unwrap_or_clone)
    }

    /// Reads a text file, with no byte order mark and with `\n` at the end of each line.
    pub fn read_text(&self, path: &str) -> Result<String> {
        self.step.read_text(&SourcePath::parse(path)?)
    }

    /// Whether a file exists.
    pub fn exists(&self, path: &str) -> Result<bool> {
        self.step.exists(&SourcePath::parse(path)?)
    }

    /// The files that match a pattern, in natural order.
    pub fn list(&self, pattern: &str) -> Result<Vec<String>> {
        Ok(self.step.list(pattern)?.iter().map(SourcePath::to_string).collect())
    }

    /// An environment variable.
    pub fn var(&self, name: &str) -> Option<String> {
        self.step.note(Query::Variable(name.into()));
        env::var(name).ok()
    }

    /// What the assets are cooked for.
    pub fn target(&self) -> &Target {
        for field in [TargetField::Release, TargetField::Features, TargetField::Platform] {
            self.step.target(field);
        }
        self.step.target(TargetField::Triple)
    }

    /// Reports a problem that does not stop the build.
    pub fn warn(&self, message: impl fmt::Display) {
        self.step.warn(Diagnostic::new(message));
    }

    /// Where an outside program can read a file. Call this for each file that the program reads,
    /// such as the textures that a `.blend` file links to.
    pub fn input(&self, path: &str) -> Result<PathBuf> {
        let path = SourcePath::parse(path)?;
        let content = self.step.read(&path)?;
        if let Some(location) = self.step.lend(&path) {
            return Ok(location?.to_owned());
        }
        let copy = self.scratch()?.join("generated").join(path.as_str());
        disk::replace(&copy, &content).map_err(|error| disk::cannot_write(&copy, &error))?;
        Ok(copy)
    }

    /// An empty folder for an outside program's output. It is deleted when the generator ends.
    pub fn scratch(&self) -> Result<&Path> {
        self.scratch
            .get_or_init(TempDir::new)
            .as_ref()
            .map(TempDir::path)
            .map_err(|error| Diagnostic::new(format!("cannot make a temporary folder: {error}")))
    }

    /// Runs an outside program to its end, and returns what it printed. The program's own file is
    /// an input, so an upgrade runs the generator again.
    pub fn run(&self, command: &mut Command) -> Result<Vec<u8>> {
        self.step.note(Query::Program(program_of(command)));
        let name = command.get_program().display().to_string();
        let output = command.stdin(Stdio::null()).output().map_err(|error| {
            Diagnostic::new(format!("cannot run `{name}`: {error}"))
                .hint("install it, and check that it is on the PATH")
        })?;
        if !output.status.success() {
            let said = [output.stdout, output.stderr].map(|stream| last_words(&stream)).concat();
            return Err(Diagnostic::new(format!("`{name}` failed ({}){said}", output.status)));
        }
        Ok(output.stdout)
    }
}

/// What finds the program of `command` from this process, whose folder and `PATH` may be others.
fn program_of(command: &Command) -> std::ffi::OsString {
    let own_path = command.get_envs().find(|(name, _)| *name == "PATH").and_then(|(_, path)| path);
    let (name, folder) = (command.get_program(), command.get_current_dir());
    let has_folder = Path::new(name).components().count() > 1;
    match (folder, own_path) {
        (Some(folder), _) if has_folder => folder.join(name).into(),
        (_, Some(path)) => which::which_in(name, Some(path), ".").map_or(name.into(), Into::into),
        _ => name.into(),
    }
}

/// The last few lines of a stream, if it is text, each indented on a line of its own.
fn last_words(stream: &[u8]) -> String {
    const LINES: usize = 12;
    let text = if stream.contains(&0) { "".into() } else { String::from_utf8_lossy(stream) };
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    lines[lines.len().saturating_sub(LINES)..].iter().flat_map(|line| ["\n    ", line]).collect()
}
