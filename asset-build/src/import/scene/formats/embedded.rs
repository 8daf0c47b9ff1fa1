//! Names for the images that a scene holds within it.

use std::collections::{HashMap, HashSet};

/// The names given so far, in lower case.
#[derive(Default)]
pub(super) struct ImageNames {
    taken: HashSet<String>,
    /// For each stem, the lowest number that has not been tried.
    untried: HashMap<String, usize>,
}

impl ImageNames {
    /// The name without any folder, and with a number if it is taken in any case.
    pub fn claim(&mut self, name: &str) -> String {
        let stem = Some(super::file_name(name)).filter(|stem| !stem.is_empty()).unwrap_or("image");
        let mut name = stem.to_owned();
        let number = self.untried.entry(stem.to_lowercase()).or_default();
        *number = self.taken.len().max(*number);
        while !self.taken.insert(name.to_lowercase()) {
            name = format!("{stem}_{number}");
            *number += 1;
        }
        name
    }
}
