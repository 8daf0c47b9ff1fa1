//! Lets the next export finish, or undo, the work of one that was killed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::diagnostic::Result;
use crate::disk;

/// It is there while an export changes the folder. Each line names, as JSON, a file that is ours
/// although the manifest may not list it.
pub(super) const JOURNAL: &str = ".assets-journal";

/// `None` if the last export ran to its end. A line that was cut short names no file yet.
pub(super) fn read(out: &Path) -> Option<Vec<String>> {
    let bytes = fs::read(out.join(JOURNAL)).ok()?;
    Some(bytes.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice).collect())
}

/// Call this before any change to `out`, with the files that are about to be added.
pub(super) fn begin<'a>(out: &Path, added: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut lines = Vec::new();
    for name in added {
        lines.push(b'\n');
        serde_json::to_writer(&mut lines, name)?;
    }
    // It is written in place, since a temporary file of its own would be in no journal.
    let path = out.join(JOURNAL);
    let file = File::options().append(true).create(true).open(&path);
    let written = file.and_then(|mut file| file.write_all(&lines));
    written.map_err(|error| disk::cannot_write(&path, &error))
}

/// Removes the temporary files that lie beside the manifest, or beside any of `ours`.
pub(in crate::emit) fn clear_leftovers<'a>(out: &Path, ours: impl Iterator<Item = &'a str>) {
    let folders: BTreeSet<&Path> =
        ours.chain([JOURNAL]).filter_map(|name| Path::new(name).parent()).collect();
    let entries = folders.iter().flat_map(|folder| fs::read_dir(out.join(folder))).flatten();
    for file in entries.flatten().map(|entry| entry.path()).filter(|it| disk::is_temporary(it)) {
        let _ = fs::remove_file(file);
    }
}
