//! Loads scripts, and the modules that they import, through the step.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rhai::{AST, Engine, Module, ModuleResolver, Position, Scope};

use super::errors::{ScriptResult, diagnose};
use super::host::Tag;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Step;
use crate::engine::query::Query;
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
pub(crate) struct Compiled(Mutex<HashMap<SourcePath, Arc<AST>>>);

/// The script that a user means by `text`, with or without its extension. It is relative to the
/// root, or to `folder` if it starts with a dot.
pub(crate) fn script_path(folder: &SourcePath, text: &str) -> Result<SourcePath> {
    let path = if text.starts_with('.') { folder.join(text)? } else { SourcePath::parse(text)? };
    Ok(if path.extension() == "rhai" { path } else { path.with_suffix(".rhai") })
}

/// The modules of one step. Each is evaluated once.
#[derive(Clone)]
pub(super) struct Modules {
    step: Arc<Step>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// With all that evaluating each asked, its own imports included.
    loaded: HashMap<SourcePath, (Arc<Module>, Vec<Query>)>,
    loading: Vec<SourcePath>,
    /// Each `import` that ran: the script that holds it, and the module.
    imports: Vec<(SourcePath, SourcePath)>,
}

impl Modules {
    pub fn new(step: Arc<Step>) -> Self {
        Self { step, state: Arc::default() }
    }

    pub fn compile(&self, engine: &Engine, path: &SourcePath) -> Result<Arc<AST>> {
        let on_disk = self.step.exists(path)?;
        let compiled = &self.step.world().scripts.0;
        if let Some(ast) = compiled.lock().unwrap().get(path) {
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
        compiled.lock().unwrap().insert(path.clone(), ast.clone());
        Ok(ast)
    }

    /// Runs the top level of a script.
    pub fn load(&self, engine: &Engine, path: &SourcePath) -> Result<Arc<Module>> {
        let mut state = self.state.lock().unwrap();
        if let Some((module, queries)) = state.loaded.get(path) {
            queries.iter().for_each(|query| self.step.note(query.clone()));
            return Ok(module.clone());
        }
        if let Some(first) = state.loading.iter().position(|other| other == path) {
            let chain: Vec<_> = state.loading[first..].iter().map(SourcePath::as_str).collect();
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
        state.loading.push(path.clone());
        drop(state);

        let (module, queries) = self.step.observe(|| {
            let ast = self.compile(engine, path)?;
            let evaluate = || Module::eval_ast_as_new(Scope::new(), &ast, engine);
            let module = Tag::of(engine).with_own_random(path, evaluate);
            module.map(Arc::new).map_err(|error| diagnose(*error, path, engine))
        });
        let mut state = self.state.lock().unwrap();
        state.loading.pop();
        let module = module?;
        state.loaded.insert(path.clone(), (module.clone(), queries));
        // Rhai indexes every path through a module's imports, all in one operation.
        super::budget::check_time().map(|()| module)
    }

    /// The module of each `import` in `scripts` that has run.
    pub fn imported_by(&self, scripts: &[SourcePath]) -> Vec<SourcePath> {
        let state = self.state.lock().unwrap();
        let imports = state.imports.iter().filter(|(importer, _)| scripts.contains(importer));
        imports.map(|(_, module)| module.clone()).collect()
    }

    pub fn loaded(&self) -> Vec<Arc<Module>> {
        self.state.lock().unwrap().loaded.values().map(|(module, _)| module.clone()).collect()
    }

    /// How many of the scripts that have run, or are running, have a function called `name`.
    pub fn count_definers(&self, name: &str) -> usize {
        let state = self.state.lock().unwrap();
        let compiled = self.step.world().scripts.0.lock().unwrap();
        let scripts = state.loaded.keys().chain(&state.loading).filter_map(|it| compiled.get(it));
        scripts.filter(|ast| ast.iter_functions().any(|function| function.name == name)).count()
    }

    /// All that a loaded module depends on.
    pub fn queries_of(&self, path: &SourcePath) -> Vec<Query> {
        let state = self.state.lock().unwrap();
        state.loaded.get(path).map(|(_, queries)| queries.clone()).unwrap_or_default()
    }
}

impl ModuleResolver for Modules {
    fn resolve(
        &self,
        engine: &Engine,
        importer: Option<&str>,
        text: &str,
        position: Position,
    ) -> ScriptResult<Arc<Module>> {
        let importer = SourcePath::composed(importer.unwrap_or_default());
        let module = script_path(&importer.folder(), text).and_then(|path| {
            self.state.lock().unwrap().imports.push((importer, path.clone()));
            self.load(engine, &path)
        });
        module.map_err(|error| {
            let mut error: Box<rhai::EvalAltResult> = error.into();
            error.set_position(position);
            error
        })
    }
}
