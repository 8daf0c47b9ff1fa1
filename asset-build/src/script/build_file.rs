//! Runs `build.rhai`, whose calls fill in the [`Rules`].

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rhai::{Dynamic, Engine, FnPtr, Map, NativeCallContext};

use super::budget::Limits;
use super::closure::Closure;
use super::errors::{Origin, ScriptResult};
use super::host::Host;
use super::modules::script_path;
use super::reruns::Reruns;
use crate::cook::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Step, World};
use crate::extensions::Outputs;
use crate::pattern::Pattern;
use crate::plan::layer::{Layer, Scope, Written};
use crate::plan::rules::{Atlas, Code, Derived, Generator, Rule, Rules};
use crate::settings::NONE;
use crate::source_path::SourcePath;

pub(crate) const BUILD_FILE: &str = "build.rhai";

/// A call that is wrong is reported and skipped, so that one run finds all of them.
pub(crate) fn evaluate(step: &Arc<Step>) -> Result<Rules> {
    if !step.exists(step.subject())? {
        return Ok(Rules::default());
    }
    declare(step, None)
}

/// Runs `build.rhai` again, for the closure of each generator or `only` for that of one turn.
pub(super) fn closures(world: &Arc<World>, only: Option<usize>) -> Result<Vec<Closure>> {
    let rules = declare(&Step::new(world, &SourcePath::composed(BUILD_FILE), None), only)?;
    let closures = rules.generators.into_iter().filter_map(|generator| match generator.code {
        Code::Rhai(closure) => Some(*closure),
        Code::Rust(_) => None,
    });
    Ok(closures.collect())
}

fn declare(step: &Arc<Step>, only: Option<usize>) -> Result<Rules> {
    let mut host = Host::new(step);
    let reruns = Arc::new(Reruns::new(host.modules.clone()));
    let api = Api { rules: Arc::default(), reruns, turns: Arc::default(), only };
    let rules = api.rules.clone();
    register(&mut host.engine, move |context, declare| api.call(context, declare));
    host.load(step.subject(), Limits::default())?;
    Ok(std::mem::take(&mut *rules.lock().unwrap()))
}

#[derive(Clone)]
struct Api {
    rules: Arc<Mutex<Rules>>,
    reruns: Arc<Reruns>,
    /// How many declarations there have been.
    turns: Arc<AtomicUsize>,
    /// The one declaration to heed, if not all.
    only: Option<usize>,
}

/// One call of a declaring function.
pub(super) struct Call<'a> {
    context: &'a NativeCallContext<'a>,
    origin: Origin,
    rules: &'a mut Rules,
    reruns: &'a Arc<Reruns>,
    turn: usize,
}

type Declaration<'a> = Box<dyn FnOnce(Call) -> Result<()> + 'a>;

/// Registers the functions of `build.rhai`, which hand their work to `run`.
pub(super) fn register(
    engine: &mut Engine,
    run: impl Fn(&NativeCallContext, Declaration) + Clone + Send + Sync + 'static,
) {
    /// Registers a method of [`Call`], with and without a last map of options.
    macro_rules! declare {
        ($name:ident($($argument:ident: $type:ty),* ; $options:ident)) => {
            declare!($name($($argument: $type,)* $options: Map));
            declare!($name($($argument: $type),*), Map::new());
        };
        ($name:ident($($argument:ident: $type:ty),*) $(, $last:expr)?) => {
            let run = run.clone();
            engine.register_fn(
                stringify!($name),
                move |context: NativeCallContext, $($argument: $type),*| -> ScriptResult<()> {
                    run(&context, Box::new(|call| call.$name($($argument,)* $($last)?)));
                    Ok(())
                },
            );
        };
    }
    declare!(shun(pattern: &str));
    declare!(keep(pattern: &str));
    declare!(embed(pattern: &str));
    declare!(pack_file(pattern: &str));
    declare!(settings(pattern: &str, settings: Map));
    declare!(variant(pattern: &str, settings: Map));
    declare!(budget(pattern: &str, limits: Map));
    declare!(derive(name: &str, source: &str; settings));
    declare!(atlas(name: &str, members: Dynamic; settings));
    declare!(scene_script(pattern: &str, script: &str; limits));
    declare!(generate(path: &str, function: FnPtr; limits));
    declare!(generate_each(pattern: &str, template: &str, function: FnPtr; limits));
    declare!(generate_folder(path: &str, function: FnPtr; limits));
}

impl Api {
    fn call(&self, context: &NativeCallContext, declare: Declaration) {
        let turn = self.turns.fetch_add(1, Ordering::Relaxed);
        if self.only.is_some_and(|only| only != turn) {
            return;
        }
        let (origin, reruns) = (Origin::of(context), &self.reruns);
        let rules = &mut *self.rules.lock().unwrap();
        if let Err(error) = declare(Call { context, origin: origin.clone(), rules, reruns, turn }) {
            reruns.modules.world().error(origin.blame(error));
        }
    }
}

