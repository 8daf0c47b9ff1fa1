//! Runs generators, each once the files that it reads exist.
//!
//! Nobody declares an order. All that can run does, in waves: a generator that asks for a file
//! which another is still to make is set aside, and runs again in the next wave.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use asset_runtime::Kind;

use super::rules::{Code, Rules};
use super::template::Template;
use crate::cache::Blob;
use crate::context::Context;
use crate::cook::Depth;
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
use crate::sources::litter::is_litter;

/// Generators that feed each other can double the files at each step.
const MAX_FILES: usize = 100_000;

/// What generators did, besides adding files to the world.
#[derive(Default)]
pub(super) struct Generated {
    /// Each source of a `generate_each`, and the file made from it.
    pub consumed: BTreeMap<SourcePath, SourcePath>,
    /// Each source of a Rust importer, and the file that is imported in its place.
    pub converted: BTreeMap<SourcePath, SourcePath>,
    /// Each run, with the file or folder that it makes.
    pub runs: Vec<(SourcePath, Arc<Run>)>,
}

/// One call of a generator.
struct Task {
    /// The index of the generator.
    generator: usize,
    path: SourcePath,
    is_folder: bool,
    source: Option<SourcePath>,
}

/// A `generate_each` or an importer. It gives a task for each match, as soon as that name is known.
struct Each {
    generator: usize,
    pattern: Pattern,
    template: Template,
    converts: bool,
    has_matched: bool,
}

struct Waves<'a> {
    world: Arc<World>,
    rules: &'a Rules,
    /// Stands for all that `build.rhai` read.
    plan_key: Digest,
    depth: Depth,
    eaches: Vec<Each>,
    tasks: Vec<Task>,
    /// How many files are made or promised.
    files: usize,
    /// Whatever reads the file of a failed generator fails with the same error, which shows once.
    failures: BTreeSet<Diagnostic>,
    generated: Generated,
}

/// Returns the world with the generated files in it.
pub(super) fn run(
    world: Arc<World>,
    rules: &Rules,
    plan_key: Digest,
    depth: Depth,
) -> (Arc<World>, Generated) {
    if rules.generators.is_empty() {
        return (world, Generated::default());
    }
    let mut waves = Waves {
        world,
        rules,
        plan_key,
        depth,
        eaches: Vec::new(),
        tasks: Vec::new(),
        files: 0,
        failures: BTreeSet::new(),
        generated: Generated::default(),
    };
    for (index, generator) in rules.generators.iter().enumerate() {
        if let Err(error) = waves.declare(index, &generator.outputs) {
            waves.world.error(generator.origin.blame(error));
        }
    }
    let files = waves.tasks.iter().filter(|task| !task.is_folder).map(|task| &task.path);
    let known: BTreeSet<SourcePath> = waves.world.files.paths().chain(files).cloned().collect();
    known.iter().for_each(|path| waves.offer(path, &mut Vec::new()));

    waves.announce();
    while !waves.tasks.is_empty() {
        waves.run_one();
        waves.announce();
    }
    for each in waves.eaches.iter().filter(|each| !each.has_matched && !each.converts) {
        let origin = &rules.generators[each.generator].origin;
        waves.world.warn(origin.blame(each.pattern.matches_nothing()));
    }
    (waves.world, waves.generated)
}

