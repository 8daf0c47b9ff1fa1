//! The Khronos glTF validator, from npm's `gltf-validator`, which Node finds through `NODE_PATH`.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use crate::{skip, tool};

/// The script's exit code where the package is absent.
const NOT_INSTALLED: i32 = 3;

/// Asserts that every GLB below `folder` is valid, and requires no extension.
#[track_caller]
pub fn validate_glbs(folder: &Path) {
    let errors = glb_errors(folder).unwrap_or_default();
    assert!(errors.is_empty(), "the validator found errors:\n{}", errors.join("\n"));
}

/// The errors of every GLB below `folder`, or `None` after a visible skip.
///
/// One process checks them all, since the validator takes longer to load than to read a file.
pub fn glb_errors(folder: &Path) -> Option<Vec<String>> {
    let node = tool("node")?;
    let files: Vec<_> = (walkdir::WalkDir::new(folder).sort_by_file_name().into_iter())
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file() && path.extension().is_some_and(|it| it == "glb"))
        .collect();
    assert!(!files.is_empty(), "{} holds no GLB", folder.display());

    let mut list = tempfile::tempfile().unwrap();
    list.write_all(&serde_json::to_vec(&files).unwrap()).unwrap();
    list.rewind().unwrap();
    let script = include_str!("validator.js");
    let output = Command::new(node).args(["-e", script]).stdin(list).output().unwrap();
    if output.status.code() == Some(NOT_INSTALLED) {
        skip("NODE_PATH does not lead to npm's gltf-validator");
        return None;
    }
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let problems: Vec<Vec<String>> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(problems.len(), files.len());
    let lines = files.iter().zip(&problems).flat_map(|(file, problems)| {
        let file = file.strip_prefix(folder).unwrap().display();
        problems.iter().map(move |problem| format!("{file}: {problem}"))
    });
    Some(lines.collect())
}
