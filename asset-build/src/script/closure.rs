//! A generator written in Rhai: a closure, frozen as it was when `generate` was called.
//!
//! The closure runs later, in a step of its own. Its key covers the scripts that define it, what it
//! captured, and the modules that it names, so an edit to any other module leaves it fresh.

#![allow(deprecated, reason = "Rhai marks volatile calls so")]

use std::collections::BTreeSet;
use std::sync::Arc;

use rhai::{Array, Dynamic, FnPtr, Map, NativeCallContext, NativeCallContextStore};

use super::budget::{self, Limits};
use super::host::{Host, step_of};
use super::modules::Modules;
use super::{Origin, output};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::engine::Step;
use crate::engine::query::Query;
use crate::source_path::SourcePath;

/// How Rhai names a closure. A hash follows, which differs from one program to the next.
const ANONYMOUS: &str = "anon$";

pub(crate) struct Closure {
    function: FnPtr,
    call: NativeCallContextStore,
    script: SourcePath,
    limits: Limits,
    /// `None` if the closure could depend on anything that `build.rhai` did.
    pub key: Option<Digest>,
}

impl Closure {
    pub(super) fn new(
        call: &NativeCallContext,
        modules: &Modules,
        function: FnPtr,
        takes_source: bool,
        limits: Limits,
    ) -> Result<Self> {
        let function: FnPtr = copy(&function.into(), 0)?.cast();
        check_parameters(call, &function, takes_source)?;
        Ok(Self {
            key: key(call, modules, &function),
            function,
            call: call.store_data(),
            script: Origin::of(call).file.unwrap_or_default(),
            limits,
        })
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
        // One run must not see what another did to the captures.
        let function: FnPtr = copy(&self.function.clone().into(), 0)?.cast();
        let arguments: Array = source.iter().map(|path| path.as_str().into()).collect();
        let host = Host::new(step);
        host.run(&self.script, self.limits, || {
            function.call_raw(&self.call.create_context(&host.engine), None, arguments)
        })
    }
}

/// Rhai would only say, later, that it finds no function of the closure's hidden name.
fn check_parameters(call: &NativeCallContext, function: &FnPtr, takes_source: bool) -> Result<()> {
    let wanted = function.curry().len() + usize::from(takes_source);
    let defined = call.iter_namespaces().flat_map(|script| script.iter_script_fn_info());
    let counts: Vec<usize> =
        defined.filter(|it| it.2 == function.fn_name()).map(|it| it.3).collect();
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

/// Copies a value so that it shares nothing with the script's variables.
fn copy(value: &Dynamic, depth: usize) -> Result<Dynamic> {
    if depth > super::values::MAX_DEPTH {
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

fn key(call: &NativeCallContext, modules: &Modules, function: &FnPtr) -> Option<Digest> {
    let mut reach = Reach { call, parts: Vec::new(), words: BTreeSet::new() };
    reach.value(&function.clone().into())?;
    // These reach code or constants by a name that is known only at run time.
    if ["Fn", "eval", "global"].iter().any(|word| reach.words.contains(*word)) {
        return None;
    }

    let scripts = call.iter_namespaces().map(|script| script.id().map(SourcePath::composed));
    let scripts: Vec<SourcePath> = scripts.collect::<Option<_>>()?;
    let mut imports = modules.imported_by(&scripts);
    for (_, unnamed) in call.iter_imports().filter(|(alias, _)| !reach.words.contains(*alias)) {
        let position = imports.iter().position(|path| Some(path.as_str()) == unnamed.id());
        position.map(|position| imports.remove(position));
    }

    let step = step_of(call);
    let queries = scripts.into_iter().map(Query::File);
    let queries = queries.chain(imports.iter().flat_map(|path| modules.queries_of(path)));
    let reads = queries.map(|query| Some((step.world().answer(&query, None).ok()?, query)));
    Some(Digest::of(&(reach.parts, reads.collect::<Option<Vec<_>>>()?)))
}

/// The values and functions that a closure can reach.
struct Reach<'a> {
    call: &'a NativeCallContext<'a>,
    parts: Vec<String>,
    /// Every name in those functions, and possibly more.
    words: BTreeSet<String>,
}

impl Reach<'_> {
    /// Fails on a value that has no faithful text.
    fn value(&mut self, value: &Dynamic) -> Option<()> {
        if let Some(array) = value.read_lock::<Array>() {
            self.parts.push(format!("array of {}", array.len()));
            array.iter().try_for_each(|item| self.value(item))
        } else if let Some(map) = value.read_lock::<Map>() {
            self.parts.push(format!("map of {:?}", map.keys()));
            map.values().try_for_each(|item| self.value(item))
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            self.parts.push(format!("function with {}", function.curry().len()));
            let bodies = self.bodies(function.fn_name());
            bodies.first()?;
            self.follow(bodies);
            function.iter_curry().try_for_each(|item| self.value(item))
        } else {
            (!value.is_variant()).then(|| self.parts.push(format!("{value:?}")))
        }
    }

    fn follow(&mut self, mut bodies: Vec<String>) {
        while let Some(body) = bodies.pop() {
            let words = body.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '$'));
            for word in words.clone() {
                if self.words.insert(word.into()) {
                    bodies.extend(self.bodies(word));
                }
            }
            self.parts.push(words.filter(|word| !word.starts_with(ANONYMOUS)).collect());
        }
    }

    /// The syntax tree of each function called `name`, with its place in the script. It is taken as
    /// text, because Rhai's walk over a tree passes some kinds of node by.
    fn bodies(&self, name: &str) -> Vec<String> {
        let functions = self.call.iter_namespaces().flat_map(|script| script.iter_script_fn_info());
        let called = functions.filter(|function| function.2 == name);
        let mut bodies: Vec<String> = called.map(|function| format!("{:?}", function.4)).collect();
        bodies.sort();
        bodies
    }
}
