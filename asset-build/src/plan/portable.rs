//! Finds names that work here, but would break a checkout on another system.

use std::collections::hash_map::{Entry, HashMap};

use crate::diagnostic::Diagnostic;
use crate::source_path::SourcePath;

/// Windows and macOS count characters instead.
const MAX_NAME: usize = 255;

/// A warning for each such file or folder among `paths`, which are sorted.
pub(super) fn check<'a>(paths: impl Iterator<Item = &'a SourcePath>) -> Vec<Diagnostic> {
    let (mut warnings, mut seen, mut last) = (Vec::new(), HashMap::new(), "");
    for path in paths.map(SourcePath::as_str) {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        let new = folders.filter(|folder| !last.starts_with(&path[..=folder.len()]));
        for entry in new.chain([path]) {
            let warn = |warning: Diagnostic| warning.in_file(&SourcePath::composed(entry));
            let name = entry.rsplit('/').next().unwrap_or(entry);
            if name.len() > MAX_NAME {
                let warning = format!("Linux does not allow a name of more than {MAX_NAME} bytes");
                warnings.push(warn(Diagnostic::new(warning).hint("shorten it")));
            }
            if is_forbidden_on_windows(name) {
                let warning = Diagnostic::new("Windows does not allow this name");
                warnings.push(warn(warning.hint("rename it, if anybody on the team uses Windows")));
            }
            // File systems compare in upper case, where `σ` and `ς` are one letter.
            match seen.entry(entry.to_uppercase()) {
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
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ').to_ascii_lowercase();
    let is_device = match stem.split_at_checked(3) {
        Some(("com" | "lpt", port)) => matches!(port.parse(), Ok('1'..='9' | '¹' | '²' | '³')),
        _ => matches!(&*stem, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$"),
    };
    is_device
        || name.ends_with(['.', ' '])
        || name.bytes().any(|byte| byte < b' ' || br#"<>:"\|?*"#.contains(&byte))
}
