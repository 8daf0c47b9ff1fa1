//! Fingerprints the code that shapes products, so that no cached step outlives it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::Command;
use std::{env, fs, io};

use walkdir::WalkDir;

fn main() -> io::Result<()> {
    let variable = |name| env::var(name).map_err(io::Error::other);
    let kernels = variable("DEP_ASSET_KERNELS_SOURCES")?;
    let runtime = variable("DEP_ASSET_RUNTIME_SOURCES")?;
    let mut hasher = DefaultHasher::new();
    for folder in ["src", "std", &kernels, &runtime] {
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
    Command::new(variable("RUSTC")?).arg("--version").output()?.stdout.hash(&mut hasher);

    println!("cargo::rustc-env=ASSET_BUILD_SOURCES={:016x}", hasher.finish());
    println!("cargo::rustc-env=ASSET_BUILD_OWN_TARGET={}", variable("TARGET")?);
    let level = variable("DEP_ASSET_KERNELS_OPT_LEVEL")?;
    println!("cargo::rustc-env=ASSET_KERNELS_OPT_LEVEL={level}");
    Ok(())
}
