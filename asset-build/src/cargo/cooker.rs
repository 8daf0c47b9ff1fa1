//! Turns the build script into the cooking process of a live build.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use asset_runtime::wire::Launch;

use crate::builder::CACHE_VARIABLE;
use crate::diagnostic::Result;
use crate::digest::Digest;
use crate::disk;
use crate::emit::embed::remove_all_but;
use crate::target::PLATFORM_VARIABLE;

/// Set for a cooking process. It identifies the libraries that the build script was built with,
/// since the lock file may change while the game runs.
const SERVE_VARIABLE: &str = "ASSET_BUILD_SERVE";

/// What Cargo sets for a build script. The rest of the environment may hold secrets, so it is not
/// written down, and comes from the game.
const PREFIXES: [&str; 5] =
    ["CARGO_CFG_", "CARGO_FEATURE_", "CARGO_MANIFEST_", "CARGO_PKG_", "DEP_"];
const NAMES: [&str; 17] = [
    "CARGO",
    "CARGO_ENCODED_RUSTFLAGS",
    "DEBUG",
    "DOCS_RS",
    "HOST",
    "NUM_JOBS",
    "OPT_LEVEL",
    "OUT_DIR",
    "PROFILE",
    "RUSTC",
    "RUSTC_LINKER",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTC_WRAPPER",
    "RUSTDOC",
    "TARGET",
    CACHE_VARIABLE,
    PLATFORM_VARIABLE,
];

/// What a game has asked of this process.
pub(super) struct Serve {
    pub libraries: Option<Digest>,
}

impl Serve {
    /// `None` when it is Cargo that runs the build script.
    pub fn read() -> Option<Self> {
        let libraries = env::var(SERVE_VARIABLE).ok()?;
        Some(Self { libraries: serde_json::from_str(&libraries).ok()? })
    }
}

/// The file that tells the game how to start its cooking process.
pub(super) fn launch_file(out_dir: &Path) -> PathBuf {
    out_dir.join("asset-cooker").join("launch.json")
}

/// Copies the build script, whose hash is `program`, to where the game may keep it running: Windows
/// would not let Cargo replace the original meanwhile.
pub(super) fn install(
    launch_file: &Path,
    program: Digest,
    libraries: Option<Digest>,
) -> Result<()> {
    let name = format!("asset-cooker-{program:.12}{}", env::consts::EXE_SUFFIX);
    let copy = launch_file.with_file_name(name);
    if !copy.exists() {
        let mut original = fs::File::open(env::current_exe()?)?;
        disk::replace_with(&copy, |file| {
            file.get_ref().set_permissions(original.metadata()?.permissions())?;
            std::io::copy(&mut original, file).map(drop)
        })
        .map_err(|error| disk::cannot_write(&copy, &error))?;
    }

    let set = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
    let set = set.filter(|name| PREFIXES.iter().any(|prefix| name.starts_with(prefix)));
    let with_value = |name: String| (name.clone(), env::var(name).ok());
    let mut variables: BTreeMap<_, _> =
        set.chain(NAMES.map(String::from)).map(with_value).collect();
    variables.insert(SERVE_VARIABLE.into(), Some(serde_json::to_string(&libraries)?));

    let launch = Launch { program: copy, folder: env::current_dir()?, variables };
    disk::update(launch_file, &serde_json::to_vec_pretty(&launch)?)?;
    let folder = launch_file.parent().expect("the file has a folder of its own");
    remove_all_but(folder, [launch.program, launch_file.into()].into());
    Ok(())
}
