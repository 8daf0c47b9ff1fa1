//! Cooks a game's assets from its build script into GPU-ready, typed, embedded products.
//!
//! Call [`run`] from `build.rs`, and `asset_macros::include_assets!` in the game:
//!
//! ```no_run
//! asset_build::run();
//! ```
//!
//! [`Build`] is the long form. Data flows one way: sources, plan, import, cache, emit.

// Importers share helpers in many combinations. Dead code is looked for when all of them are on.
#![cfg_attr(not(feature = "default"), allow(unused))]

mod abort;
mod builder;
mod cache;
mod cargo;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod context;
mod cook;
mod diagnostic;
mod digest;
mod disk;
mod emit;
mod engine;
mod extensions;
mod import;
mod inquiry;
mod live;
mod memory;
mod pattern;
mod plan;
mod report;
mod script;
mod settings;
mod source_path;
mod sources;
mod target;

pub use builder::Build;
#[doc(hidden)]
pub use builder::CookedAsset;
#[doc(hidden)]
pub use cargo::profiles::profile_overrides;
pub use context::Context;
pub use diagnostic::{Diagnostic, Result};
pub use report::Report;
/// The script language, for [`Build::script_api`].
pub use rhai;
pub use target::Target;

/// Cooks the package's `assets` folder. Call this from `main` in `build.rs`.
pub fn run() {
    Build::new().run();
}
