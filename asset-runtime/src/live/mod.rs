//! What only a live build has: cooking with settings that are chosen while the game runs.
//!
//! The game holds no tools for that. A copy of its build script does the cooking.

mod client;
mod listener;
mod process;
mod settings;
mod state;
mod variant;
mod version;

pub(crate) use client::Client;
pub(crate) use listener::Listener;
pub use settings::*;
pub use variant::Variant;
pub(crate) use version::Version;
