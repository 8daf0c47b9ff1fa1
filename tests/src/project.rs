//! A folder of sources that is cooked in this process.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use asset_build::{Build, Report};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::Cooked;

/// A temporary root, with a cache of its own.
pub struct Project {
    folder: TempDir,
    mounts: Vec<(String, PathBuf)>,
}

impl Project {
    /// An empty root.
    #[allow(clippy::new_without_default)]
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("assets")).unwrap();
        Self { folder, mounts: Vec::new() }
    }

    /// A root that holds these text files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self::new();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// An empty root, in which `folder` appears under `name`.
    pub fn mounting(name: &str, folder: impl Into<PathBuf>) -> Self {
        Self { mounts: vec![(name.into(), folder.into())], ..Self::new() }
    }

    /// The folder of sources.
    pub fn root(&self) -> PathBuf {
        self.beside("assets")
    }

    /// A path outside the root, which is deleted with it.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Saves a source.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        write(&self.root().join(path), content);
    }

    /// Deletes a source.
    pub fn remove(&self, path: &str) {
        fs::remove_file(self.root().join(path)).unwrap();
    }

    /// Copies a folder's content, or one file, into the folder `to`.
    pub fn copy(&self, from: impl AsRef<Path>, to: &str) {
        copy(from.as_ref(), &self.root().join(to));
    }

    /// A build of this root.
    pub fn build(&self) -> Build {
        let build = Build::new().root(self.root()).cache(self.beside("cache"));
        self.mounts.iter().fold(build, |build, (name, folder)| build.mount(name, folder))
    }

    /// Cooks, and panics on any error.
    #[track_caller]
    pub fn cook(&self) -> Cooked {
        self.cook_with(|build| build)
    }

    /// Like [`Project::cook`], with more said about the build.
    #[track_caller]
    pub fn cook_with(&self, configure: impl FnOnce(Build) -> Build) -> Cooked {
        let (assets, report) = configure(self.build()).cook();
        assert_no_errors(&report);
        Cooked::new(assets.unwrap(), report)
    }

    /// All errors as they are printed. Panics if there is none.
    #[track_caller]
    pub fn error(&self) -> String {
        self.error_with(|build| build)
    }

    /// Like [`Project::error`], with more said about the build.
    #[track_caller]
    pub fn error_with(&self, configure: impl FnOnce(Build) -> Build) -> String {
        let errors = configure(self.build()).cook().1.errors;
        assert!(!errors.is_empty(), "the build should have failed");
        crate::lines(&errors)
    }

    /// Exports, and returns the folder. Panics on any error.
    #[track_caller]
    pub fn export(&self) -> PathBuf {
        self.export_with(|build| build)
    }

    /// Like [`Project::export`], with more said about the build.
    #[track_caller]
    pub fn export_with(&self, configure: impl FnOnce(Build) -> Build) -> PathBuf {
        let out = self.beside("out");
        assert_no_errors(&configure(self.build()).export(&out));
        out
    }
}

#[track_caller]
fn assert_no_errors(report: &Report) {
    assert!(report.errors.is_empty(), "the build failed:\n{}", crate::lines(&report.errors));
}

/// Writes a file, and the folders that hold it.
pub fn write(path: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// Copies a folder's content, or one file, into the folder `to`.
pub fn copy(from: &Path, to: &Path) {
    let base = if from.is_dir() { from } else { from.parent().unwrap() };
    for file in files(from) {
        write(&to.join(file.strip_prefix(base).unwrap()), fs::read(&file).unwrap());
    }
}

/// Every file at or below `path`, sorted.
pub fn files(path: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

/// The hash of each file in a folder, and `None` for each folder in it, by their relative paths.
pub type Tree = BTreeMap<PathBuf, Option<u64>>;

/// What lies in `folder`, which another process may be changing.
pub fn tree(folder: &Path) -> Tree {
    let hash = |bytes| BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes);
    let entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    let describe =
        |path: PathBuf| (path.strip_prefix(folder).unwrap().into(), fs::read(&path).ok().map(hash));
    entries.map(|entry| describe(entry.into_path())).collect()
}
