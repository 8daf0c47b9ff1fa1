//! Runs the scripts of one scene, and exports what they ask for.

pub(super) mod api;
mod captures;
mod session;
mod sidecar;

use std::sync::Arc;

use asset_runtime::internal::nearest;
use rhai::Dynamic;
use serde::Serialize;

use super::host::Script;
use super::{Host, Limits, Origin};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Step;
use crate::import::scene::parts::Export;
use crate::import::scene::{SceneSettings, formats};
use crate::import::{Imported, Inputs};
use crate::source_path::SourcePath;
use session::{Queued, Session, Shared};
#[cfg(feature = "cli")]
pub(crate) use sidecar::GroupKind;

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
    let mut session = Session::new(step, job, scene);
    if let Some(sidecar) = &job.sidecar {
        sidecar::apply(sidecar, &mut session)?;
    }
    let session = Shared::new(session);
    run_scripts(step, &job.source, &session)?;

    let Session { stage, manifest, origins, .. } = &mut *session.lock();
    let blame = |group, problem: Diagnostic| match origins.get(&group) {
        Some((label, origin)) => {
            origin.blame(problem.context(format_args!("`{}#{label}`", job.source)))
        }
        None => problem,
    };
    let SceneJob { settings, pick, outline, .. } = job;
    Export { settings, pick: pick.as_deref(), outline: *outline, inputs: &**step, blame: &blame }
        .run(stage, manifest)
}

fn run_scripts(step: &Arc<Step>, source: &SourcePath, session: &Shared) -> Result<()> {
    // Most scenes have no script, and need no engine.
    let host = std::cell::LazyCell::new(|| {
        let mut host = Host::new(step);
        host.engine.register_global_module(api::MODULE.clone());
        captures::copy_captured_handles(&mut host);
        host
    });
    let call = |script: &Script, hook: &Hook| {
        if !hook.is_in(script) {
            return Ok(());
        }
        let arguments: Vec<Dynamic> = api::arguments(session).take(hook.parameters.len()).collect();
        let result = host.call(script, hook.name, arguments);
        let check = |_| session.lock().stage.check_depth().map_err(|it| it.in_file(&script.path));
        result.and_then(check).map_err(|error| error.context(format_args!("for `{source}`")))
    };

    let mut scripts = Vec::new();
    while let Some(queued) = { session.lock().start_script(scripts.len()) } {
        let Queued { path, limits, origin } = queued;
        // A script that is absent is the fault of the line that names it.
        let found = host.modules.compile(&host.engine, &path);
        found.map_err(|error| origin.blame(error).in_file(&path))?;
        let script = host.load(&path, limits)?;
        check_hooks(&script, step)?;
        call(&script, &UPDATE_MANIFEST)?;
        scripts.push(script);
    }
    session.lock().default_step();
    scripts.iter().try_for_each(|script| call(script, &EXPORT_PRODUCTS))
}

/// A function that the build calls, if a script has it.
struct Hook {
    name: &'static str,
    parameters: &'static [&'static str],
}

const UPDATE_MANIFEST: Hook = Hook { name: "update_manifest", parameters: &["scene", "manifest"] };
const EXPORT_PRODUCTS: Hook =
    Hook { name: "export_products", parameters: &["scene", "manifest", "out"] };

impl Hook {
    fn is_in(&self, script: &Script) -> bool {
        script.functions().any(|function| function == (self.name, self.parameters.len()))
    }

    fn signature(&self) -> String {
        format!("`fn {}({})`", self.name, self.parameters.join(", "))
    }
}

/// A hook that is written wrongly would never run, and nothing else would tell.
fn check_hooks(script: &Script, step: &Step) -> Result<()> {
    let blame = |problem| Origin { file: Some(script.path.clone()), line: None }.blame(problem);
    let hooks = [UPDATE_MANIFEST, EXPORT_PRODUCTS];
    let missing: Vec<_> = hooks.iter().filter(|hook| !hook.is_in(script)).collect();
    for hook in &missing {
        let hint = || format!("write {}", hook.signature());
        if script.functions().any(|(name, _)| name == hook.name) {
            let error = format!("`{}` has the wrong number of parameters", hook.name);
            return Err(blame(Diagnostic::new(error).hint(hint())));
        }
        let alike = script.functions().filter(|&(_, count)| count == hook.parameters.len());
        if let Some(name) = nearest(hook.name, alike.map(|(name, _)| name)) {
            let warning = Diagnostic::new(format!("`{name}` looks like a misspelled hook"));
            step.warn(blame(warning.hint(hint())));
        }
    }
    if let [first, second] = missing[..] {
        let hint = format!("write {}, {} or both", first.signature(), second.signature());
        return Err(blame(Diagnostic::new("a scene script has no hook to call").hint(hint)));
    }
    Ok(())
}
