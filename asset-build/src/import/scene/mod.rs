//! Scenes: every format fills one graph, from which models and other parts are exported.

pub(crate) mod formats;
#[cfg_attr(not(feature = "gltf"), allow(dead_code, reason = "only glTF fills all of it"))]
pub(crate) mod graph;
pub(crate) mod model;
pub(crate) mod parts;

use crate::settings::{choices, settings};

choices! {
    /// The axis that points up in a source.
    pub(crate) enum Up {
        Y = "y",
        Z = "z",
    }
}

settings! {
    pub(crate) struct SceneSettings {
        /// Metres to one of the source's units, on top of any unit that the format states.
        scale: f32 = 1.0,
        /// Overrides the format's up axis.
        up: Option<Up> = None,
        /// The share of its triangles that the full-detail geometry keeps.
        simplify: f32 = 1.0,
        /// The share of the triangles at each further level of detail.
        lods: Vec<f32> = Vec::new(),
        /// Keeps open edges in place while simplifying, so that neighbouring chunks still meet.
        lock_border: bool = false,
    }
}
