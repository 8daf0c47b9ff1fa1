//! Loads scripts, and the modules that they import, through the step.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

use rhai::{
    AST, Array, Dynamic, Engine, FnPtr, ImmutableString, Map, Module, ModuleResolver, Position,
    Scope,
};

use super::errors::{ScriptResult, diagnose};
use super::host::Tag;
use super::standalone::{tree, words};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::engine::query::Query;
use crate::engine::{Step, World};
use crate::source_path::SourcePath;

/// The stock scripts. A file of the same path takes the place of one.
const STOCK: [(&str, &str); 4] = [
    ("std/inspect.rhai", include_str!("../../std/inspect.rhai")),
    ("std/instances.rhai", include_str!("../../std/instances.rhai")),
    ("std/props.rhai", include_str!("../../std/props.rhai")),
    ("std/split.rhai", include_str!("../../std/split.rhai")),
];

/// Imports within imports.
const MAX_DEPTH: usize = 64;

/// The scripts parsed so far in this run.
#[derive(Default)]
pub(crate) struct Compiled(Mutex<HashMap<Version, Arc<AST>>>);

/// A path, and the content of its file if there is one, which a generator may yet make.
type Version = (SourcePath, Option<Digest>);

/// The script that a user means by `text`, with or without its extension. It is relative to the
/// root, or to `folder` if it starts with a dot.
pub(crate) fn script_path(folder: &SourcePath, text: &str) -> Result<SourcePath> {
    let path = if text.starts_with('.') { folder.join(text)? } else { SourcePath::parse(text)? };
    Ok(if path.extension() == "rhai" { path } else { path.with_suffix(".rhai") })
}

/// The modules of one step. Each is evaluated once, unless it holds state.
#[derive(Clone)]
pub(super) struct Modules {
    step: Arc<Step>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// Each script whose top level has begun to run.
    scripts: HashMap<SourcePath, Arc<AST>>,
    loaded: HashMap<SourcePath, Arc<Loaded>>,
    loading: Vec<(SourcePath, Option<Constants>)>,
    outermost_imports: usize,
    holds_state: bool,
}

/// What a script's functions reach as `global::NAME`.
type Constants = Arc<RwLock<BTreeMap<ImmutableString, Dynamic>>>;

/// A script whose top level has run.
pub(super) struct Loaded {
    pub module: Arc<Module>,
    /// All that evaluating it asked, its own imports included.
    pub queries: Vec<Query>,
    /// Whether a call can change it. Only a closure can do that, to what it captured, and it
    /// outlasts the call only among the exports or constants of this script or of its imports.
    pub holds_state: bool,
    /// This script, and those that it imports.
    scripts: Vec<Arc<AST>>,
    words: OnceLock<HashSet<String>>,
}

impl Loaded {
    /// Whether any of its functions, or of those that it imports, may use `name`.
    pub fn mentions(&self, name: &str) -> bool {
        let all_words = || {
            let functions =
                self.scripts.iter().flat_map(|it| it.shared_lib().iter_script_fn_info());
            words(&functions.map(|(.., function)| tree(function)).collect::<String>()).collect()
        };
        self.words.get_or_init(all_words).contains(name)
    }

    /// Whether any of those functions may use `global::NAME`.
    pub fn reaches_constants(&self) -> bool {
        self.mentions("global") || self.mentions("eval")
    }
}

impl Modules {
    pub fn new(step: Arc<Step>) -> Self {
        Self { step, state: Arc::default() }
    }

    pub fn world(&self) -> &Arc<World> {
        self.step.world()
    }

    /// Has `engine` take its imports from here.
    pub fn serve(&self, engine: &mut Engine) {
        engine.set_module_resolver(self.clone());
        // A finished module does not show its constants.
        let state = self.state.clone();
        #[allow(deprecated, reason = "Rhai marks volatile calls so")]
        engine.on_def_var(move |is_running, variable, mut context| {
            if is_running
                && variable.is_global_level()
                && let Some((_, constants)) = state.lock().unwrap().loading.last_mut()
            {
                let global = context.global_runtime_state_mut();
                *constants = Some(global.constants.get_or_insert_default().clone());
            }
            Ok(true)
        });
    }

    pub fn compile(&self, engine: &Engine, path: &SourcePath) -> Result<Arc<AST>> {
        let on_disk = self.step.exists(path)?;
        let version = (path.clone(), self.world().files.digest(path).transpose()?);
        let compiled = &self.world().scripts.0;
        if let Some(ast) = compiled.lock().unwrap().get(&version) {
            return Ok(ast.clone());
        }
        let text = match STOCK.iter().find(|(name, _)| *name == path.as_str()) {
            Some((_, text)) if !on_disk => (*text).to_owned(),
            _ if !on_disk && path.as_str().starts_with("std/") => {
                let error = Diagnostic::new(format!("there is no stock script `{path}`"));
                return Err(error.suggest(path.as_str(), STOCK.map(|(name, _)| name)));
            }
            _ => self.step.read_text(path)?,
        };
        let mut ast = engine
            .compile(&text)
            .map_err(|error| diagnose(error.into(), path, engine).unmask_lookalike(&text))?;
        ast.set_source(path.as_str());
        let ast = Arc::new(ast);
        compiled.lock().unwrap().insert(version, ast.clone());
        Ok(ast)
    }

