//! Cuts a plain closure loose from `build.rhai`, so that it can have a key of its own.
//!
//! It then runs among nothing but what that key covers: the text of `build.rhai`, its captures, and
//! the modules that it names. So a mistake in working out what it needs would be an error about a
//! missing name, and never a stale file.

use std::collections::BTreeSet;
use std::sync::Arc;

use rhai::{
    Array, Dynamic, FnPtr, GlobalRuntimeState, ImmutableString, Map, Module, NativeCallContext,
    ScriptFuncDef,
};

use super::build_file::BUILD_FILE;
use super::host::step_of;
use super::modules::{Loaded, Modules};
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

pub(super) struct Standalone {
    pub function: FnPtr,
    pub surroundings: GlobalRuntimeState,
    pub key: Digest,
    /// Whether the modules that it uses have no way to their own constants.
    pub avoids_constants: bool,
}

type Import = (ImmutableString, Arc<Loaded>);

impl Standalone {
    /// `None` unless `function`, which will get so many `arguments`, is plain.
    pub fn of(
        call: &NativeCallContext,
        modules: &Modules,
        function: &FnPtr,
        arguments: usize,
    ) -> Option<Self> {
        let (script, name) = (call.namespaces().first()?, function.fn_name());
        // A pointer does not tell which script it came from, so its name must.
        let is_own = call.iter_namespaces().all(|it| it.id() == Some(BUILD_FILE))
            && modules.count_definers(name) == 1;
        is_own.then_some(())?;
        let definition = script.get_script_fn(name, function.curry().len() + arguments)?;
        let mut captures = Vec::new();
        function.iter_curry().try_for_each(|value| describe(value, &mut captures))?;
        let (trees, imports) = needs(definition, script, imports(call, modules)?)?;

        let mut surroundings = call.engine().new_global_runtime_state();
        surroundings.source = Some(BUILD_FILE.into());
        surroundings.lib.push(script.clone());
        let mut queries = vec![Query::File(SourcePath::composed(BUILD_FILE))];
        for (alias, loaded) in &imports {
            surroundings.push_import(alias.clone(), loaded.module.clone());
            queries.extend(loaded.queries.iter().cloned());
        }
        let step = step_of(call);
        let read = |query| Some((step.world().answer(&query, None).ok()?, query));
        let reads: Vec<_> = queries.into_iter().map(read).collect::<Option<_>>()?;
        let aliases: Vec<_> =
            imports.iter().map(|(it, to)| (it.as_str(), to.module.id())).collect();
        let own_tree = without_closure_names(&tree(definition));

        // A new pointer has none of the surroundings that Rhai hides in a closure.
        let mut alone = FnPtr::from(definition.clone());
        alone.set_curry(function.iter_curry().cloned());
        let key = Digest::of(&(own_tree, trees, captures, aliases, reads));
        let avoids_constants = !imports.iter().any(|(_, loaded)| loaded.reaches_constants());
        Some(Self { function: alone, surroundings, key, avoids_constants })
    }
}

/// Adds the exact text of `value`, unless it is more than data.
fn describe(value: &Dynamic, text: &mut Vec<String>) -> Option<()> {
    text.push(format!("tag {}", value.tag()));
    if let Some(array) = value.read_lock::<Array>() {
        text.push(format!("array of {}", array.len()));
        array.iter().try_for_each(|item| describe(item, text))
    } else if let Some(map) = value.read_lock::<Map>() {
        text.push(format!("map of {:?}", map.keys()));
        map.values().try_for_each(|item| describe(item, text))
    } else {
        let is_data = !value.is_variant() && !value.is_fnptr();
        is_data.then(|| text.push(format!("{} {value:?}", value.type_name())))
    }
}

/// The imports of `build.rhai`, unless an alias may have meant another module where the closure
/// was written: each import so far must still be in sight.
fn imports(call: &NativeCallContext, modules: &Modules) -> Option<Vec<Import>> {
    let mut aliases = BTreeSet::new();
    let in_sight = call.global_runtime_state().scan_imports_raw();
    let imports: Vec<Import> = (in_sight.filter(|(alias, _)| aliases.insert(*alias)))
        .map(|(alias, module)| Some((alias.clone(), modules.get(module.id()?)?)))
        .collect::<Option<_>>()?;
    (imports.len() == modules.count_outermost_imports()).then_some(imports)
}

/// The tree of each function of `script` that `function` may call, and the imports that it may use.
fn needs(
    function: &ScriptFuncDef,
    script: &Module,
    mut imports: Vec<Import>,
) -> Option<(BTreeSet<String>, Vec<Import>)> {
    let mut functions: Vec<_> = script.iter_script_fn_info().map(|(.., it)| it).collect();
    let mut unused = imports.clone();
    let (mut trees, mut used) = (BTreeSet::new(), Vec::<Import>::new());
    let mut own_words: BTreeSet<String> = words(&tree(function)).collect();
    loop {
        // A module's function sees the functions and imports of its caller too.
        let is_named = |name: &str| {
            own_words.contains(name) || used.iter().any(|(_, loaded)| loaded.mentions(name))
        };
        let calls_any = CALLS_BY_NAME.split(' ').any(|method| own_words.contains(method));
        let is_called = |name: &str| is_named(name) || (calls_any && !name.starts_with(ANONYMOUS));
        let called: Vec<_> = functions.extract_if(.., |it| is_called(&it.name)).collect();
        // A method, such as `fn string.shout()`, is called without its module's alias.
        let is_used = |(alias, loaded): &mut Import| {
            is_named(alias) || loaded.module.contains_indexed_global_functions()
        };
        let named: Vec<_> = unused.extract_if(.., is_used).collect();
        if called.is_empty() && named.is_empty() {
            break;
        }
        used.extend(named);
        for tree in called.into_iter().map(|it| tree(it)) {
            own_words.extend(words(&tree));
            trees.insert(without_closure_names(&tree));
        }
    }
    imports.retain(|(alias, _)| used.iter().any(|(other, _)| other == alias));
    let is_plain = !UNTRACEABLE.iter().any(|word| own_words.contains(*word))
        && !imports.iter().any(|(_, loaded)| loaded.holds_state);
    is_plain.then_some((trees, imports))
}

/// A function's syntax tree, with its place in the script. It is taken as text, because Rhai's
/// walk over a tree passes some kinds of node by.
pub(super) fn tree(function: &ScriptFuncDef) -> String {
    format!("{function:?}")
}

/// Every name in a [`tree`], and more.
pub(super) fn words(tree: &str) -> impl Iterator<Item = String> {
    tree.split(|c: char| !(c.is_alphanumeric() || c == '_' || c == '$'))
        .filter(|word| !word.is_empty())
        .map(String::from)
}

fn without_closure_names(tree: &str) -> String {
    let mut pieces = tree.split(ANONYMOUS);
    let first = pieces.next();
    let rest = pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_hexdigit()));
    first.into_iter().chain(rest).collect()
}
