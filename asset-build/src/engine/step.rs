//! One unit of cached work, and its one door to the outside.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::World;
use super::files::Pending;
use super::query::{Query, Read, TargetField};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::schema::Schema;
use crate::import::{self, Content, Inputs};
use crate::pattern::Pattern;
use crate::source_path::SourcePath;
use crate::target::Target;

/// A script that warns in a loop should not bury everything else.
const WARNING_LIMIT: usize = 100;

/// Answers the questions of an importer, a script or a generator, and records each one.
pub(crate) struct Step {
    world: Arc<World>,
    subject: SourcePath,
    /// The index of the generator that this step runs.
    generator: Option<usize>,
    log: Mutex<Log>,
}

#[derive(Default)]
pub(crate) struct Log {
    /// In the order of first asking, since a later question may follow from an earlier answer.
    pub reads: Vec<Read>,
    asked: HashSet<Query>,
    /// The files that may have been read without this step.
    lent: BTreeSet<SourcePath>,
    pub ingredients: BTreeSet<SourcePath>,
    pub warnings: Vec<Diagnostic>,
    pub scripts: Vec<SourcePath>,
    /// Set once an answer was not known yet. Whatever the step made of that is void.
    pub pending: Option<Pending>,
}

impl Step {
    pub fn new(world: &Arc<World>, subject: &SourcePath, generator: Option<usize>) -> Arc<Self> {
        let (world, subject) = (world.clone(), subject.clone());
        Arc::new(Self { world, subject, generator, log: Mutex::default() })
    }

    /// The file that this step imports or generates.
    pub fn subject(&self) -> &SourcePath {
        &self.subject
    }

    /// For what is not an input. Anything that shapes the result must go through [`Step::ask`].
    pub fn world(&self) -> &Arc<World> {
        &self.world
    }

    /// Makes the answer to `query` an input of this step.
    pub fn ask(&self, query: Query) -> Result<()> {
        if self.log.lock().unwrap().asked.contains(&query) {
            return Ok(());
        }
        let answer = self.world.answer(&query, self.generator);
        let mut log = self.log.lock().unwrap();
        match answer {
            Ok(answer) if log.asked.insert(query.clone()) => log.reads.push((query, answer)),
            Ok(_) => {}
            Err(pending) => {
                log.pending.get_or_insert(pending);
                return Err(Diagnostic::new("waiting for a generator"));
            }
        }
        Ok(())
    }

    /// Asks a question whose answer never has to wait.
    pub fn note(&self, query: Query) {
        let _ = self.ask(query);
    }

    /// Reads a file, or records that it is absent.
    pub fn read_if_present(&self, path: &SourcePath) -> Result<Option<Content>> {
        // Reading first lets the answer reuse the hash of these bytes.
        let content = self.world.files.read(path);
        self.ask(Query::File(path.clone()))?;
        content.transpose()
    }

    pub fn read(&self, path: &SourcePath) -> Result<Content> {
        self.read_if_present(path)?.ok_or_else(|| self.world.files.absent(path))
    }

    /// Reads a text file, with `\n` at the end of each line however it was saved.
    pub fn read_text(&self, path: &SourcePath) -> Result<String> {
        import::text_with_lf(&self.read(path)?).map_err(|error| error.in_file(path))
    }

    /// Where others can read a file that this step has read, if it lies on disk.
    pub fn lend(&self, path: &SourcePath) -> Option<Result<&Path>> {
        self.log.lock().unwrap().lent.insert(path.clone());
        self.world.files.sources.location(path)
    }

    pub fn exists(&self, path: &SourcePath) -> Result<bool> {
        self.ask(Query::File(path.clone()))?;
        Ok(self.world.files.contains(path))
    }

    /// The files that match, in natural order.
    pub fn list(&self, pattern: &str) -> Result<Vec<SourcePath>> {
        let pattern = Pattern::parse(pattern)?;
        self.ask(Query::List(pattern.as_str().into()))?;
        Ok(self.world.files.list(&pattern, self.generator).unwrap_or_default())
    }

    /// The target, of which only `field` may be used.
    pub fn target(&self, field: TargetField) -> &Target {
        self.note(Query::Target(field));
        &self.world.target
    }

    /// The type that the build script registered for a component.
    pub fn schema(&self, component: &str) -> Option<Schema> {
        self.note(Query::Component(component.into()));
        self.world.extensions.components.get(component).copied()
    }

    /// Notes that code of `script` runs in this step.
    pub fn note_script(&self, script: &SourcePath) {
        let scripts = &mut self.log.lock().unwrap().scripts;
        if !scripts.contains(script) {
            scripts.push(script.clone());
        }
    }

    /// Runs `work`, and also returns all that it asked, even what was asked before.
    pub fn observe<R>(&self, work: impl FnOnce() -> R) -> (R, Vec<Query>) {
        let swap = |reads, asked| {
            let log = &mut *self.log.lock().unwrap();
            (std::mem::replace(&mut log.reads, reads), std::mem::replace(&mut log.asked, asked))
        };
        let (reads, asked) = swap(Vec::new(), HashSet::new());
        let result = work();
        let queries: Vec<Query> = swap(reads, asked).0.into_iter().map(|read| read.0).collect();
        queries.iter().for_each(|query| self.note(query.clone()));
        (result, queries)
    }

    /// A warning that keeps its turn among those that this step prints, even if it is a repeat.
    pub fn print(&self, text: Diagnostic) {
        let turn = self.log.lock().unwrap().warnings.len();
        self.warn(text.printed_for(&self.subject, turn));
    }

    /// Runs `work`, whose warnings were given before.
    pub fn quietly<R>(&self, work: impl FnOnce() -> R) -> R {
        let count = self.log.lock().unwrap().warnings.len();
        let result = work();
        self.log.lock().unwrap().warnings.truncate(count);
        result
    }

    pub fn finish(&self) -> Log {
        let log: Log = std::mem::take(&mut self.log.lock().unwrap());
        // Reading a file that has changed meanwhile starts the run again.
        log.lent.iter().for_each(|path| drop(self.world.files.sources.read(path)));
        log
    }
}

impl Inputs for Step {
    fn locate(&self, from: &SourcePath, reference: &str) -> Result<Option<SourcePath>> {
        self.ask(Query::Locate { from: from.clone(), reference: reference.into() })?;
        let files = &self.world.files;
        let found = files.locate(from, reference)?;
        if let Some(path) = &found
            && *path != files.sources.follow(from, reference)?
        {
            let warning = Diagnostic::new(format!("`{reference}` is spelled `{path}` on disk"))
                .hint("make the two agree, since other tools on Linux will not find the file");
            self.warn(warning.in_file(from));
        }
        Ok(found)
    }

    fn search(&self, from: &SourcePath, name: &str) -> Option<SourcePath> {
        self.note(Query::Search { from: from.clone(), name: name.into() });
        self.world.files.search(from, name)
    }

    fn consume(&self, path: &SourcePath) -> Result<Content> {
        self.log.lock().unwrap().ingredients.insert(path.clone());
        self.read(path)
    }

    fn warn(&self, warning: Diagnostic) {
        let warnings = &mut self.log.lock().unwrap().warnings;
        if warnings.len() < WARNING_LIMIT {
            warnings.push(warning);
        }
    }
}
