//! Names for the images that a scene holds within it.

use std::collections::HashSet;

/// An embedded image's name without any folder, and with a number if it is `taken` in any case.
pub(super) fn unique_name(name: &str, taken: &mut HashSet<String>) -> String {
    let stem = Some(super::file_name(name)).filter(|stem| !stem.is_empty()).unwrap_or("image");
    let mut name = stem.to_owned();
    let mut number = taken.len();
    while !taken.insert(name.to_lowercase()) {
        name = format!("{stem}_{number}");
        number += 1;
    }
    name
}
