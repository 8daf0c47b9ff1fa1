//! Reaches the engine: in this process, or in a package's build script.

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::{self, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::{NamedTempFile, TempPath};

use super::arguments::Selection;
use super::package::{Package, Workspace, cargo};
use crate::builder::{Build, Surroundings};
use crate::cargo::driven::{Invocation, ORDER_VARIABLE, Order, other_version};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::inquiry::{Answer, Folders, Request, Task};
use crate::target::Target;

pub(super) struct Session<'a> {
    selection: &'a Selection,
    engine: Engine,
}

enum Engine {
    Here { root: PathBuf },
    BuildScript { manifest: PathBuf, invocation: Invocation },
}

impl<'a> Session<'a> {
    /// In a Cargo project, this compiles the build script.
    pub fn open(selection: &'a Selection) -> Result<Self> {
        let engine = match &selection.root {
            Some(root) => Engine::Here { root: root.clone() },
            None => {
                let workspace = Workspace::find(&selection.package)?;
                let package = workspace.with_assets(&selection.package)?;
                let invocation = intercept(package, selection)?;
                Engine::BuildScript { manifest: package.manifest_path.clone(), invocation }
            }
        };
        Ok(Self { selection, engine })
    }

    pub fn ask(&self, task: Task) -> Result<Answer> {
        let request = Request {
            task,
            cache: self.selection.cache.as_ref().map(path::absolute).transpose()?,
            threads: self.selection.jobs,
            progress: io::stderr().is_terminal(),
            pack_files: self.selection.pack_files.clone(),
        };
        match &self.engine {
            Engine::Here { root } => {
                let mounts = self.selection.mount.iter();
                let build = mounts
                    .fold(Build::new().root(root), |it, (name, folder)| it.mount(name, folder));
                request.answer(build, surroundings(self.selection))
            }
            Engine::BuildScript { manifest, invocation } => {
                let Invocation { program, folder, variables, libraries } = invocation;
                let mut script = Command::new(program);
                // The jobserver ended with Cargo, and nobody reads directives.
                script
                    .current_dir(folder)
                    .envs(variables.iter().cloned())
                    .env_remove("CARGO_MAKEFLAGS");
                let reply = give_order(&mut script, manifest.clone(), Some(request), *libraries)?;
                let status = script.stdout(Stdio::null()).status()?;
                // A script that runs out of memory still answers.
                serde_json::from_slice(&fs::read(reply)?).map_err(|_| match status.success() {
                    true => other_version(),
                    false => Diagnostic::new(format!("the build script ended with {status}")),
                })
            }
        }
    }

    pub fn locate(&self) -> Result<Folders> {
        let Answer { mut report, folders, .. } = self.ask(Task::Locate)?;
        report.errors.pop().map_or(Ok(folders), Err)
    }
}

fn surroundings(selection: &Selection) -> Surroundings {
    let mut target = Target { release: selection.release, ..Target::default() };
    target.triple = selection.target.clone().unwrap_or(target.triple);
    let features = selection.features.iter().flat_map(|list| list.split([',', ' ']));
    target.features = features.filter(|it| !it.is_empty()).map(String::from).collect();
    target.features.sort();
    target.features.dedup();
    let cache = dirs::cache_dir().unwrap_or_else(env::temp_dir).join("asset-build");
    Surroundings { cache, target, outputs: Vec::new(), libraries: None }
}

/// Returns the file for the reply. Only this user can read it, as it may hold the environment.
fn give_order(
    command: &mut Command,
    manifest: PathBuf,
    request: Option<Request>,
    libraries: Option<Digest>,
) -> Result<TempPath> {
    let reply = NamedTempFile::new()?.into_temp_path();
    let order = Order { manifest, reply: reply.to_path_buf(), request, libraries };
    command.env(ORDER_VARIABLE, serde_json::to_string(&order)?);
    Ok(reply)
}

/// Has Cargo compile and start the package's build script, which tells how it was started.
fn intercept(package: &Package, selection: &Selection) -> Result<Invocation> {
    let mut check = cargo_check(package, selection);
    let reply = give_order(&mut check, package.manifest_path.clone(), None, None)?;
    let mut child = check.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;

    // The script fails on purpose once it has replied, which is no news to the user.
    let replied = || fs::metadata(&reply).is_ok_and(|file| file.len() > 0);
    for line in BufReader::new(child.stderr.take().expect("it is piped")).split(b'\n') {
        let line = line?;
        if !replied() {
            anstream::eprintln!("{}", String::from_utf8_lossy(&line));
        }
    }
    let (status, name) = (child.wait()?, &package.name);
    match (replied(), status.success()) {
        (true, _) => serde_json::from_slice(&fs::read(&reply)?).map_err(|_| other_version()),
        (false, true) => {
            Err(Diagnostic::new(format!("the build script of `{name}` cooks no assets"))
                .hint("end its `main` with `asset_build::run();`"))
        }
        (false, false) => {
            Err(Diagnostic::new(format!("Cargo did not get to the assets of `{name}`"))
                .hint("fix the errors above, and see that build.rs calls `asset_build::run()`"))
        }
    }
}

fn cargo_check(package: &Package, selection: &Selection) -> Command {
    let profile =
        selection.profile.as_deref().unwrap_or(if selection.release { "release" } else { "dev" });
    let mut check = cargo("check");
    check.arg("--manifest-path").arg(&package.manifest_path);
    check.args(["--package", &package.id, "--profile", profile, "--color", "always"]);
    // An odd setting gives this one package a build folder of its own. So Cargo always runs the
    // script for us, and what `cargo build` has made stays up to date.
    let Package { name, version, .. } = package;
    check
        .arg("--config")
        .arg(format!("profile.{profile}.package.\"{name}@{version}\".codegen-units=251"));

    check.args(selection.target.iter().flat_map(|target| ["--target", target]));
    check.args(selection.features.iter().flat_map(|features| ["--features", features]));
    check.args(selection.jobs.map(|jobs| format!("--jobs={jobs}")));
    let flags = [
        (selection.all_features, "--all-features"),
        (selection.no_default_features, "--no-default-features"),
        (selection.locked, "--locked"),
        (selection.offline, "--offline"),
    ];
    check.args(flags.into_iter().filter_map(|(given, flag)| given.then_some(flag)));
    check
}
