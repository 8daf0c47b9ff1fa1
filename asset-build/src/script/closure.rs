//! A generator written in Rhai: a closure, frozen as it was when `generate` was called.
//!
//! The closure runs later, in a step of its own.

#![allow(deprecated, reason = "Rhai marks volatile calls so")]

use std::sync::Arc;

use rhai::{Array, Dynamic, FnPtr, Map, NativeCallContext, NativeCallContextStore};

use super::budget::{self, Limits};
use super::host::{Host, or_exit_value};
use super::reruns::Reruns;
use super::standalone::Standalone;
use super::{Origin, output};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::engine::Step;
use crate::source_path::SourcePath;

pub(crate) struct Closure {
    function: FnPtr,
    call: NativeCallContextStore,
    script: SourcePath,
    limits: Limits,
    reruns: Arc<Reruns>,
    /// Which of the declarations of `build.rhai` this came from.
    pub(super) turn: usize,
    /// Whether it is known to reach no constant of a script.
    avoids_constants: bool,
    /// `None` if the closure could depend on anything that `build.rhai` did.
    pub key: Option<Digest>,
}

impl Closure {
    pub(super) fn new(
        call: &NativeCallContext,
        reruns: &Arc<Reruns>,
        function: &FnPtr,
        takes_source: bool,
        limits: Limits,
        turn: usize,
    ) -> Result<Self> {
        let mut function = copy_function(function)?;
        check_parameters(call, &function, takes_source)?;
        let (mut stored, mut key, mut avoids_constants) = (call.store_data(), None, false);
        if let Some(alone) = Standalone::of(call, &reruns.modules, &function, takes_source.into()) {
            (function, stored.global) = (alone.function, alone.surroundings);
            key = Some(Digest::of(&(alone.key, limits)));
            avoids_constants = alone.avoids_constants;
        }
        let (script, reruns) = (Origin::of(call).file.unwrap_or_default(), reruns.clone());
        Ok(Self { function, call: stored, script, limits, reruns, turn, avoids_constants, key })
    }

    /// Makes the file that is the subject of `step`.
    pub fn file(&self, step: &Arc<Step>, source: Option<&SourcePath>) -> Result<Vec<u8>> {
        let value = self.call(step, source)?;
        budget::within(self.limits, || output::file(&value, step.subject()))
    }

    /// Makes the files of the folder that is the subject of `step`.
    pub fn folder(&self, step: &Arc<Step>) -> Result<Vec<(String, Vec<u8>)>> {
        let value = self.call(step, None)?;
        budget::within(self.limits, || output::folder(&value, step.subject()))
    }

    fn call(&self, step: &Arc<Step>, source: Option<&SourcePath>) -> Result<Dynamic> {
        let (work, modules) = (|closure: &Self| closure.run(step, source), &self.reruns.modules);
        if self.key.is_none() && modules.holds_state() {
            self.reruns.with_own(self, &work)
        } else if !self.avoids_constants && modules.reaches_constants() {
            // Rhai locks a script's constants to read one, and panics if it has to wait too long.
            self.reruns.with_idle(self, &work)
        } else {
            work(self)
        }
    }

    fn run(&self, step: &Arc<Step>, source: Option<&SourcePath>) -> Result<Dynamic> {
        // One call must not see what another did to the captures.
        let function = copy_function(&self.function)?;
        let arguments: Array = source.iter().map(|path| path.as_str().into()).collect();
        let host = Host::new(step);
        host.run(&self.script, self.limits, || {
            or_exit_value(function.call_raw(
                &self.call.create_context(&host.engine),
                None,
                arguments,
            ))
        })
    }
}

/// Rhai would only say, later, that it finds no function of the closure's hidden name.
fn check_parameters(call: &NativeCallContext, function: &FnPtr, takes_source: bool) -> Result<()> {
    let wanted = function.curry().len() + usize::from(takes_source);
    let defined = call.iter_namespaces().flat_map(|script| script.iter_script_fn_info());
    let namesakes = defined.filter(|(_, _, name, ..)| *name == function.fn_name());
    let counts: Vec<usize> = namesakes.map(|(.., parameters, _)| parameters).collect();
    if counts.is_empty() || counts.contains(&wanted) {
        return Ok(());
    }
    let (arguments, form) = if takes_source {
        ("one argument, the path of the source", "|source| ...")
    } else {
        ("no argument", "|| ...")
    };
    Err(Diagnostic::new(format!("the function of this generator takes {arguments}"))
        .hint(format!("write it as `{form}`")))
}

fn copy_function(function: &FnPtr) -> Result<FnPtr> {
    copy(&function.clone().into(), 0).map(Dynamic::cast)
}

/// Copies a value so that it shares nothing with the script's variables.
fn copy(value: &Dynamic, depth: usize) -> Result<Dynamic> {
    if depth > super::json::MAX_DEPTH {
        return Err(Diagnostic::new("what the generator captures nests too deeply")
            .hint("use a named function in place of a closure that calls itself"));
    }
    // Closures may share what they capture, and each gets a copy here.
    budget::check_memory(0)?;
    let mut value = value.flatten_clone();
    let deepen = |item: &mut Dynamic| copy(item, depth + 1).map(|copy| *item = copy);
    if let Some(mut array) = value.write_lock::<Array>() {
        array.iter_mut().try_for_each(deepen)?;
    }
    if let Some(mut map) = value.write_lock::<Map>() {
        map.values_mut().try_for_each(deepen)?;
    }
    if let Some(mut function) = value.write_lock::<FnPtr>() {
        function.iter_curry_mut().try_for_each(deepen)?;
    }
    Ok(value)
}
