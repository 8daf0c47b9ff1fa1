//! Adds the pipeline to a package. It only ever adds, so running it again changes nothing.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

use super::arguments::Init;
use super::origin::Origin;
use super::package::Workspace;
use crate::cargo::profiles::{KERNELS, PROFILES, hot_packages};
use crate::diagnostic::{Diagnostic, Result};
use crate::disk::cannot_write;

const RUNTIME: &str = "asset-runtime";
const BUILD_SCRIPT: &str = "fn main() {\n    asset_build::run();\n}\n";
const BUILD_FILE: &str = include_str!("template.rhai");

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Changes {
    pub created: Vec<PathBuf>,
    pub updated: Vec<PathBuf>,
    /// What is left for the user to write.
    pub next: Vec<String>,
}

pub(super) fn run(init: &Init) -> Result<Changes> {
    let workspace = Workspace::find(&init.package)?;
    let (package, origin) = (workspace.selected(&init.package)?, Origin::of(init)?);
    let folder = package.manifest_path.with_file_name("");

    // All edits are made before any is saved, so an error leaves the project as it was.
    let mut manifests = vec![Manifest::read(&package.manifest_path)?];
    manifests[0].add_dependencies(&origin)?;
    if workspace.manifest() != package.manifest_path {
        manifests.push(Manifest::read(&workspace.manifest())?);
    }
    manifests.last_mut().expect("there is one at least").add_workspace_settings(&origin)?;

    let mut changes = Changes::default();
    manifests.iter().try_for_each(|manifest| manifest.save(&mut changes))?;
    let script = package.build_script().cloned().unwrap_or_else(|| folder.join("build.rs"));
    changes.create(&script, BUILD_SCRIPT)?;
    if !fs::read_to_string(&script).is_ok_and(|code| code.contains("asset_build")) {
        changes.next.push(format!("end `main` in {} with `asset_build::run();`", script.display()));
    }
    if manifests[0].document["package"].get("build").and_then(Item::as_bool) == Some(false) {
        changes.next.push("remove `build = false` from Cargo.toml".into());
    }
    changes.create(&folder.join("assets/build.rhai"), BUILD_FILE)?;
    if !(changes.created.is_empty() && changes.updated.is_empty()) {
        changes
            .next
            .push("put `asset_macros::include_assets!(pub mod assets);` in your crate".into());
    }
    Ok(changes)
}

impl Changes {
    fn create(&mut self, file: &Path, content: &str) -> Result<()> {
        if fs::symlink_metadata(file).is_err() {
            crate::disk::update(file, content.as_bytes())?;
            self.created.push(file.into());
        }
        Ok(())
    }
}

struct Manifest {
    path: PathBuf,
    original: String,
    document: DocumentMut,
    edited: bool,
}

impl Manifest {
    fn read(path: &Path) -> Result<Self> {
        let original = fs::read_to_string(path)?;
        Ok(Self { path: path.into(), document: original.parse()?, original, edited: false })
    }

    fn add_dependencies(&mut self, origin: &Origin) -> Result<()> {
        let crates = [
            ("dependencies", "asset-macros"),
            ("dependencies", RUNTIME),
            ("build-dependencies", "asset-build"),
        ];
        for (table, name) in crates {
            self.entry(&[table], name, || Ok(origin.dependency(name)?.into()))?;
        }
        for feature in ["dev", "release"] {
            let forwarded = format!("{RUNTIME}/{feature}");
            let list =
                self.entry(&["features"], feature, || Ok(Array::new().into()))?.as_array_mut();
            if let Some(list) =
                list.filter(|list| list.iter().all(|it| it.as_str() != Some(&forwarded)))
            {
                list.push(forwarded);
                self.edited = true;
            }
        }
        Ok(())
    }

    /// Cargo reads these only at a workspace's root.
    fn add_workspace_settings(&mut self, origin: &Origin) -> Result<()> {
        for profile in PROFILES {
            if self.optimises_build_scripts(profile) {
                continue;
            }
            for (name, level) in hot_packages() {
                let mut settings = InlineTable::from_iter([("opt-level", level)]);
                settings.set_dotted(true);
                self.entry(&["profile", profile, "package"], name, || Ok(settings.into()))?;
            }
        }
        if origin.is_packaged(RUNTIME) {
            for name in [KERNELS, RUNTIME] {
                self.entry(&["patch", "crates-io"], name, || Ok(origin.dependency(name)?.into()))?;
            }
        }
        Ok(())
    }

    /// Whether the user has chosen a level for all of them, which a package's own would replace.
    fn optimises_build_scripts(&self, profile: &str) -> bool {
        [&["build-override"][..], &["package", "*"]].into_iter().any(|table| {
            let keys = [&["profile", profile], table, &["opt-level"]].concat();
            keys.into_iter().try_fold(self.document.as_item(), |item, key| item.get(key)).is_some()
        })
    }

    /// What `key` holds within nested `tables`. All that is absent is added.
    fn entry(
        &mut self,
        tables: &[&str],
        key: &str,
        value: impl FnOnce() -> Result<Value>,
    ) -> Result<&mut Item> {
        let not_a_table =
            || Diagnostic::new(format!("`{}` in Cargo.toml is not a table", tables.join(".")));
        let mut table: &mut dyn toml_edit::TableLike = self.document.as_table_mut();
        let mut inline = false;
        for name in tables {
            let mut absent = Table::new();
            absent.set_implicit(true);
            let absent =
                if inline { absent.into_inline_table().into() } else { Item::Table(absent) };
            let item = table.entry(name).or_insert(absent);
            inline = item.is_inline_table();
            table = item.as_table_like_mut().ok_or_else(not_a_table)?;
        }
        if !table.contains_key(key) {
            table.insert(key, value()?.into());
            self.edited = true;
        }
        Ok(table.get_mut(key).expect("it was added"))
    }

    /// Writes in place, which keeps a link and the permissions.
    fn save(&self, changes: &mut Changes) -> Result<()> {
        if !self.edited {
            return Ok(());
        }
        // The parser drops carriage returns and a byte order mark.
        let mut text = self.document.to_string();
        if self.original.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if self.original.starts_with('\u{feff}') && !text.starts_with('\u{feff}') {
            text.insert(0, '\u{feff}');
        }
        fs::write(&self.path, text).map_err(|error| cannot_write(&self.path, &error))?;
        changes.updated.push(self.path.clone());
        Ok(())
    }
}