impl Waves<'_> {
    fn declare(&mut self, generator: usize, outputs: &Outputs) -> Result<()> {
        let each = |pattern: &str, template: &str, converts| -> Result<Each> {
            let (pattern, template) = (Pattern::parse(pattern)?, Template::parse(template)?);
            Ok(Each { generator, pattern, template, converts, has_matched: false })
        };
        match outputs {
            Outputs::File(path) | Outputs::Folder(path) => {
                let is_folder = matches!(outputs, Outputs::Folder(_));
                let path = SourcePath::parse(path)?;
                self.count_file()?;
                self.tasks.push(Task { generator, path, is_folder, source: None });
            }
            Outputs::Each { pattern, template } => {
                self.eaches.push(each(pattern, template, false)?)
            }
            Outputs::Conversion { from, to } => {
                self.eaches.push(each(&format!("**/*.{from}"), &format!("{{path}}.{to}"), true)?);
            }
        }
        Ok(())
    }

    /// Plans all that will be made from `source`, and from that in turn. `lineage` holds each file
    /// that led to this one, with the index of the [`Each`] that took it.
    fn offer(&mut self, source: &SourcePath, lineage: &mut Vec<(SourcePath, usize)>) {
        if is_litter(source) || source.sidecar_subject().is_some() {
            return;
        }
        for index in 0.. {
            let Some(each) = self.eaches.get_mut(index) else { return };
            let is_own = lineage.last().is_some_and(|&(_, maker)| maker == index);
            if is_own
                || !each.pattern.matches(source)
                || (each.converts && self.rules.shuns(source))
            {
                continue;
            }
            each.has_matched = true;
            let (generator, converts) = (each.generator, each.converts);
            let path = match lineage.iter().position(|&(_, taker)| taker == index) {
                Some(first) => Err(cycle(lineage[first..].iter().map(|it| &it.0).chain([source]))),
                None => each.template.fill(source),
            };
            let path = match path.and_then(|path| self.count_file().map(|()| path)) {
                Ok(path) => path,
                Err(error) => {
                    // Going on would say the same of each source, in each order of the generators.
                    self.eaches.clear();
                    return self.world.error(self.rules.generators[generator].origin.blame(error));
                }
            };

            let Generated { consumed, converted, .. } = &mut self.generated;
            if converts { converted } else { consumed }.insert(source.clone(), path.clone());
            lineage.push((source.clone(), index));
            self.offer(&path, lineage);
            lineage.pop();
            self.tasks.push(Task {
                generator,
                path,
                is_folder: false,
                source: Some(source.clone()),
            });
        }
    }

    fn count_file(&mut self) -> Result<()> {
        self.files += 1;
        check_count(self.files)
    }

    /// Tells the world which files are still to come.
    fn announce(&mut self) {
        if self.files > MAX_FILES {
            self.tasks.clear();
        }
        self.list_unneeded();
        let (mut promised, mut possible) = (BTreeMap::new(), Vec::new());
        for (index, task) in self.tasks.iter().enumerate() {
            if task.is_folder {
                possible.extend(self.descendants(&task.path).into_iter().map(|it| (it, index)));
            } else {
                promised.insert(task.path.clone(), index);
            }
        }
        Arc::make_mut(&mut self.world).files.await_generators(promised, possible);
    }

    /// Gives up the tasks of the files that need only be listed.
    fn list_unneeded(&mut self) {
        let is_unneeded = |task: &mut Task| !task.is_folder && !self.depth.needs(&task.path);
        let unneeded: Vec<Task> = self.tasks.extract_if(.., is_unneeded).collect();
        for task in unneeded {
            let _ = self.add(task.path, Err(Diagnostic::new("this file is listed, but not made")));
        }
    }

    /// What is known of the files of a folder that is still to be made, and of all made from them.
    fn descendants(&self, folder: &SourcePath) -> Vec<Possible> {
        const MAX_TOLD_APART: usize = 1000;
        let mut found = Vec::new();
        let mut open = vec![(Possible::below(folder), Vec::new())];
        while let Some((source, takers)) = open.pop() {
            if found.len() == MAX_TOLD_APART {
                return vec![Possible::below(&SourcePath::default())];
            }
            for (index, each) in self.eaches.iter().enumerate() {
                if !takers.contains(&index) && each.pattern.may_match(&source.start, &source.end) {
                    let made = each.template.possible(&source);
                    if !found.contains(&made) && open.iter().all(|(other, _)| *other != made) {
                        open.push((made, [&takers[..], &[index]].concat()));
                    }
                }
            }
            found.push(source);
        }
        found
    }

    fn run_one(&mut self) {
        let numbered: Vec<(usize, &Task)> = self.tasks.iter().enumerate().collect();
        self.world.prefetch(numbered.iter().map(|&(index, task)| (self.key(task), Some(index))));
        let results = map_in_order(&numbered, |&(index, task)| self.attempt(index, task));

        let waits = results.iter().map(|result| result.as_ref().err().copied());
        if let Some(waits) = waits.collect::<Option<Vec<Pending>>>() {
            return self.break_cycle(&waits);
        }
        for (task, result) in std::mem::take(&mut self.tasks).into_iter().zip(results) {
            match result {
                Ok(run) => self.finish(&task, &run),
                Err(Pending(_)) => self.tasks.push(task),
            }
        }
    }

    fn attempt(&self, index: usize, task: &Task) -> Result<Arc<Run>, Pending> {
        let Task { generator, path, is_folder, source } = task;
        let code = &self.rules.generators[*generator].code;
        let work = |step: &Arc<Step>| {
            let files = match code {
                Code::Rhai(closure) if *is_folder => closure.folder(step)?,
                Code::Rhai(closure) => vec![(String::new(), closure.file(step, source.as_ref())?)],
                Code::Rust(generate) => {
                    let source = source.as_ref().map_or("", SourcePath::as_str);
                    generate(&Context::new(step.clone()), source)?
                }
            };
            check_count(files.len())?;
            let product =
                |(name, bytes)| Product { label: Some(name), ..Product::new(Kind::Bytes, bytes) };
            Ok(Imported { products: files.into_iter().map(product).collect(), images: Vec::new() })
        };
        self.world.run(self.key(task), path, Some(index), &work)
    }

    fn key(&self, Task { generator, path, is_folder, source }: &Task) -> Digest {
        let code_key = match &self.rules.generators[*generator].code {
            Code::Rhai(closure) => {
                closure.key.unwrap_or_else(|| Digest::of(&(self.plan_key, generator)))
            }
            Code::Rust(_) => {
                // Those in Rust come last, so an edit of `build.rhai` leaves this number alone.
                let from_end = self.rules.generators.len() - generator;
                Digest::of(&(self.world.user_code(), from_end))
            }
        };
        Digest::of(&("generate", code_key, path, source, is_folder))
    }

    fn finish(&mut self, task: &Task, run: &Arc<Run>) {
        self.generated.runs.push((task.path.clone(), run.clone()));
        for warning in &run.warnings {
            self.world.warn(self.blame(task, warning.clone()));
        }
        let output = match &run.output {
            Ok(output) => output,
            Err(error) => return self.fail(task, error.clone()),
        };
        for product in &output.products {
            let added = if task.is_folder {
                let path = inside(&task.path, product.label.as_deref().unwrap_or_default());
                path.and_then(|path| {
                    self.count_file()?;
                    self.add(path.clone(), Ok(product.blob))?;
                    self.offer(&path, &mut Vec::new());
                    Ok(())
                })
            } else {
                self.add(task.path.clone(), Ok(product.blob))
            };
            if let Err(error) = added {
                self.world.error(self.blame(task, error));
            }
        }
    }

    fn fail(&mut self, task: &Task, mut error: Diagnostic) {
        if !self.failures.contains(&error) {
            error = self.blame(task, error);
            if let Some(source) =
                task.source.as_ref().filter(|it| error.file() != Some(it.as_str()))
            {
                error = error.context(format_args!("for `{source}`"));
            }
            self.failures.insert(error.clone());
            self.world.error(error.clone());
        }
        if !task.is_folder {
            let _ = self.add(task.path.clone(), Err(error));
        }
    }

    /// A generator in Rust has no place in a script, so its errors go to its source or its output.
    fn blame(&self, task: &Task, error: Diagnostic) -> Diagnostic {
        let error = self.rules.generators[task.generator].origin.blame(error);
        error.in_file(task.source.as_ref().unwrap_or(&task.path))
    }

    fn add(&mut self, path: SourcePath, file: Result<Blob>) -> Result<()> {
        if path.as_str().is_empty() {
            return Err(Diagnostic::new("a generated file has no name").hint("give it one"));
        }
        let files = &mut Arc::make_mut(&mut self.world).files;
        if files.contains(&path) {
            let on_disk = files.sources.contains(&path);
            let fault = if on_disk { "also lies on disk" } else { "is generated twice" };
            let error = Diagnostic::new(format!("`{path}` {fault}"));
            return Err(error.hint("give each file a name of its own"));
        }
        files.add_generated(path, file);
        Ok(())
    }

    /// Every task waits for another, so following the waits from any of them leads into a cycle.
    fn break_cycle(&mut self, waits: &[Pending]) {
        let mut trail = vec![0];
        let members = loop {
            let Pending(next) = waits[trail[trail.len() - 1]];
            match trail.iter().position(|&index| index == next) {
                Some(start) => break &trail[start..],
                None => trail.push(next),
            }
        };
        let first = members[0];
        let error = cycle(members.iter().chain([&first]).map(|&index| &self.tasks[index].path));
        let error = self.blame(&self.tasks[first], error);
        self.failures.insert(error.clone());
        self.world.error(error.clone());
        for (index, task) in std::mem::take(&mut self.tasks).into_iter().enumerate() {
            if members.contains(&index) {
                self.fail(&task, error.clone());
            } else {
                self.tasks.push(task);
            }
        }
    }
}

fn check_count(files: usize) -> Result<()> {
    if files > MAX_FILES {
        let error = Diagnostic::new(format!("generators make more than {MAX_FILES} files"));
        return Err(error.hint("narrow their patterns, or join small files into larger ones"));
    }
    Ok(())
}

fn cycle<'a>(paths: impl Iterator<Item = &'a SourcePath>) -> Diagnostic {
    let names: Vec<&str> = paths.map(SourcePath::as_str).collect();
    Diagnostic::new(format!("generators form a cycle: {}", names.join(" -> ")))
        .hint("have one of them stop reading the other's file, or narrow its pattern")
}

/// The path of one file of a generated folder.
fn inside(folder: &SourcePath, name: &str) -> Result<SourcePath> {
    match SourcePath::parse(name) {
        Ok(inner) if !inner.as_str().is_empty() => Ok(folder.child(inner.as_str())),
        _ => Err(Diagnostic::new(format!("`{name}` is not a name inside `{folder}`"))
            .hint("name each file relative to the folder, as in `a.txt` or `deeper/a.txt`")),
    }
}
