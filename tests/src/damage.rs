//! Seeded damage to a good file.

use std::collections::BTreeSet;

use crate::{Cooked, Project};

/// How many times as many random inputs a test tries: `ASSET_TESTS_EFFORT`, or else 1.
pub fn effort() -> u64 {
    std::env::var("ASSET_TESTS_EFFORT").map_or(1, |times| times.parse().unwrap())
}

/// A copy of `file` that is cut short, or has a few bytes changed, dropped or repeated.
pub fn damaged(file: &[u8], seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut copy = file.to_vec();
    // Headers come first, and hold most of the numbers that a reader trusts.
    let reach = if random.bool() { file.len().min(256) } else { file.len() };
    let start = random.usize(..reach);
    let end = (start + random.usize(1..=8)).min(file.len());
    match seed % 5 {
        0 => copy.truncate(start),
        1 => copy[start] = file[random.usize(..file.len())],
        2 => copy[start..end].fill([0, 0xff, random.u8(..)][random.usize(..3)]),
        3 => drop(copy.drain(start..end)),
        _ => drop(copy.splice(start..start, file[start..end].to_vec())),
    }
    copy
}

impl Project {
    /// Builds `count` damaged copies of `file`, and asserts that some are refused and that
    /// [nothing panics](Self::assert_no_panic).
    #[track_caller]
    pub fn assert_survives_damage(&self, extension: &str, file: &[u8], count: u64) {
        for seed in 0..count * effort() {
            self.write(&format!("damaged_{seed}.{extension}"), damaged(file, seed));
        }
        assert_ne!(self.assert_no_panic(), 0);
    }

    /// Asserts that each source is either refused by name, or gives products whose views hold.
    /// Deletes those that are refused, and returns their number.
    #[track_caller]
    pub fn assert_no_panic(&self) -> usize {
        let mut refused = 0;
        loop {
            let (assets, report) = self.build().cook();
            if let Some(assets) = assets {
                Cooked::new(assets, report).assert_views_hold();
                return refused;
            }
            let files = report.errors.iter().map(|error| {
                assert!(!error.message().contains("processing stopped"), "{error}");
                error.file().unwrap_or_else(|| panic!("this names no file: {error}"))
            });
            for file in BTreeSet::from_iter(files) {
                self.remove(file);
                refused += 1;
            }
        }
    }
}
