//! Fingerprints the code that shapes products, so that no cached step outlives it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::Command;
use std::{env, fs, io};

use walkdir::WalkDir;

fn main() -> io::Result<()> {
    let runtime = env::var("DEP_ASSET_RUNTIME_SOURCES").map_err(io::Error::other)?;
    let mut hasher = DefaultHasher::new();
    for folder in ["src", "std", &runtime] {
        println!("cargo::rerun-if-changed={folder}");
        for entry in WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                // As text, since an `OsStr` hashes differently on Windows.
                (entry.file_name().to_str(), fs::read(entry.path())?).hash(&mut hasher);
            }
        }
    }
    env::var("CARGO_CFG_FEATURE").ok().hash(&mut hasher);
    // The standard library shapes products too, as by the order of an unstable sort.
    let rustc = env::var("RUSTC").map_err(io::Error::other)?;
    Command::new(rustc).arg("--version").output()?.stdout.hash(&mut hasher);

    println!("cargo::rustc-env=ASSET_BUILD_SOURCES={:016x}", hasher.finish());
    for name in ["TARGET", "OPT_LEVEL"] {
        let value = env::var(name).map_err(io::Error::other)?;
        println!("cargo::rustc-env=ASSET_BUILD_OWN_{name}={value}");
    }
    Ok(())
}
