//! The Rhai engine of one step.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use rhai::packages::{Package, StandardPackage};
use rhai::{AST, Dynamic, Engine, EvalAltResult, EvalContext, FnPtr, Module, NativeCallContext};

use super::budget::{self, Limits};
use super::errors::{ScriptResult, diagnose};
use super::modules::Modules;
use super::{files, guards, values};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::engine::Step;
use crate::engine::query::Query;
use crate::source_path::SourcePath;

/// A script that takes longer than this on one asset is named in a warning.
const SLOW: Duration = Duration::from_secs(5);

/// Rhai's own functions. Built once, since a run may make thousands of engines.
pub(super) static STANDARD: LazyLock<Arc<Module>> =
    LazyLock::new(|| StandardPackage::new().as_shared_module());

/// What every script can call besides, or in their place.
pub(super) static COMMON: LazyLock<Arc<Module>> = LazyLock::new(|| {
    let mut common = Module::new();
    files::register(&mut common);
    values::register(&mut common);
    guards::register(&mut common);
    #[cfg(feature = "texture")]
    super::image::register(&mut common);
    Arc::new(common)
});

/// Runs scripts for one step. They reach the outside only through that step.
pub(crate) struct Host {
    /// Add the API of a kind of script with `register_global_module`.
    pub engine: Engine,
    step: Arc<Step>,
    pub(super) modules: Modules,
    times: Mutex<BTreeMap<SourcePath, Duration>>,
}

/// What functions find in the engine's tag.
#[derive(Clone)]
pub(super) struct Tag {
    step: Arc<Step>,
    pub random: Arc<Mutex<fastrand::Rng>>,
}

impl Tag {
    pub fn of(engine: &Engine) -> Self {
        engine.default_tag().clone_cast()
    }

    /// Runs the top level of a module with numbers that do not depend on what ran before it.
    pub fn with_own_random<R>(&self, module: &SourcePath, work: impl FnOnce() -> R) -> R {
        let swap = |random| std::mem::replace(&mut *self.random.lock().unwrap(), random);
        let outer =
            swap(fastrand::Rng::with_seed(Digest::of(&(self.step.subject(), module)).prefix()));
        let result = work();
        swap(outer);
        result
    }
}

/// The step of the script that made a call.
pub(crate) fn step_of(call: &NativeCallContext) -> Arc<Step> {
    Tag::of(call.engine()).step
}

/// The variables that every script has, unless it declares its own of that name.
pub(super) const VARIABLES: [Variable; 2] =
    [("target", || Dynamic::from(values::TargetValue)), ("none", || Dynamic::UNIT)];

type Variable = (&'static str, fn() -> Dynamic);

pub(super) fn builtin(name: &str, index: usize, context: &EvalContext) -> Option<Dynamic> {
    let (_, value) = VARIABLES.iter().find(|(known, _)| index == 0 && *known == name)?;
    (!context.scope().contains(name)).then(value)
}

/// `exit(value)` ends a call with that value, as it ends a script.
pub(super) fn or_exit_value(result: ScriptResult<Dynamic>) -> ScriptResult<Dynamic> {
    result.or_else(|error| match error.unwrap_inner() {
        EvalAltResult::Exit(value, _) => Ok(value.clone()),
        _ => Err(error),
    })
}

impl Host {
    pub fn new(step: &Arc<Step>) -> Self {
        let modules = Modules::new(step.clone());
        let random = fastrand::Rng::with_seed(Digest::of(step.subject()).prefix());

        let mut engine = Engine::new_raw();
        engine.register_global_module(STANDARD.clone()).register_global_module(COMMON.clone());
        engine.set_default_tag(Dynamic::from(Tag {
            step: step.clone(),
            random: Arc::new(random.into()),
        }));
        modules.serve(&mut engine);
        // Rhai's defaults differ between debug and release builds.
        engine.set_max_call_levels(200).set_max_expr_depths(200, 200);
        // The optimiser works out constants of any size, where no limit can stop it.
        engine.set_optimization_level(rhai::OptimizationLevel::None);
        // Plain functions and closures can see only what the resolver gives.
        #[allow(deprecated, reason = "Rhai marks volatile calls so")]
        engine.on_var(|name, index, context| Ok(builtin(name, index, &context)));
        engine.on_progress(|operations| {
            let slow_checks = || match operations % 16 {
                0 => budget::check_time().and_then(|()| budget::check_stack()),
                _ => Ok(()),
            };
            budget::check_memory(0).and_then(|()| slow_checks()).err().map(Dynamic::from)
        });
        // Cargo reads a build script's output as directives.
        let printer = step.clone();
        engine.on_print(move |text| printer.print(Diagnostic::new(text)));
        let printer = step.clone();
        engine.on_debug(move |text, file, position| {
            let origin =
                super::Origin { file: file.map(SourcePath::composed), line: position.line() };
            printer.print(origin.blame(Diagnostic::new(text)));
        });

        step.note(Query::ScriptApi);
        for register in &step.world().extensions.script_api {
            register(&mut engine);
        }
        Self { engine, step: step.clone(), modules, times: Mutex::default() }
    }

    /// Runs the top level of a script, unless that has run and nothing can have changed it since.
    pub fn load(&self, path: &SourcePath, limits: Limits) -> Result<Script> {
        self.modules.forget_state();
        let module = self.run(path, limits, || Ok(self.modules.load(&self.engine, path)?))?;
        Ok(Script { path: path.clone(), limits, functions: AST::new_from_module(module) })
    }

    /// Calls a function that the script has. It sees nothing that another call left in a script.
    pub fn call(
        &self,
        script: &Script,
        function: &str,
        arguments: Vec<Dynamic>,
    ) -> Result<Dynamic> {
        let script = self.step.quietly(|| self.load(&script.path, script.limits))?;
        self.run(&script.path, script.limits, || {
            or_exit_value(FnPtr::new(function)?.call(&self.engine, &script.functions, arguments))
        })
    }

    /// Runs code of `script` within its limits, and records the time.
    pub(super) fn run<T>(
        &self,
        script: &SourcePath,
        limits: Limits,
        work: impl FnOnce() -> ScriptResult<T>,
    ) -> Result<T> {
        self.step.note_script(script);
        let start = Instant::now();
        let result = budget::within(limits, work);
        *self.times.lock().unwrap().entry(script.clone()).or_default() += start.elapsed();
        result.map_err(|error| diagnose(*error, script, &self.engine))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let world = self.step.world();
        for (script, time) in std::mem::take(self.times.get_mut().unwrap()) {
            if time > SLOW {
                let message = format!("slow script: {time:.1?} for `{}`", self.step.subject());
                world.warn(Diagnostic::new(message).in_file(&script));
            }
            let mut tally = world.tally();
            let (runs, total) = tally.scripts.entry(script).or_default();
            (*runs, *total) = (*runs + 1, *total + time);
        }
    }
}

/// A script whose top level has run.
pub(crate) struct Script {
    pub path: SourcePath,
    limits: Limits,
    functions: AST,
}

impl Script {
    /// The name of each function, and its number of parameters.
    pub fn functions(&self) -> impl Iterator<Item = (&str, usize)> {
        self.functions.iter_functions().map(|function| (function.name, function.params.len()))
    }
}