impl Call<'_> {
    fn shun(self, pattern: &str) -> Result<()> {
        self.rules.shun.push(self.rule(pattern, ())?);
        Ok(())
    }

    fn keep(self, pattern: &str) -> Result<()> {
        self.rules.keep.push(self.rule(pattern, ())?);
        Ok(())
    }

    fn embed(self, pattern: &str) -> Result<()> {
        self.rules.embed.push(self.rule(pattern, ())?);
        Ok(())
    }

    fn pack_file(self, pattern: &str) -> Result<()> {
        self.rules.pack_files.push(self.rule(pattern, ())?);
        Ok(())
    }

    fn settings(self, pattern: &str, settings: Map) -> Result<()> {
        let layer = self.layer(&settings, Scope::AnyKind)?;
        self.rules.settings.push(self.rule(pattern, layer)?);
        Ok(())
    }

    fn variant(self, pattern: &str, settings: Map) -> Result<()> {
        let layer = self.layer(&settings, Scope::OneSource)?;
        self.rules.variants.push(self.rule(pattern, layer)?);
        Ok(())
    }

    fn budget(self, pattern: &str, limits: Map) -> Result<()> {
        for (key, limit) in limits {
            self.rules.budgets.push(self.rule(pattern, Budget::parse(&key, &limit.to_string())?)?);
        }
        Ok(())
    }

    fn derive(self, name: &str, source: &str, settings: Map) -> Result<()> {
        let layer = self.layer(&settings, Scope::OneSource)?;
        let (name, source) = (SourcePath::parse(name)?, format!("/{source}"));
        self.rules.derived.push(Derived { name, source, layer, origin: self.origin });
        Ok(())
    }

    fn atlas(self, name: &str, members: Dynamic, settings: Map) -> Result<()> {
        let patterns = members.try_cast_result::<rhai::Array>().unwrap_or_else(|one| vec![one]);
        let members = patterns.into_iter().map(|pattern| {
            let pattern = pattern.into_string().map_err(|_| {
                Diagnostic::new("an atlas's members are not text")
                    .hint("give a pattern, or a list of them")
            })?;
            self.rule(&pattern, ())
        });
        let atlas = Atlas {
            name: SourcePath::parse(name)?,
            members: members.collect::<Result<_>>()?,
            layer: self.layer(&settings, Scope::OneSource)?,
            origin: self.origin,
        };
        self.rules.atlases.push(atlas);
        Ok(())
    }

    fn scene_script(self, pattern: &str, script: &str, limits: Map) -> Result<()> {
        let folder = self.origin.file.clone().unwrap_or_default().folder();
        let rule =
            self.rule(pattern, (script_path(&folder, script)?, Limits::from_map(&limits)?))?;
        self.rules.scene_scripts.push(rule);
        Ok(())
    }

    fn generate(self, path: &str, function: FnPtr, limits: Map) -> Result<()> {
        self.generator(Outputs::File(path.into()), function, &limits)
    }

    fn generate_each(
        self,
        pattern: &str,
        template: &str,
        function: FnPtr,
        limits: Map,
    ) -> Result<()> {
        let outputs = Outputs::Each { pattern: pattern.into(), template: template.into() };
        self.generator(outputs, function, &limits)
    }

    fn generate_folder(self, path: &str, function: FnPtr, limits: Map) -> Result<()> {
        self.generator(Outputs::Folder(path.into()), function, &limits)
    }

    fn generator(self, outputs: Outputs, function: FnPtr, limits: &Map) -> Result<()> {
        let takes_source = matches!(outputs, Outputs::Each { .. });
        let limits = Limits::from_map(limits)?;
        let closure =
            Closure::new(self.context, self.reruns, &function, takes_source, limits, self.turn)?;
        let code = Code::Rhai(Box::new(closure));
        self.rules.generators.push(Generator { outputs, code, origin: self.origin });
        Ok(())
    }

    fn rule<T>(&self, pattern: &str, value: T) -> Result<Rule<T>> {
        Ok(Rule { pattern: Pattern::parse(pattern)?, value, origin: self.origin.clone() })
    }

    fn layer(&self, settings: &Map, scope: Scope) -> Result<Arc<Layer>> {
        let mut layer = Layer::new(scope);
        for (key, value) in settings {
            layer.add(key, written(value, 0)?, &self.origin)?;
        }
        Ok(Arc::new(layer))
    }
}

fn written(value: &Dynamic, depth: usize) -> Result<Written> {
    let inner = |item| written(item, depth + 1);
    Ok(if value.is_unit() {
        Written::Text(NONE.into())
    } else if let (Ok(items), 0..2) = (value.as_array_ref(), depth) {
        Written::List(items.iter().map(inner).collect::<Result<_>>()?)
    } else if let (Ok(entries), 0..2) = (value.as_map_ref(), depth) {
        let entries =
            entries.iter().map(|(key, item)| Ok((key.to_string(), written(item, depth + 1)?)));
        Written::Table(entries.collect::<Result<_>>()?)
    } else if value.is_string() || value.is_bool() || value.is_int() || value.is_float() {
        Written::Text(value.to_string())
    } else {
        return Err(Diagnostic::new(format!("a setting cannot be `{value}`"))
            .hint("give text, a number, true or false, or a list or map of those"));
    })
}