    /// Runs the top level of a script.
    pub fn load(&self, engine: &Engine, path: &SourcePath) -> Result<Arc<Module>> {
        let mut state = self.state.lock().unwrap();
        if let Some(loaded) = state.loaded.get(path) {
            loaded.queries.iter().for_each(|query| self.step.note(query.clone()));
            return Ok(loaded.module.clone());
        }
        if let Some(first) = state.loading.iter().position(|(other, _)| other == path) {
            let chain: Vec<_> = state.loading[first..].iter().map(|it| it.0.as_str()).collect();
            return Err(Diagnostic::new(format!(
                "imports form a cycle: {} -> {path}",
                chain.join(" -> ")
            ))
            .hint("move what the scripts share into a module of its own"));
        }
        if state.loading.len() > MAX_DEPTH {
            return Err(Diagnostic::new(format!("imports nest more than {MAX_DEPTH} deep"))
                .hint("import the modules side by side"));
        }
        state.loading.push((path.clone(), None));
        drop(state);

        let (module, queries) = self.step.observe(|| {
            let ast = self.compile(engine, path)?;
            self.state.lock().unwrap().scripts.insert(path.clone(), ast.clone());
            let evaluate = || Module::eval_ast_as_new(Scope::new(), &ast, engine);
            let module = Tag::of(engine).with_own_random(path, evaluate);
            module.map(Arc::new).map_err(|error| diagnose(*error, path, engine))
        });
        let module = self.state.lock().unwrap().finish_loading(module, queries)?;
        // Rhai indexes every path through a module's imports, all in one operation.
        super::budget::check_time().map(|()| module)
    }

    pub fn get(&self, path: &str) -> Option<Arc<Loaded>> {
        self.state.lock().unwrap().loaded.get(&SourcePath::composed(path)).cloned()
    }

    /// Whether any script that has run [holds state](Loaded::holds_state).
    pub fn holds_state(&self) -> bool {
        self.state.lock().unwrap().holds_state
    }

    /// Whether any script that has run [reaches its constants](Loaded::reaches_constants).
    pub fn reaches_constants(&self) -> bool {
        self.state.lock().unwrap().loaded.values().any(|loaded| loaded.reaches_constants())
    }

    /// Has each module that a call may have changed run anew, when it is next asked for.
    pub fn forget_state(&self) {
        self.state.lock().unwrap().loaded.retain(|_, loaded| !loaded.holds_state);
    }

    /// How many imports have run that were not for the top level of another import.
    pub fn count_outermost_imports(&self) -> usize {
        self.state.lock().unwrap().outermost_imports
    }

    /// How many of the scripts that have run, or are running, have a function called `name`.
    pub fn count_definers(&self, name: &str) -> usize {
        let defines = |ast: &&Arc<AST>| ast.iter_functions().any(|function| function.name == name);
        self.state.lock().unwrap().scripts.values().filter(defines).count()
    }
}

impl State {
    fn finish_loading(
        &mut self,
        module: Result<Arc<Module>>,
        queries: Vec<Query>,
    ) -> Result<Arc<Module>> {
        let (path, constants) = self.loading.pop().expect("a script is loading");
        let files = queries.iter().filter_map(Query::file);
        let holds_state = constants.is_some_and(|it| it.read().unwrap().values().any(is_captured))
            || module.iter().flat_map(|it| it.iter_var()).any(|(_, value)| is_captured(value))
            || files.clone().filter_map(|it| self.loaded.get(it)).any(|it| it.holds_state);
        // Even a script that fails may have declared a generator.
        self.holds_state |= holds_state;
        let module = module?;
        let scripts = files.filter_map(|file| self.scripts.get(file).cloned()).collect();
        let words = OnceLock::new();
        let loaded = Loaded { module: module.clone(), queries, holds_state, scripts, words };
        self.loaded.insert(path, Arc::new(loaded));
        Ok(module)
    }
}

/// Whether a closure shares any part of `value`.
fn is_captured(value: &Dynamic) -> bool {
    value.is_shared()
        || value.read_lock::<Array>().is_some_and(|array| array.iter().any(is_captured))
        || value.read_lock::<Map>().is_some_and(|map| map.values().any(is_captured))
        || value.read_lock::<FnPtr>().is_some_and(|function| function.iter_curry().any(is_captured))
}

impl ModuleResolver for Modules {
    fn resolve(
        &self,
        engine: &Engine,
        importer: Option<&str>,
        text: &str,
        position: Position,
    ) -> ScriptResult<Arc<Module>> {
        let folder = SourcePath::composed(importer.unwrap_or_default()).folder();
        let module = script_path(&folder, text).and_then(|path| {
            let mut state = self.state.lock().unwrap();
            state.outermost_imports += usize::from(state.loading.len() == 1);
            drop(state);
            self.load(engine, &path)
        });
        module.map_err(|error| {
            let mut error: Box<rhai::EvalAltResult> = error.into();
            error.set_position(position);
            error
        })
    }
}
