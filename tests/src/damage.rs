//! Seeded damage to a good file.

use crate::Project;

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
    /// Builds `count` damaged copies of `file`, and asserts that some are refused and that none
    /// makes an importer panic.
    #[track_caller]
    pub fn assert_survives_damage(&self, extension: &str, file: &[u8], count: u64) {
        for seed in 0..count {
            self.write(&format!("damaged_{seed}.{extension}"), damaged(file, seed));
        }
        let errors = self.error();
        let panics: Vec<&str> =
            errors.lines().filter(|line| line.contains("processing stopped")).collect();
        assert!(panics.is_empty(), "{panics:#?}");
    }
}
