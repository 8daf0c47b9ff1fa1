//! A scene as scripts see it. A script does the looking, so the two cannot disagree.

use std::sync::Arc;

use serde_json::Value;

use crate::cook::import;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::memo::catch_panic;
use crate::engine::{Step, World};
use crate::plan::Plan;
use crate::plan::recipe::Recipe;
use crate::script::Limits;
use crate::script::scene::{self, SceneJob};
use crate::source_path::SourcePath;

/// The scene has its `scale` and `up`, but no script or sidecar has changed it yet.
pub(super) fn inspect(world: &Arc<World>, path: &str) -> Result<Value> {
    let plan = Plan::make(world, crate::cook::Depth::Full)?;
    let job = plan.plain(plan.source(&SourcePath::parse(path)?)?)?;
    let Recipe::Scene(settings) = &job.settings.recipe else {
        let error = Diagnostic::new("this is not a scene").in_file(&job.source.name);
        return Err(error.hint("`cargo assets explain` tells of any asset"));
    };
    let scene = SceneJob {
        source: import::file(&job).clone(),
        sidecar: None,
        settings: settings.clone(),
        scripts: vec![(SourcePath::composed("std/inspect.rhai"), Limits::default())],
        pick: Some("scene".into()),
        outline: false,
    };
    let step = Step::new(&plan.world, &job.source.name, None);
    let imported =
        catch_panic(|| scene::cook(&step, &scene)).map_err(|it| it.in_file(&scene.source))?;
    step.finish().warnings.into_iter().for_each(|it| world.warn(it.in_file(&scene.source)));
    let description = imported.products.iter().find(|product| product.label.is_none());
    Ok(serde_json::from_slice(&description.expect("a picked part has no label").bytes)?)
}
