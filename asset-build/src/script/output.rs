//! Turns what a generator returns into files.

use rhai::Dynamic;

use crate::diagnostic::{Diagnostic, Result};
use crate::source_path::SourcePath;

/// Text and bytes are the file's content. An image or data takes the format of the extension.
pub(super) fn file(value: &Dynamic, path: &SourcePath) -> Result<Vec<u8>> {
    if let Ok(text) = value.as_immutable_string_ref() {
        // Any number of files may share one text.
        super::budget::check_memory(text.len() as u64)?;
        return Ok(text.as_bytes().into());
    }
    if let Ok(bytes) = value.as_blob_ref() {
        return Ok(bytes.clone());
    }
    #[cfg(feature = "texture")]
    if let Some(image) = super::image::encode(value, path) {
        return image;
    }
    #[cfg(feature = "data")]
    if !value.is_unit() {
        return crate::import::data::write(path, &super::json::to_json(value)?);
    }
    Err(Diagnostic::new(format!("the generator of `{path}` gave nothing that can be a file"))
        .hint("end it with text, bytes, data or an image"))
}

/// A map from names to contents.
pub(super) fn folder(value: &Dynamic, folder: &SourcePath) -> Result<Vec<(String, Vec<u8>)>> {
    let files = value.as_map_ref().map_err(|_| {
        Diagnostic::new(format!("the generator of `{folder}` gave no map"))
            .hint("end it with names and contents, as in `#{ \"a.txt\": \"text\" }`")
    })?;
    files
        .iter()
        .map(|(name, value)| Ok((name.to_string(), file(value, &folder.child(name))?)))
        .collect()
}
