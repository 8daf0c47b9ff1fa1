//! What the tests and benchmarks share.

mod browser;
mod cooked;
pub mod cross;
mod damage;
#[cfg(unix)]
pub mod edits;
mod game;
mod machine;
#[cfg(feature = "texture")]
pub mod pictures;
mod probe;
mod project;
pub mod samples;
pub mod servers;
mod validator;
mod vertex_cache;
mod views;
mod watch;

use std::time::{Duration, Instant};

use asset_build::{Diagnostic, Target};

pub use browser::browse;
pub use cooked::Cooked;
pub use damage::{damaged, effort};
pub use game::Game;
pub use machine::{cli, corpus, fixture, skip, target_dir, tool, workspace};
pub use probe::Probe;
pub use project::{Project, Tree, copy, files, tree, write};
pub use validator::{glb_errors, validate_glbs};
pub use vertex_cache::{CacheUse, cache_misses, glb_chunks};
pub use views::assert_view_holds;
pub use watch::Watch;

/// Only a fault takes this long, however busy the machine is.
pub const PATIENCE: Duration = Duration::from_secs(240);

/// Repeats `look` until it finds nothing amiss.
#[track_caller]
pub fn eventually(mut look: impl FnMut() -> Option<String>) {
    let start = Instant::now();
    while let Some(amiss) = look() {
        assert!(start.elapsed() < PATIENCE, "{amiss}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A development build for `triple`.
pub fn target(triple: &str) -> Target {
    let mut target = Target::default();
    target.triple = triple.into();
    target
}

/// Asserts that `text` holds each of `parts`.
#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from:\n{text}");
    }
}

fn lines(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n")
}
