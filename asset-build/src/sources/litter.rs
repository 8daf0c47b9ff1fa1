//! Files that are shunned by default.

use crate::source_path::{SourcePath, lower_case};

/// What systems, editors and other engines leave beside assets. No pattern lists these.
pub(crate) fn is_litter(path: &SourcePath) -> bool {
    let name = lower_case(path.file_name());
    let extension = path.extension();
    let blender_backup = extension.strip_prefix("blend").is_some_and(|n| n.parse::<u8>().is_ok());
    path.as_str().split('/').any(|name| name.starts_with('.') || name == "__MACOSX")
        || name.ends_with('~')
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        || name.ends_with("___jb_tmp___")
        || name.ends_with("___jb_old___")
        || name.ends_with(":zone.identifier")
        || blender_backup
        || matches!(&*name, "thumbs.db" | "ehthumbs.db" | "desktop.ini" | "icon\r")
        || matches!(&*extension, "bak" | "orig" | "swp" | "swo" | "tmp" | "blend@")
        || matches!(&*extension, "import" | "meta" | "assetinfo")
}

/// The working files of art tools. Generators and importers may still list them.
pub(crate) fn is_source_art(path: &SourcePath) -> bool {
    matches!(&*path.extension(), "psd" | "psb" | "kra" | "blend" | "xcf")
}
