//! Identifies the code that runs in a step, which is part of every key.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::sources::stamp::{Stamp, Stamps};

/// The running program: a user's build script, or `cargo-assets`.
pub(crate) fn program(stamps: &Stamps) -> Digest {
    let hash = |program: &Path| stamps.digest(program, Stamp::of(program)?);
    // A program that cannot be identified shares nothing with any other run.
    env::current_exe()
        .and_then(|program| hash(&program))
        .unwrap_or_else(|_| Digest::of(&fastrand::u128(..)))
}

/// The built-in steps: this crate's sources and features, and the libraries below it.
///
/// The program's own hash would cover all that, but it differs between debug, release and clippy,
/// which should share their work. Returns `None` where the lock files do not pin every library.
pub(crate) fn built_in(lock_files: &[impl AsRef<Path>]) -> Option<Digest> {
    let mut libraries = BTreeSet::new();
    for file in lock_files {
        let lock: Lock = toml::from_str(&fs::read_to_string(file).ok()?).ok()?;
        libraries.extend(lock.below(env!("CARGO_PKG_NAME")).into_iter().cloned());
    }
    let pinned = |library: &Package| {
        library.source.is_some() || matches!(&*library.name, "asset-build" | "asset-runtime")
    };
    let names: Vec<_> = libraries.iter().map(Package::identity).collect();
    (!libraries.is_empty() && libraries.iter().all(pinned))
        .then(|| Digest::of(&(env!("ASSET_BUILD_SOURCES"), names)))
}

#[derive(Deserialize)]
struct Lock {
    package: Vec<Package>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Package {
    name: String,
    version: String,
    source: Option<String>,
    checksum: Option<String>,
    /// Each is `name`, `name version` or `name version (source)`.
    #[serde(default)]
    dependencies: Vec<String>,
}

impl Package {
    /// A git source holds its commit.
    fn identity(&self) -> impl Serialize {
        (&self.name, &self.version, self.checksum.as_ref().or(self.source.as_ref()))
    }
}

impl Lock {
    /// The package called `name`, and all that it depends on.
    fn below(&self, name: &str) -> BTreeSet<&Package> {
        let mut found = BTreeSet::new();
        let mut pending = vec![name];
        while let Some(dependency) = pending.pop() {
            let mut words = dependency.split(' ');
            let (name, version) = (words.next(), words.next());
            for package in &self.package {
                if Some(&*package.name) == name
                    && version.is_none_or(|version| version == package.version)
                    && found.insert(package)
                {
                    pending.extend(package.dependencies.iter().map(String::as_str));
                }
            }
        }
        found
    }
}
