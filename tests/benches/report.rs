//! The lines that the benchmarks print.

use std::time::Duration;

use crate::measure::{Bytes, Cost};

/// A measure of which less is better.
pub trait Figure: Copy {
    /// In seconds or bytes.
    fn value(self) -> f64;
    fn text(self) -> String;
}

impl Figure for Duration {
    fn value(self) -> f64 {
        self.as_secs_f64()
    }

    fn text(self) -> String {
        format!("{self:.2?}")
    }
}

impl Figure for Cost {
    fn value(self) -> f64 {
        self.wall.value()
    }

    fn text(self) -> String {
        format!("{} (CPU {:.2}s)", self.wall.text(), self.cpu.value())
    }
}

impl Figure for Bytes {
    fn value(self) -> f64 {
        self.0 as f64
    }

    fn text(self) -> String {
        format!("{:.1} MB", self.value() / f64::from(1 << 20))
    }
}

/// What our figure should be, beside the peer's.
#[derive(Clone, Copy)]
pub enum Target {
    /// Theirs is at least this many times ours.
    Ahead(f64),
    /// Ours is at most this many times theirs.
    Within(f64),
    /// The ratio is given for interest.
    None,
}

/// Prints our figure, the peer's, their ratio, and whether that meets `target`.
pub fn compare<F: Figure>(what: &str, ours: F, peer: &str, theirs: F, target: Target) {
    let (lead, share) = (theirs.value() / ours.value(), ours.value() / theirs.value());
    let verdict = |is_met| if is_met { "met" } else { "MISSED" };
    let ratio = match target {
        Target::Ahead(least) => {
            format!("{lead:.2} times less; target {least}: {}", verdict(lead >= least))
        }
        Target::Within(most) => {
            format!("{share:.2} times as much; target {most:.2}: {}", verdict(share <= most))
        }
        Target::None => format!("{lead:.2} times less"),
    };
    println!("{what:<40} {:>21} | {peer:<24} {:>21} | {ratio}", ours.text(), theirs.text());
}
