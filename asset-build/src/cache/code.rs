//! Identifies the code that runs in a step, which is part of every key.

use std::collections::BTreeSet;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::OnceLock;
use std::{env, fs, thread};

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::sources::stamp::{Stamp, Stamps};

/// The packages whose sources our build script hashes.
const FINGERPRINTED: [&str; 3] = ["asset-build", "asset-kernels", "asset-runtime"];

/// The running program: a user's build script, or `cargo-assets`.
pub(crate) fn program(stamps: &Stamps) -> Digest {
    static PROGRAM: OnceLock<Digest> = OnceLock::new();
    let hash = |program: &Path| {
        let stamp = Stamp::of(program)?;
        let hash = || stamp.read(program, |_| hash_in_parts(program, stamp.size));
        stamps.digest_by(program, stamp, hash)
    };
    // A program that cannot be identified shares nothing with any other process.
    *PROGRAM.get_or_init(|| {
        let digest = env::current_exe().and_then(|program| hash(&program));
        digest.unwrap_or_else(|_| Digest::of(&fastrand::u128(..)))
    })
}

/// Every step waits for this, and the pool's threads are among those waiting, so it has its own.
fn hash_in_parts(file: &Path, size: u64) -> io::Result<Digest> {
    const PARTS: u64 = 4;
    let length = size.div_ceil(PARTS);
    let hash = |part| {
        let mut file = fs::File::open(file)?;
        file.seek(SeekFrom::Start(part * length))?;
        Digest::of_reader(file.take(length))
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..PARTS).map(|part| scope.spawn(move || hash(part))).collect();
        let parts = threads.into_iter().map(|it| it.join().expect("hashing does not panic"));
        Ok(Digest::of(&parts.collect::<io::Result<Vec<_>>>()?))
    })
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
    let pinned =
        |library: &Package| library.source.is_some() || FINGERPRINTED.contains(&&*library.name);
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
    /// A git source holds its commit. The dependencies tell of some of the features.
    fn identity(&self) -> impl Serialize {
        (
            &self.name,
            &self.version,
            self.checksum.as_ref().or(self.source.as_ref()),
            &self.dependencies,
        )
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
