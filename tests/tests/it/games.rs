//! Whole games, built with real Cargo.

mod asset_crates;
mod compile_errors;
mod cross;
mod identity;
mod linkers;
mod live;
mod pack_files;
mod release;
mod sealed;
mod web;

/// Whether `part` occurs in `bytes`.
fn holds(bytes: &[u8], part: impl AsRef<[u8]>) -> bool {
    memchr::memmem::find(bytes, part.as_ref()).is_some()
}
