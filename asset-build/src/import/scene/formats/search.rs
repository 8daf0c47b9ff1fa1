//! Finds the files that FBX, OBJ and MTL name, often by a path on their author's computer.

use super::file_name;
use crate::diagnostic::Diagnostic;
use crate::import::Inputs;
use crate::source_path::SourcePath;

/// Images that art tools paint on or render from, and that a game's textures are exported from.
const WORKING_FORMATS: [&str; 7] = ["psd", "psb", "tif", "tiff", "tx", "kra", "xcf"];
const EXPORT_FORMATS: [&str; 4] = ["png", "tga", "jpg", "jpeg"];

/// Follows the path from the file that holds it, or else looks for its file name.
pub(super) fn file(inputs: &dyn Inputs, from: &SourcePath, written: &str) -> Option<SourcePath> {
    // A path that is absolute or leaves the roots is an error, but its name may still be found.
    let followed = inputs.locate(from, written).ok().flatten();
    followed.or_else(|| inputs.search(from, file_name(written)))
}

/// Like [`file`], but takes the export of a working file in its place. A miss is a warning.
pub(super) fn image(inputs: &dyn Inputs, from: &SourcePath, written: &str) -> Option<SourcePath> {
    let working_stem = working_stem(written);
    let candidates = match working_stem {
        Some(stem) => EXPORT_FORMATS.map(|extension| format!("{stem}.{extension}")).into(),
        None => vec![written.to_owned()],
    };
    let found = candidates.iter().find_map(|candidate| file(inputs, from, candidate));
    if found.is_none() {
        let names: Vec<&str> = candidates.iter().map(|candidate| file_name(candidate)).collect();
        let remedy = match working_stem {
            Some(_) => "export the image under one of those names, to any asset folder",
            None => "copy the image to any asset folder",
        };
        let warning = missing("texture", written, &names.join("` or `"));
        inputs.warn(warning.hint(format!("{remedy}; the material ships without it")).in_file(from));
    }
    found
}

/// The path without its extension, if it names an image that cannot be a texture.
pub(super) fn working_stem(path: &str) -> Option<&str> {
    let (stem, extension) = path.rsplit_once('.')?;
    WORKING_FORMATS.iter().any(|it| extension.eq_ignore_ascii_case(it)).then_some(stem)
}

/// Says what [`file`] tried.
pub(super) fn missing(what: &str, written: &str, name: &str) -> Diagnostic {
    Diagnostic::new(format!(
        "cannot find the {what} `{written}`: tried that path from this file, and then the name \
         `{name}` in all asset folders"
    ))
}
