//! Finds names that work here, but would break a checkout on another system.

use std::collections::hash_map::{Entry, HashMap};

use crate::diagnostic::Diagnostic;
use crate::source_path::SourcePath;

/// A warning for each such file or folder among `paths`, which are sorted.
pub(super) fn check<'a>(paths: impl Iterator<Item = &'a SourcePath>) -> Vec<Diagnostic> {
    let (mut warnings, mut seen, mut last) = (Vec::new(), HashMap::new(), "");
    for path in paths.map(SourcePath::as_str) {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        let new = folders.filter(|folder| !last.starts_with(&path[..=folder.len()]));
        for entry in new.chain([path]) {
            let warn = |warning: Diagnostic| warning.in_file(&SourcePath::composed(entry));
            if is_forbidden_on_windows(entry.rsplit('/').next().unwrap_or(entry)) {
                let warning = Diagnostic::new("Windows does not allow this name");
                warnings.push(warn(warning.hint("rename it, if anybody on the team uses Windows")));
            }
            match seen.entry(entry.to_lowercase()) {
                Entry::Vacant(slot) => drop(slot.insert(entry)),
                Entry::Occupied(other) => warnings.push(warn(
                    Diagnostic::new(format!("`{}` and `{entry}` differ only in case", other.get()))
                        .hint("rename one, since Windows and macOS take them for the same"),
                )),
            }
        }
        last = path;
    }
    warnings
}

/// By Microsoft's "Naming Files, Paths, and Namespaces".
fn is_forbidden_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).as_bytes();
    let is = |word: &str, text: &[u8]| text.eq_ignore_ascii_case(word.as_bytes());
    let is_device = match stem {
        [port @ .., b'1'..=b'9'] => is("com", port) || is("lpt", port),
        _ => ["con", "prn", "aux", "nul"].iter().any(|device| is(device, stem)),
    };
    is_device
        || name.ends_with(['.', ' '])
        || name.bytes().any(|byte| byte < b' ' || br#"<>:"\|?*"#.contains(&byte))
}
