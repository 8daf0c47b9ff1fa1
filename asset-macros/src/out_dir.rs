//! Reads what the build script wrote.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{env, fs};

use asset_runtime::index::{DIGEST_VARIABLE, FOLDER, INDEX_FILE, Index, MODULE_FILE};
use proc_macro::Span;

use crate::error::Error;

/// The body of the module of constants.
pub(crate) fn module() -> Result<String, Error> {
    read(MODULE_FILE)?.lines().map(read).collect()
}

fn read(name: &str) -> Result<String, Error> {
    let folder = digest().ok().and(env::var_os("OUT_DIR")).ok_or_else(not_built)?;
    let path = PathBuf::from(folder).join(FOLDER).join(name);
    fs::read_to_string(&path).map_err(|error| unreadable(&path.display(), &error))
}

/// Parsed once for all calls of `asset!`. An editor's macro server outlives any number of builds,
/// hence the digest.
pub(crate) fn index() -> Result<Arc<Index>, Error> {
    static LAST: Mutex<Option<(String, Arc<Index>)>> = Mutex::new(None);
    let digest = digest()?;
    let mut last = LAST.lock().unwrap();
    match &*last {
        Some((known, index)) if *known == digest => Ok(index.clone()),
        _ => {
            let index = serde_json::from_str(&read(INDEX_FILE)?)
                .map_err(|error| unreadable(&INDEX_FILE, &error))?;
            Ok(last.insert((digest, Arc::new(index))).1.clone())
        }
    }
}

fn digest() -> Result<String, Error> {
    env::var(DIGEST_VARIABLE).map_err(|_| not_built())
}

fn not_built() -> Error {
    Error::new(
        Span::call_site(),
        "this package has no cooked assets; call `asset_build::run()` from its build.rs",
    )
}

fn unreadable(file: &dyn std::fmt::Display, error: &dyn std::error::Error) -> Error {
    Error::new(
        Span::call_site(),
        format!("cannot read `{file}`: {error}; run `cargo clean` and build again"),
    )
}
