//! Rhai: the host that every script runs in, and what each kind of script can do.

mod budget;
pub(crate) mod build_file;
pub(crate) mod closure;
#[cfg(feature = "cli")]
pub(crate) mod definitions;
mod errors;
mod files;
mod guards;
mod host;
#[cfg(feature = "texture")]
mod image;
mod json;
mod modules;
mod output;
mod reruns;
#[cfg(feature = "scene")]
pub(crate) mod scene;
mod standalone;
mod values;

pub(crate) use budget::Limits;
pub(crate) use errors::{Origin, ScriptResult};
pub(crate) use host::{Host, step_of};
pub(crate) use modules::{Compiled, script_path};
