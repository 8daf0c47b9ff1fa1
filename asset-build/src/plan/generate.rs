//! Runs generators, each once the files that it reads exist.
//!
//! Nobody declares an order. All that can run does, in waves: a generator that asks for a file
//! which another is still to make is set aside, and runs again in the next wave.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use asset_runtime::Kind;

use super::rules::{Code, Generator};
use super::template::Template;
use crate::cache::Blob;
use crate::context::Context;
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::engine::files::{Pending, Possible};
use crate::engine::memo::Run;
use crate::engine::pool::map_in_order;
use crate::engine::{Step, World};
use crate::extensions::Outputs;
use crate::import::{Imported, Product};
use crate::pattern::Pattern;
use crate::source_path::SourcePath;

/// The most files that all generators together may make.
const FILE_LIMIT: usize = 1_000_000;

/// What generators did, besides adding files to the world.
#[derive(Default)]
pub(super) struct Generated {
    /// Each source of a `generate_each`, and the file made from it.
    pub consumed: BTreeMap<SourcePath, SourcePath>,
    /// Each source of a Rust importer, and the file that is imported in its place.
    pub converted: BTreeMap<SourcePath, SourcePath>,
}

struct Task {
    /// The index of the generator.
    generator: usize,
    work: Work,
}

enum Work {
    File {
        path: SourcePath,
        source: Option<SourcePath>,
    },
    Folder(SourcePath),
    /// Becomes one `File` for each source, once the sources are known.
    Each(Pattern, Template),
}

struct Waves<'a> {
    world: Arc<World>,
    generators: &'a [Generator],
    /// Stands for all that `build.rhai` read.
    plan_key: Digest,
    tasks: Vec<Task>,
    made: usize,
    generated: Generated,
}

/// Returns the world with the generated files in it.
pub(super) fn run(
    world: Arc<World>,
    generators: &[Generator],
    plan_key: Digest,
) -> (Arc<World>, Generated) {
    let (tasks, made, generated) = Default::default();
    let mut waves = Waves { world, generators, plan_key, tasks, made, generated };
    for (index, generator) in generators.iter().enumerate() {
        match Work::of(&generator.outputs) {
            Ok(work) => waves.tasks.push(Task { generator: index, work }),
            Err(error) => waves.world.error(generator.origin.blame(error)),
        }
    }
    while !waves.tasks.is_empty() {
        waves.run_one();
    }
    if !generators.is_empty() {
        waves.announce();
    }
    (waves.world, waves.generated)
}

impl Work {
    fn of(outputs: &Outputs) -> Result<Self> {
        Ok(match outputs {
            Outputs::File(path) => Self::File { path: SourcePath::parse(path)?, source: None },
            Outputs::Folder(path) => Self::Folder(SourcePath::parse(path)?),
            Outputs::Each { pattern, template } => {
                Self::Each(Pattern::parse(pattern)?, Template::parse(template)?)
            }
            Outputs::Conversion { from, to } => Self::Each(
                Pattern::parse(&format!("**/*.{from}"))?,
                Template::parse(&format!("{{path}}.{to}"))?,
            ),
        })
    }

    fn name(&self) -> &str {
        match self {
            Self::File { path, .. } | Self::Folder(path) => path.as_str(),
            Self::Each(pattern, _) => pattern.as_str(),
        }
    }
}

/// What became of a task in one wave.
enum Progress {
    Ran(Arc<Run>),
    Listed(Vec<SourcePath>),
}

