//! Writing files so that a reader, or a build that is killed, never sees half of one.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;
use std::{fs, fs::File, thread};

use crate::diagnostic::Diagnostic;

/// Starts the name of each temporary file.
const TEMPORARY: &str = ".tmp-asset-build-";

// Error codes of Windows.
const ACCESS_DENIED: i32 = 5;
pub(crate) const SHARING_VIOLATION: i32 = 32;

/// Fills a temporary file beside `path`, then renames it. Missing folders are made.
pub(crate) fn replace_with<T>(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&mut File>) -> io::Result<T>,
) -> io::Result<T> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    // `make_in` leaves the permissions to the umask, where `tempfile_in` would make them private.
    let create = || {
        tempfile::Builder::new().prefix(TEMPORARY).make_in(folder, |path| File::create_new(path))
    };
    let mut temporary = match create() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(folder)?;
            create()?
        }
        other => other?,
    };
    let mut writer = BufWriter::new(temporary.as_file_mut());
    let result = fill(&mut writer)?;
    writer.flush()?;
    drop(writer);
    // On Windows, `persist` fails on a long path, and while anyone is reading the old file.
    let mut temporary = temporary.into_temp_path();
    rename(&temporary, path)?;
    temporary.disable_cleanup(true);
    Ok(result)
}

/// Windows refuses while a virus scanner, an indexer or a game has either file open. That passes.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut pauses = (0..11).map(|attempt| Duration::from_millis(1 << attempt));
    loop {
        let result = fs::rename(from, to);
        match (result.as_ref().map_err(io::Error::raw_os_error), pauses.next()) {
            (Err(Some(ACCESS_DENIED | SHARING_VIOLATION)), Some(pause)) if cfg!(windows) => {
                thread::sleep(pause);
            }
            _ => return result,
        }
    }
}

pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace_with(path, |file| file.write_all(bytes))
}

/// Leaves an identical file untouched, so that tools which go by its time have nothing to redo.
pub(crate) fn update(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    replace(path, bytes).map_err(|error| cannot_write(path, &error))
}

/// Whether this is a file that is being filled, or that a killed build has left.
pub(crate) fn is_temporary(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(TEMPORARY.as_bytes()))
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write `{}`: {error}", path.display()))
        .hint("check the free space and the folder's permissions")
}
