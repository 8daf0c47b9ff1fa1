//! The files that steps see: those on disk, and those that generators made.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use asset_runtime::internal::{natural_order, nearest};

use crate::cache::{Blob, Cache};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::import::Content;
use crate::pattern::Pattern;
use crate::source_path::SourcePath;
use crate::sources::litter::is_litter;
use crate::sources::{Names, Sources};

#[derive(Clone)]
pub(crate) struct Files {
    pub sources: Arc<Sources>,
    cache: Arc<Cache>,
    /// A file whose generator failed holds that error.
    generated: BTreeMap<SourcePath, Result<Blob>>,
    /// What unfinished generators will or might make, with the index of each.
    promised: BTreeMap<SourcePath, usize>,
    possible: Vec<(Possible, usize)>,
    names: Arc<OnceLock<Names>>,
    listable: Arc<OnceLock<Vec<Listable>>>,
    suggestions: Arc<AtomicUsize>,
}

/// A path in lower case, the path, and the unfinished generator that makes it, if any.
type Listable = (String, SourcePath, Option<usize>);

/// Each suggestion looks at every file, and a renamed folder may ask for thousands.
const SUGGESTION_LIMIT: usize = 100;

/// Any path with this start and this end.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Possible {
    pub start: String,
    pub end: String,
}

impl Possible {
    pub fn below(folder: &SourcePath) -> Self {
        Self { start: folder.child("").to_string(), end: String::new() }
    }
}

/// The answer depends on the unfinished generator of this index.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pending(pub usize);

impl Files {
    pub fn new(sources: Arc<Sources>, cache: Arc<Cache>) -> Self {
        Self {
            sources,
            cache,
            generated: BTreeMap::new(),
            promised: BTreeMap::new(),
            possible: Vec::new(),
            names: Arc::default(),
            listable: Arc::default(),
            suggestions: Arc::default(),
        }
    }

    /// The same generated files, over another listing of the disk.
    pub fn over(&self, sources: Sources, cache: Arc<Cache>) -> Self {
        Self { generated: self.generated.clone(), ..Self::new(Arc::new(sources), cache) }
    }

    /// The files that are new, or may have other content.
    pub fn changed_since(&self, earlier: &Self) -> BTreeSet<SourcePath> {
        let generated = (self.generated.iter())
            .filter(|(path, file)| earlier.generated.get(*path) != Some(file))
            .map(|(path, _)| path);
        self.sources.changed_since(&earlier.sources).chain(generated).cloned().collect()
    }

    pub fn add_generated(&mut self, path: SourcePath, file: Result<Blob>) {
        self.generated.insert(path, file);
        (self.names, self.listable) = Default::default();
    }

    /// States what is still to be generated.
    pub fn await_generators(
        &mut self,
        promised: BTreeMap<SourcePath, usize>,
        possible: Vec<(Possible, usize)>,
    ) {
        (self.promised, self.possible) = (promised, possible);
        self.listable = Arc::default();
    }

    /// Every file that exists so far, in no useful order.
    pub fn paths(&self) -> impl Iterator<Item = &SourcePath> {
        self.sources.paths().chain(self.generated.keys())
    }

    pub fn contains(&self, path: &SourcePath) -> bool {
        self.sources.contains(path) || self.generated.contains_key(path)
    }

    pub fn size(&self, path: &SourcePath) -> u64 {
        let generated = || Some(self.generated.get(path)?.as_ref().ok()?.size);
        self.sources.size(path).or_else(generated).unwrap_or_default()
    }

    /// `None` if the file is absent.
    pub fn digest(&self, path: &SourcePath) -> Option<Result<Digest>> {
        let generated = || Some(self.generated.get(path)?.clone().map(|blob| blob.digest));
        self.sources.digest(path).or_else(generated)
    }

    /// `None` if the file is absent.
    pub fn read(&self, path: &SourcePath) -> Option<Result<Content>> {
        let generated =
            || Some(self.generated.get(path)?.clone().and_then(|blob| self.cache.get(blob)));
        self.sources.read(path).or_else(generated)
    }

    /// Succeeds once it is known what `path` holds, if anything. Generator `asking` does not wait
    /// for what it might make itself.
    pub fn settled(&self, path: &SourcePath, asking: Option<usize>) -> Result<(), Pending> {
        if self.contains(path) {
            return Ok(());
        }
        if let Some(&generator) = self.promised.get(path) {
            return Err(Pending(generator));
        }
        let path = path.as_str();
        self.none_possible(asking, |it| path.starts_with(&it.start) && path.ends_with(&it.end))
    }

    /// The files that match, in natural order, without litter, sidecars and the output of
    /// generator `asking`.
    pub fn list(
        &self,
        pattern: &Pattern,
        asking: Option<usize>,
    ) -> Result<Vec<SourcePath>, Pending> {
        self.none_possible(asking, |it| pattern.may_match(&it.start, &it.end))?;
        let (all, start) = (self.listable(), pattern.literal_start());
        let mut paths: Vec<SourcePath> = all
            [all.partition_point(|(folded, ..)| **folded < *start)..]
            .iter()
            .take_while(|(folded, ..)| folded.starts_with(start))
            .filter(|(_, path, maker)| {
                (maker.is_none() || *maker != asking) && pattern.matches(path)
            })
            .map(|(_, path, _)| path.clone())
            .collect();
        paths.sort_by(|a, b| natural_order(a.as_str(), b.as_str()));
        Ok(paths)
    }

    /// Sorted, so that a pattern need only look at the paths that start as it does.
    fn listable(&self) -> &[Listable] {
        self.listable.get_or_init(|| {
            let promised = self.promised.iter().map(|(path, &generator)| (path, Some(generator)));
            let mut all: Vec<Listable> = (self.paths().map(|path| (path, None)).chain(promised))
                .filter(|(path, _)| !is_litter(path) && path.sidecar_subject().is_none())
                .map(|(path, maker)| (path.as_str().to_lowercase(), path.clone(), maker))
                .collect();
            all.sort_unstable();
            all
        })
    }

    fn none_possible(
        &self,
        asking: Option<usize>,
        matters: impl Fn(&Possible) -> bool,
    ) -> Result<(), Pending> {
        let mut others = self.possible.iter().filter(|(_, generator)| Some(*generator) != asking);
        others.find(|(it, _)| matters(it)).map_or(Ok(()), |&(_, generator)| Err(Pending(generator)))
    }

    /// The file that `from` means by `reference`, even if the case is wrong.
    pub fn locate(&self, from: &SourcePath, reference: &str) -> Result<Option<SourcePath>> {
        let path = self.sources.follow(from, reference)?;
        Ok(if self.contains(&path) { Some(path) } else { self.names().in_any_case(&path).cloned() })
    }

    pub fn search(&self, from: &SourcePath, name: &str) -> Option<SourcePath> {
        self.names().nearest(from, name).cloned()
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::new(self.paths().filter(|it| !is_litter(it)).cloned()))
    }

    /// The error for a file that is not there.
    pub fn absent(&self, path: &SourcePath) -> Diagnostic {
        let error = Diagnostic::new(format!("there is no file `{path}`"));
        let may_suggest = self.suggestions.fetch_add(1, Ordering::Relaxed) < SUGGESTION_LIMIT;
        let candidates = self.paths().map(SourcePath::as_str).take_while(|_| may_suggest);
        match nearest(path.as_str(), candidates) {
            Some(other) => error.hint(format!("did you mean `{other}`?")),
            None => error.hint("check the path, or add the file"),
        }
    }
}
