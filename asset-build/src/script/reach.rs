//! The key of a generator's closure: all that it can reach, and so all that can change its result.
//!
//! The key covers the scripts that define the closure, what it captured, and the modules that it
//! names, so an edit to any other module leaves it fresh. Where in doubt, there is no key.

use std::collections::BTreeSet;

use rhai::{Array, Dynamic, FnPtr, Map, NativeCallContext};

use super::host::step_of;
use super::modules::Modules;
use crate::digest::Digest;
use crate::engine::query::Query;
use crate::source_path::SourcePath;

/// How Rhai names a closure. A hash follows, which differs from one program to the next.
const ANONYMOUS: &str = "anon$";

/// These reach code or constants by a name that is known only at run time.
const UNTRACEABLE: [&str; 3] = ["Fn", "eval", "global"];

/// The methods of an array that take a function's name as text, in place of the function.
const CALLS_BY_NAME: &str =
    "all dedup drain filter index_of map reduce reduce_rev retain some sort";

/// `None` if `function` could depend on anything that `build.rhai` did.
pub(super) fn key(call: &NativeCallContext, modules: &Modules, function: &FnPtr) -> Option<Digest> {
    let mut reach = Reach { call, modules, parts: Vec::new(), words: BTreeSet::new() };
    reach.value(&function.clone().into())?;
    if CALLS_BY_NAME.split(' ').any(|method| reach.words.contains(method)) {
        reach.follow(reach.bodies(|name| !name.starts_with(ANONYMOUS)));
    }
    if UNTRACEABLE.iter().any(|word| reach.words.contains(*word)) {
        return None;
    }
    // A module's closure can change what it captured, at the bidding of any line of `build.rhai`.
    if modules.loaded().iter().any(|module| module.iter_var().any(|(_, value)| can_change(value))) {
        return None;
    }

    let scripts = call.iter_namespaces().map(|script| script.id().map(SourcePath::composed));
    let scripts: Vec<SourcePath> = scripts.collect::<Option<_>>()?;
    // An import shows once for each call under way into the script that holds it, hence the sets.
    let (named, unnamed): (BTreeSet<_>, BTreeSet<_>) = call
        .iter_imports()
        .map(|(alias, module)| (alias, module.id()))
        .partition(|(alias, _)| reach.words.contains(*alias));
    let mut imports = modules.imported_by(&scripts);
    for (_, module) in unnamed {
        if let Some(index) = imports.iter().position(|path| Some(path.as_str()) == module) {
            imports.remove(index);
        }
    }

    let step = step_of(call);
    let queries = scripts.into_iter().map(Query::File);
    let queries = queries.chain(imports.iter().flat_map(|path| modules.queries_of(path)));
    let reads = queries.map(|query| Some((step.world().answer(&query, None).ok()?, query)));
    Some(Digest::of(&(reach.parts, named, reads.collect::<Option<Vec<_>>>()?)))
}

struct Reach<'a> {
    call: &'a NativeCallContext<'a>,
    modules: &'a Modules,
    /// The text of each value and function that was reached.
    parts: Vec<String>,
    /// Every name in those functions, and possibly more.
    words: BTreeSet<String>,
}

impl Reach<'_> {
    /// Fails on a value that has no faithful text.
    fn value(&mut self, value: &Dynamic) -> Option<()> {
        self.parts.push(format!("tag {}", value.tag()));
        if let Some(array) = value.read_lock::<Array>() {
            self.parts.push(format!("array of {}", array.len()));
            array.iter().try_for_each(|item| self.value(item))
        } else if let Some(map) = value.read_lock::<Map>() {
            self.parts.push(format!("map of {:?}", map.keys()));
            map.values().try_for_each(|item| self.value(item))
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            self.function(&function)
        } else {
            (!value.is_variant()).then(|| self.parts.push(format!("{value:?}")))
        }
    }

    fn function(&mut self, function: &FnPtr) -> Option<()> {
        let bodies = self.bodies(|name| name == function.fn_name());
        // A pointer does not tell which script it came from, so its name must.
        if bodies.is_empty() || self.modules.count_definers(function.fn_name()) > 1 {
            return None;
        }
        self.parts.push(format!("function with {}", function.curry().len()));
        self.follow(bodies);
        function.iter_curry().try_for_each(|item| self.value(item))
    }

    /// Takes in functions, and all that they name.
    fn follow(&mut self, mut bodies: Vec<String>) {
        while let Some(body) = bodies.pop() {
            for word in body.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '$')) {
                if self.words.insert(word.into()) {
                    bodies.extend(self.bodies(|name| name == word));
                }
            }
            self.parts.push(without_closure_names(&body));
        }
    }

    /// The syntax tree of each function whose name `is_wanted`, with its place in the script. It is
    /// taken as text, because Rhai's walk over a tree passes some kinds of node by.
    fn bodies(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let functions = self.call.iter_namespaces().flat_map(|script| script.iter_script_fn_info());
        let wanted = functions.filter(|(_, _, name, ..)| is_wanted(name));
        let mut bodies: Vec<String> = wanted.map(|(.., tree)| format!("{tree:?}")).collect();
        bodies.sort();
        bodies
    }
}

/// Whether a closure shares any part of `value`.
fn can_change(value: &Dynamic) -> bool {
    value.is_shared()
        || value.read_lock::<Array>().is_some_and(|array| array.iter().any(can_change))
        || value.read_lock::<Map>().is_some_and(|map| map.values().any(can_change))
        || value.read_lock::<FnPtr>().is_some_and(|function| function.iter_curry().any(can_change))
}

fn without_closure_names(body: &str) -> String {
    let mut pieces = body.split(ANONYMOUS);
    let first = pieces.next();
    let rest = pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_hexdigit()));
    first.into_iter().chain(rest).collect()
}
