//! Finds the package that a command is about.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use serde::Deserialize;

use super::arguments::Which;
use crate::diagnostic::{Diagnostic, Result};

/// What `cargo metadata` tells, as far as we need it.
#[derive(Deserialize)]
pub(super) struct Workspace {
    packages: Vec<Package>,
    /// What a plain `cargo build` would build in this folder.
    workspace_default_members: Vec<String>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
pub(super) struct Package {
    pub id: String,
    pub name: String,
    pub version: String,
    pub manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Target {
    kind: Vec<String>,
    src_path: PathBuf,
}

/// The Cargo that started this program, if one did.
pub(super) fn cargo(subcommand: &str) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.arg(subcommand);
    cargo
}

impl Workspace {
    pub fn find(which: &Which) -> Result<Self> {
        let mut metadata = cargo("metadata");
        metadata.args(["--format-version", "1", "--no-deps", "--color", "never"]);
        if let Some(manifest) = &which.manifest_path {
            metadata.arg("--manifest-path").arg(manifest);
        }
        let remedy = "run this in a Cargo project, or name a folder of sources with `--root`";
        let output = metadata.output();
        let output =
            output.map_err(|it| Diagnostic::new(format!("cannot run Cargo: {it}")).hint(remedy))?;
        if !output.status.success() {
            let message = String::from_utf8_lossy(&output.stderr);
            return Err(Diagnostic::new(message.trim().trim_start_matches("error: ")).hint(remedy));
        }
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    /// Where profiles and patches go.
    pub fn manifest(&self) -> PathBuf {
        self.workspace_root.join("Cargo.toml")
    }

    /// The package that is named, or else the one in this folder.
    pub fn selected(&self, which: &Which) -> Result<&Package> {
        self.choose(which, self.packages.iter().collect())
    }

    /// Like [`Self::selected`], but the only package with assets need not be named.
    pub fn with_assets(&self, which: &Which) -> Result<&Package> {
        let with_assets: Vec<_> = self.packages.iter().filter(|it| it.has_assets()).collect();
        let lacking = |who: &str| {
            Diagnostic::new(format!("{who} asset-build under [build-dependencies]"))
                .hint("run `cargo assets init`, or name a folder of sources with `--root`")
        };
        if with_assets.is_empty() {
            return Err(lacking("no package here has"));
        }
        match self.choose(which, with_assets)? {
            package if package.has_assets() => Ok(package),
            package => Err(lacking(&format!("`{}` has no", package.name))),
        }
    }

    fn choose<'a>(&'a self, which: &Which, candidates: Vec<&'a Package>) -> Result<&'a Package> {
        let names = || candidates.iter().map(|package| package.name.as_str());
        if let Some(name) = &which.package {
            let absent =
                || Diagnostic::new(format!("there is no package `{name}`")).suggest(name, names());
            return self.packages.iter().find(|package| package.name == *name).ok_or_else(absent);
        }
        let by_default =
            candidates.iter().filter(|it| self.workspace_default_members.contains(&it.id));
        match (&candidates[..], &by_default.collect::<Vec<_>>()[..]) {
            (&[package], _) | (_, &[&package]) => Ok(package),
            _ => Err(Diagnostic::new("more than one package could be meant")
                .hint(format!("give `-p` one of `{}`", names().collect::<Vec<_>>().join("`, `")))),
        }
    }
}

impl Package {
    pub fn build_script(&self) -> Option<&PathBuf> {
        self.targets.iter().find(|it| it.kind == ["custom-build"]).map(|it| &it.src_path)
    }

    fn has_assets(&self) -> bool {
        let is_ours = |it: &Dependency| it.name == env!("CARGO_PKG_NAME");
        self.dependencies.iter().any(|it| is_ours(it) && it.kind.as_deref() == Some("build"))
    }
}
