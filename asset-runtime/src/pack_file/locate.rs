//! Finds a pack file that the game has not handed over.

use std::env;
use std::path::{Path, PathBuf};

use super::PackFile;
use super::memory::Memory;
use super::reader::{Fault, Reader};
use crate::LoadError;
use crate::layout::pack_file::{Id, part_name};

/// The variable in which `cargo run` and `cargo test` name the profile's folder.
const LIBRARY_PATH: &str = cfg_select! {
    windows => { "PATH" }
    target_os = "macos" => { "DYLD_FALLBACK_LIBRARY_PATH" }
    _ => { "LD_LIBRARY_PATH" }
};

/// Opens the file beside the executable, or else all parts of the build's own copy.
pub(super) fn open(pack: PackFile) -> Result<Vec<Reader>, LoadError> {
    let program = program().ok_or_else(|| Fault::NotHandedOver.of(pack.name()))?;
    let beside = program.with_file_name(pack.name());
    let own_copy = (!beside.exists()).then(|| build_folder(&program, pack.build_folder()));
    let Some(folder) = own_copy.flatten() else {
        return Ok(vec![read(&beside, pack.contents())?]);
    };
    let parts = pack.parts().iter().map(|&contents| match folder.join(part_name(contents)) {
        part if part.exists() => read(&part, contents),
        _ => Err(Fault::Outdated.of(pack.name())),
    });
    parts.collect()
}

fn read(file: &Path, contents: Id) -> Result<Reader, LoadError> {
    Reader::new(file.display(), Memory::of_file(file), contents)
}

fn program() -> Option<PathBuf> {
    cfg_select! {
        // The executable is the system's.
        target_os = "android" => { None }
        // This may be the link by which the game was started.
        target_os = "macos" => { env::current_exe().and_then(std::fs::canonicalize).ok() }
        _ => { env::current_exe().ok() }
    }
}

/// The binary holds no absolute path, only one `within` the profile's folder. So a game that is
/// copied elsewhere misses its pack file on the developer's machine as it would on a player's.
fn build_folder(program: &Path, within: &str) -> Option<PathBuf> {
    // Tests and examples lie below the profile's folder: since Cargo 1.100, in `build/NAME/HASH/out`.
    let near = |folder: &Path| {
        folder.ancestors().take(5).map(|profile| profile.join(within)).find(|it| it.is_dir())
    };
    // Doctests lie elsewhere, and so does the game where `build.build-dir` is set.
    let from_cargo = || env::split_paths(&env::var_os(LIBRARY_PATH)?).find_map(|it| near(&it));
    near(program.parent()?).or_else(from_cargo)
}