impl Waves<'_> {
    fn run_one(&mut self) {
        self.announce();
        let numbered: Vec<(usize, &Task)> = self.tasks.iter().enumerate().collect();
        let results = map_in_order(&numbered, |&(index, task)| self.attempt(index, task));

        let waits: Option<Vec<Pending>> =
            results.iter().map(|result| result.as_ref().err().copied()).collect();
        if let Some(waits) = waits {
            return self.break_cycle(&waits);
        }
        for (task, result) in std::mem::take(&mut self.tasks).into_iter().zip(results) {
            match result {
                Err(Pending(_)) => self.tasks.push(task),
                Ok(Progress::Ran(run)) => self.finish(&task, &run),
                Ok(Progress::Listed(sources)) => self.expand(&task, sources),
            }
        }
    }

    /// Tells the world which files are still to come.
    fn announce(&mut self) {
        let (mut promised, mut possible) = (BTreeMap::new(), Vec::new());
        for (index, task) in self.tasks.iter().enumerate() {
            match &task.work {
                Work::File { path, .. } => drop(promised.insert(path.clone(), index)),
                Work::Folder(path) => possible.push((Possible::below(path), index)),
                Work::Each(_, template) => possible.push((template.possible(), index)),
            }
        }
        Arc::make_mut(&mut self.world).files.await_generators(promised, possible);
    }

    fn attempt(&self, index: usize, task: &Task) -> Result<Progress, Pending> {
        let generator = &self.generators[task.generator];
        let (subject, source) = match &task.work {
            Work::File { path, source } => (path, source.as_ref()),
            Work::Folder(path) => (path, None),
            Work::Each(pattern, _) => {
                return self.world.files.list(pattern, Some(index)).map(Progress::Listed);
            }
        };
        let is_folder = matches!(task.work, Work::Folder(_));
        let code = match &generator.code {
            Code::Rhai(closure) => {
                closure.key.unwrap_or_else(|| Digest::of(&(self.plan_key, task.generator)))
            }
            // `main` may choose its generators by the target, unseen by any step.
            Code::Rust(_) => Digest::of(&(self.world.program(), &*self.world.target)),
        };
        let work = |step: &Arc<Step>| {
            let files = match &generator.code {
                Code::Rhai(closure) if is_folder => closure.folder(step)?,
                Code::Rhai(closure) => vec![(String::new(), closure.file(step, source)?)],
                Code::Rust(generate) => {
                    generate(&Context::new(step.clone()), source.map_or("", SourcePath::as_str))?
                }
            };
            let product =
                |(name, bytes)| Product { label: Some(name), ..Product::new(Kind::Bytes, bytes) };
            Ok(Imported { products: files.into_iter().map(product).collect(), images: Vec::new() })
        };
        let key = Digest::of(&("generate", code, subject, source, is_folder));
        self.world.run(key, subject, Some(index), &work).map(Progress::Ran)
    }

    fn expand(&mut self, task: &Task, sources: Vec<SourcePath>) {
        let (Work::Each(pattern, template), generator) =
            (&task.work, &self.generators[task.generator])
        else {
            return;
        };
        let converts = matches!(generator.outputs, Outputs::Conversion { .. });
        if sources.is_empty() && !converts {
            self.world.warn(generator.origin.blame(pattern.matches_nothing()));
        }
        for source in sources {
            match template.fill(&source) {
                Ok(path) => {
                    let generated = &mut self.generated;
                    let record =
                        if converts { &mut generated.converted } else { &mut generated.consumed };
                    record.insert(source.clone(), path.clone());
                    let work = Work::File { path, source: Some(source) };
                    self.tasks.push(Task { generator: task.generator, work });
                }
                Err(error) => self.world.error(generator.origin.blame(error)),
            }
        }
    }

    fn finish(&mut self, task: &Task, run: &Run) {
        let origin = &self.generators[task.generator].origin;
        for warning in &run.warnings {
            self.world.warn(task.blame(origin.blame(warning.clone())));
        }
        let output = match &run.output {
            Ok(output) => output,
            Err(error) => return self.fail(task, error.clone()),
        };
        let subject = SourcePath::composed(task.work.name());
        for product in &output.products {
            let name = product.label.as_deref().unwrap_or_default();
            let path = SourcePath::parse(name).map(|inner| match inner.as_str() {
                "" => subject.clone(),
                inner => subject.child(inner),
            });
            if let Err(error) = path.and_then(|path| self.add(path, Ok(product.blob))) {
                self.world.error(task.blame(origin.blame(error)));
            }
        }
    }

    /// Whatever reads the file of a failed generator fails with the same error, which shows once.
    fn fail(&mut self, task: &Task, error: Diagnostic) {
        let error = match (&task.work, error.file()) {
            (Work::File { source: Some(source), .. }, Some(file)) if file != source.as_str() => {
                error.context(format_args!("for `{source}`"))
            }
            _ => error,
        };
        let error = task.blame(self.generators[task.generator].origin.blame(error));
        self.world.error(error.clone());
        if let Work::File { path, .. } = &task.work {
            let _ = self.add(path.clone(), Err(error));
        }
    }

    fn add(&mut self, path: SourcePath, file: Result<Blob>) -> Result<()> {
        self.made += 1;
        if self.made > FILE_LIMIT {
            return Err(Diagnostic::new(format!("generators made more than {FILE_LIMIT} files"))
                .hint("look for a loop that does not end"));
        }
        if path.as_str().is_empty() {
            return Err(Diagnostic::new("a generated file has no name").hint("give it one"));
        }
        let files = &mut Arc::make_mut(&mut self.world).files;
        if files.contains(&path) {
            let other = if files.sources.contains(&path) {
                "also lies on disk"
            } else {
                "is generated twice"
            };
            return Err(Diagnostic::new(format!("`{path}` {other}"))
                .hint("give each file a name of its own"));
        }
        files.add_generated(path, file);
        Ok(())
    }

    /// Every task waits for another, so following the waits from any of them leads into a cycle.
    fn break_cycle(&mut self, waits: &[Pending]) {
        let mut seen = BTreeSet::new();
        let follow =
            |start| std::iter::successors(Some(start), |&index: &usize| Some(waits[index].0));
        let first = follow(0).find(|&index| !seen.insert(index)).expect("the waits are endless");
        let cycle: Vec<usize> = [first]
            .into_iter()
            .chain(follow(first).skip(1).take_while(|&index| index != first))
            .collect();

        let names: Vec<&str> =
            cycle.iter().chain([&first]).map(|&index| self.tasks[index].work.name()).collect();
        let error = Diagnostic::new(format!("generators form a cycle: {}", names.join(" -> ")))
            .hint("have one of them stop reading the other's file, or narrow its pattern");
        let error = self.tasks[first]
            .blame(self.generators[self.tasks[first].generator].origin.blame(error));
        self.world.error(error.clone());
        for (index, task) in std::mem::take(&mut self.tasks).into_iter().enumerate() {
            match task.work {
                _ if !cycle.contains(&index) => self.tasks.push(task),
                Work::File { path, .. } => drop(self.add(path, Err(error.clone()))),
                _ => {}
            }
        }
    }
}

impl Task {
    /// A generator in Rust has no place in a script, so its errors go to its source or its output.
    fn blame(&self, error: Diagnostic) -> Diagnostic {
        match &self.work {
            Work::File { source: Some(source), .. } => error.in_file(source),
            work => error.in_file(&SourcePath::composed(work.name())),
        }
    }
}
