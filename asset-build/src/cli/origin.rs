//! Where a project takes our crates from.
//!
//! Never from a registry: the names are not published, so anyone could take them.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use toml_edit::InlineTable;

use super::arguments::Init;
use crate::diagnostic::{Diagnostic, Result};

pub(super) enum Origin {
    Git {
        url: String,
        rev: Option<String>,
    },
    /// A checkout, or the unpacked output of `cargo package`.
    Folder(PathBuf),
}

impl Origin {
    pub fn of(init: &Init) -> Result<Self> {
        Ok(match (&init.git, &init.path) {
            (Some(url), _) => Self::Git { url: url.clone(), rev: init.rev.clone() },
            (_, Some(folder)) => Self::Folder(path::absolute(folder)?),
            (None, None) => Self::of_this_program(),
        })
    }

    fn of_this_program() -> Self {
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR"));
        Self::installed_from_git().unwrap_or_else(|| Self::Folder(built_in.with_file_name("")))
    }

    /// `cargo install` lists what it has put in `bin` as `NAME VERSION (git+URL?QUERY#COMMIT)`.
    fn installed_from_git() -> Option<Self> {
        let list = env::current_exe().ok()?.parent()?.with_file_name(".crates.toml");
        let list: toml::Table = fs::read_to_string(list).ok()?.parse().ok()?;
        let mut installed = list.get("v1")?.as_table()?.keys();
        let source =
            installed.find_map(|it| it.strip_prefix(concat!(env!("CARGO_PKG_NAME"), " ")))?;
        let (url, commit) = source.split_once("(git+")?.1.strip_suffix(')')?.rsplit_once('#')?;
        Some(Self::Git { url: url.split('?').next()?.into(), rev: Some(commit.into()) })
    }

    /// What Cargo.toml says of the crate `name`.
    pub fn dependency(&self, name: &str) -> Result<InlineTable> {
        let keys = match self {
            Self::Git { url, rev } => vec![("git", Some(url.clone())), ("rev", rev.clone())],
            Self::Folder(folder) => {
                let mut places = [folder.join(name), packaged(folder, name)].into_iter();
                let place = places.find(|it| it.join("Cargo.toml").is_file()).ok_or_else(|| {
                    Diagnostic::new(format!(
                        "`{}` does not hold the crate {name}",
                        folder.display()
                    ))
                    .hint("say where the crates are with `--path` or `--git`")
                })?;
                vec![("path", Some(place.display().to_string()))]
            }
        };
        Ok(keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect())
    }

    /// Packaged crates name each other by version alone, which needs a patch.
    pub fn is_packaged(&self, name: &str) -> bool {
        matches!(self, Self::Folder(folder) if !folder.join(name).exists())
    }
}

fn packaged(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}-{}", env!("CARGO_PKG_VERSION")))
}
