//! Follows the paths that one source holds of another.

use std::collections::HashMap;
use std::path::Component;

use super::{Root, Sources};
use crate::diagnostic::Result;
use crate::source_path::{SourcePath, outside_roots};

impl Sources {
    /// The path that `from` means by the relative `reference`, whether or not a file is there.
    ///
    /// An art tool wrote it against the real folders, so one that climbs out of its root leads
    /// into another root or nowhere.
    pub fn follow(&self, from: &SourcePath, reference: &str) -> Result<SourcePath> {
        let drive =
            matches!(reference.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        if drive || reference.starts_with(['/', '\\']) {
            return Err(outside_roots(reference));
        }
        let (root, inner) = self.root_of(from);
        if let Ok(path) = SourcePath::composed(inner).folder().join(reference) {
            return Ok(root.name.child(path.as_str()));
        }

        let mut location = root.folder.join(inner);
        location.pop();
        for name in reference.split(['/', '\\']) {
            match std::path::Path::new(name).components().next() {
                Some(Component::ParentDir) => drop(location.pop()),
                Some(Component::Normal(name)) => location.push(name),
                _ => {}
            }
        }
        self.roots
            .iter()
            .find_map(|root| Some(root.path_of(location.strip_prefix(&root.folder).ok()?)))
            .ok_or_else(|| outside_roots(reference))
    }

    /// The innermost root that holds `path`, and the rest of the path.
    fn root_of<'a>(&self, path: &'a SourcePath) -> (&Root, &'a str) {
        let mounted = self.roots[1..].iter().filter_map(|root| {
            Some((root, path.as_str().strip_prefix(root.name.as_str())?.strip_prefix('/')?))
        });
        mounted.min_by_key(|(_, rest)| rest.len()).unwrap_or((&self.roots[0], path.as_str()))
    }
}

/// Files by their name in lower case, for references that are not exact.
#[derive(Default)]
pub(crate) struct Names(HashMap<String, Vec<SourcePath>>);

impl Names {
    pub fn new(paths: impl Iterator<Item = SourcePath>) -> Self {
        let mut names = Self::default();
        for path in paths {
            names.0.entry(path.file_name().to_lowercase()).or_default().push(path);
        }
        names
    }

    /// The file that differs from `path` only in case.
    pub fn in_any_case(&self, path: &SourcePath) -> Option<&SourcePath> {
        let folded = path.as_str().to_lowercase();
        self.called(path.file_name()).filter(|other| other.as_str().to_lowercase() == folded).min()
    }

    /// The file called `name` that shares most folders with `from`, and then lies least deep.
    pub fn nearest(&self, from: &SourcePath, name: &str) -> Option<&SourcePath> {
        let name = SourcePath::composed(name);
        self.called(name.as_str()).min_by_key(|path| {
            let names = || path.as_str().split('/');
            let shared = names().zip(from.as_str().split('/')).take_while(|(a, b)| a == b).count();
            (usize::MAX - shared, names().count(), path.file_name() != name.as_str(), *path)
        })
    }

    fn called(&self, name: &str) -> impl Iterator<Item = &SourcePath> + use<'_> {
        self.0.get(&name.to_lowercase()).into_iter().flatten()
    }
}
