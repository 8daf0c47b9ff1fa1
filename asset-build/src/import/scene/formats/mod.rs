//! One reader for each scene format.

mod finite;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(any(feature = "obj", feature = "stl"))]
mod lines;
mod rebase;
#[cfg(feature = "stl")]
mod stl;

use super::graph::Scene;
use super::{SceneSettings, Up};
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
    let mut scene = match path.extension().as_str() {
        #[cfg(feature = "gltf")]
        "gltf" | "glb" => gltf::read(path, bytes, inputs),
        #[cfg(feature = "stl")]
        "stl" => stl::read(path, bytes),
        other => Err(Diagnostic::new(format!("this build cannot read `.{other}` scenes"))
            .hint("turn on the feature of `asset-build` that is named for the format")),
    }?;

    let axes = if settings.up == Some(Up::Z) { Axes::FROM_Z_UP } else { Axes::SAME };
    if axes != Axes::SAME || settings.scale != 1.0 {
        Rebase::whole(axes, settings.scale).apply(&mut scene, |_| None);
    }
    finite::check(&scene)?;
    Ok(scene)
}
