//! Cooks a game's assets from its build script into GPU-ready, typed, embedded products.

mod diagnostic;
mod import;
mod settings;
mod source_path;
mod target;

pub use diagnostic::Diagnostic;
