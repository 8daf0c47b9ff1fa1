//! Why a file does not ship under its plain path.

use asset_runtime::AssetPath;

use crate::source_path::SourcePath;

#[derive(Debug, Clone)]
pub(crate) enum Withheld {
    Shunned,
    SourceArt,
    Script,
    Sidecar,
    /// A shader with no entry point.
    Include,
    ConsumedBy(SourcePath),
}

impl Withheld {
    pub fn message(&self, path: &SourcePath) -> String {
        let reason = match self {
            Self::Shunned => "build.rhai shuns it",
            Self::SourceArt => "it is an art tool's working file",
            Self::Script => "it is a script of the build",
            Self::Sidecar => "it is a sidecar",
            Self::Include => "it has no entry point",
            Self::ConsumedBy(consumer) => &format!("it is consumed by `{consumer}`"),
        };
        format!("`{path}` does not ship, because {reason}")
    }

    pub fn remedy(&self, path: &SourcePath) -> String {
        match self {
            Self::Shunned => "remove or narrow the `shun` line".into(),
            Self::Include => "add an entry point, or ship it with `kind = \"text\"`".into(),
            _ => format!(
                "to ship it, add this to build.rhai: {}",
                AssetPath::plain(path.as_str()).declaration()
            ),
        }
    }
}
