//! Writes the assets out: into `OUT_DIR` for a game, or into a folder.

pub(crate) mod embed;
pub(crate) mod export;
mod libraries;
mod module;
mod names;
mod object;
pub(crate) mod pack_file;
mod records;
mod shards;
mod statics;
mod structs;

pub(crate) use names::constants;
pub(crate) use records::Bytes;
