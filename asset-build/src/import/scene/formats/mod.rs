//! One reader for each scene format.

#[cfg(any(feature = "gltf", feature = "fbx"))]
mod embedded;
#[cfg(feature = "fbx")]
mod fbx;
mod finite;
#[cfg(feature = "gltf")]
mod gltf;
pub(super) mod limits;
#[cfg(any(feature = "obj", feature = "stl"))]
mod lines;
#[cfg(feature = "obj")]
mod obj;
#[cfg(any(feature = "fbx", feature = "obj"))]
mod packing;
#[cfg(any(feature = "fbx", feature = "obj"))]
mod polygons;
mod rebase;
#[cfg(any(feature = "fbx", feature = "obj"))]
mod search;
#[cfg(feature = "stl")]
mod stl;
#[cfg(any(feature = "fbx", feature = "obj"))]
mod surface;

use super::SceneSettings;
use super::graph::Scene;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Inputs;
use crate::source_path::SourcePath;
use rebase::{Axes, Rebase};

/// Reads a scene in the format that its extension names, and applies `scale` and `up`.
#[allow(unused_variables, reason = "some formats name no other files")]
pub(crate) fn read(
    path: &SourcePath,
    bytes: &[u8],
    settings: &SceneSettings,
    inputs: &dyn Inputs,
) -> Result<Scene> {
    if settings.scale <= 0.0 {
        return Err(Diagnostic::new("setting `scale` must be above zero")
            .hint("give the metres in one unit, such as 0.001 for millimetres"));
    }
    let extension = path.extension();
    let mut scene = match &*extension {
        #[cfg(feature = "fbx")]
        "fbx" => fbx::read(path, bytes, settings.up, inputs),
        #[cfg(feature = "obj")]
        "obj" => obj::read(path, bytes, inputs),
        #[cfg(feature = "gltf")]
        "gltf" | "glb" => gltf::read(path, bytes, inputs),
        #[cfg(feature = "stl")]
        "stl" => stl::read(path, bytes),
        other => Err(Diagnostic::new(format!("this build cannot read `.{other}` scenes"))
            .hint("turn on the feature of `asset-build` that is named for the format")),
    }?;

    // An FBX file states its own axes, so its reader has already put `up` in their place.
    let axes = settings.up.filter(|_| extension != "fbx").map_or(Axes::SAME, Axes::from);
    if axes != Axes::SAME || settings.scale != 1.0 {
        Rebase::whole(axes, settings.scale).apply(&mut scene, |_| None);
    }
    finite::check(&scene)?;
    Ok(scene)
}

/// A name is copied to each part that refers to its owner, so a vast one would multiply.
#[cfg(any(feature = "gltf", feature = "fbx", feature = "obj"))]
fn check_name(name: &str) -> Result<&str> {
    const MAX_BYTES: usize = 4096;
    if name.len() > MAX_BYTES {
        let cause = format!("the name `{name:.20}…` is longer than {MAX_BYTES} bytes");
        return Err(Diagnostic::new(cause).hint("shorten it, and export the file again"));
    }
    Ok(name)
}

/// The last part of a path from any system.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The text formats are older than Unicode, and many writers still use Windows' code page.
#[cfg(any(feature = "fbx", feature = "obj", feature = "stl"))]
fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    crate::import::text(bytes).unwrap_or_else(|_| encoding_rs::WINDOWS_1252.decode(bytes).0)
}
