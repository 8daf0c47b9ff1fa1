//! Runs the scripts of one scene, and exports what they ask for.

use std::sync::Arc;

use serde::Serialize;

use super::Limits;
use crate::diagnostic::Result;
use crate::engine::Step;
use crate::import::scene::graph::Id;
use crate::import::scene::model::{Detail, Exporter};
use crate::import::scene::{SceneSettings, formats};
use crate::import::{Imported, Product};
use crate::source_path::SourcePath;

/// All that the plan decides about one scene.
#[derive(Serialize)]
pub(crate) struct SceneJob {
    pub source: SourcePath,
    /// The file whose `script` and `groups` apply.
    pub sidecar: Option<SourcePath>,
    pub settings: SceneSettings,
    /// The default scripts, in the order that they run.
    pub scripts: Vec<(SourcePath, Limits)>,
    /// The one part to give, as the product with no label.
    pub pick: Option<String>,
    /// Whether labels, kinds and references are all that is needed.
    pub outline: bool,
}

pub(crate) fn cook(step: &Arc<Step>, job: &SceneJob) -> Result<Imported> {
    let scene = formats::read(&job.source, &step.read(&job.source)?, &job.settings, &**step)?;
    let exporter = Exporter::new(&scene, job.outline);
    let mut products = vec![exporter.model(&Detail::from(&job.settings))?];
    for clip in Id::all(&scene.clips) {
        let label = Some(format!("clip/{}", scene[clip].name));
        products.push(Product { label, ..exporter.animation(clip)? });
    }
    Ok(Imported { images: exporter.images(&products), products })
}
