//! Decides what there is to build: runs `build.rhai` and its generators, and reads the sidecars.
//!
//! The result is plain data. A fault in one source goes to the world's tally, and that source is
//! left out, so that one run finds all faults.

mod generate;
mod job;
pub(crate) mod layer;
mod portable;
pub(crate) mod recipe;
pub(crate) mod resolve;
pub(crate) mod rules;
mod sidecar;
pub(crate) mod source;
mod template;
mod withheld;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use job::Job;
use rayon::prelude::*;
use recipe::Importer;
use rules::{Atlas, Code, Derived, Generator, Rule, Rules};
use sidecar::Sidecar;
use source::{Input, Source, Sources};
pub(crate) use withheld::Withheld;

use crate::cook::Depth;
use crate::cook::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::engine::memo::{Run, catch_panic};
use crate::engine::query::Read;
use crate::engine::{Step, World};
use crate::import::slot::Quirk;
use crate::script::Origin;
use crate::script::build_file::{self, BUILD_FILE};
use crate::source_path::SourcePath;
use crate::sources::litter::{is_litter, is_source_art};

pub(crate) struct Plan {
    /// With the generated files.
    pub world: Arc<World>,
    /// The plain path of each source, unless it is withheld, and then each variant.
    pub jobs: Vec<Arc<Job>>,
    pub withheld: BTreeMap<SourcePath, Withheld>,
    /// Each member of an atlas, and that atlas.
    pub sprites: BTreeMap<SourcePath, SourcePath>,
    /// False if a call in `build.rhai` was wrong, and so left out.
    pub has_all_rules: bool,
    /// The run of each generator, with the file or folder that it makes.
    pub generators: Vec<(SourcePath, Arc<Run>)>,
    /// Each file that a generator took as an ingredient, and what that makes.
    consumed: BTreeMap<SourcePath, SourcePath>,
    sources: Sources,
    stacks: job::Stacks,
}

impl Plan {
    pub fn make(world: &Arc<World>, depth: Depth) -> Result<Self> {
        let mut plan = Self::without_jobs(world, depth)?;
        let world = plan.world.clone();
        let add_jobs = || {
            plan.check_patterns();
            plan.add_jobs(plan.names().cloned().collect());
        };
        rayon::join(add_jobs, || check_portability(&world));
        Ok(plan)
    }

    /// The plan with only the jobs of these sources.
    pub fn part(world: &Arc<World>, names: Vec<SourcePath>) -> Result<Self> {
        let mut plan = Self::without_jobs(world, Depth::Full)?;
        plan.add_jobs(names);
        Ok(plan)
    }

    fn without_jobs(world: &Arc<World>, depth: Depth) -> Result<Self> {
        let (rules, reads) = read_rules(world)?;
        let has_all_rules = !world.has_errors();
        let (world, generated) = generate::run(world.clone(), &rules, Digest::of(&reads), depth);
        check_reads(&world, &reads)?;

        let sources = Sources {
            rules,
            sidecars: BTreeMap::new(),
            broken: BTreeMap::new(),
            converted: generated.converted,
            atlases: BTreeMap::new(),
            derived: BTreeMap::new(),
        };
        let mut plan = Self {
            world,
            jobs: Vec::new(),
            withheld: BTreeMap::new(),
            sprites: BTreeMap::new(),
            has_all_rules,
            generators: generated.runs,
            consumed: generated.consumed,
            sources,
            stacks: job::Stacks::default(),
        };
        plan.add_declared();
        Ok(plan)
    }

    /// What `name` is made from, whether or not it ships.
    pub fn source(&self, name: &SourcePath) -> Result<Source> {
        if !self.has_source(name) {
            self.sources.check_sidecar(name)?;
            return Err(self.world.files.absent(name));
        }
        self.sources.get(&self.world.files, name)
    }

    pub fn budgets(&self) -> &[Rule<Budget>] {
        &self.sources.rules.budgets
    }

    pub fn pack_file_rules(&self) -> &[Rule<()>] {
        &self.sources.rules.pack_files
    }

    /// Whether the assets of `name` stay in the binary although there are pack files.
    pub fn embeds(&self, name: &SourcePath) -> bool {
        rules::matching(&self.sources.rules.embed, name).next().is_some()
    }

    pub fn has_source(&self, name: &SourcePath) -> bool {
        self.sources.exists(&self.world.files, name)
    }

    pub fn keeps(&self, name: &SourcePath) -> bool {
        self.sources.rules.keeps(name)
    }

    /// Whether the game must act as if there were no such file.
    pub fn shuns(&self, name: &SourcePath) -> bool {
        self.sources.rules.shuns(name)
            || ((is_litter(name) || is_source_art(name))
                && !self.keeps(name)
                && !self.sources.converted.contains_key(name))
    }

    fn report<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.world.error(error)).ok()
    }

    /// Reads the sidecars, and adds the names that are no files: derived assets and atlases.
    fn add_declared(&mut self) {
        let step = Step::new(&self.world, &SourcePath::default(), None);
        let mut derived = std::mem::take(&mut self.sources.rules.derived);
        for path in step.world().files.paths() {
            let Some(name) = path.sidecar_subject().filter(|_| !is_litter(path)) else { continue };
            match Sidecar::read(&step, path) {
                Ok(Sidecar { source: Some((source, origin)), layer, scene_key, .. }) => {
                    self.report(scene_key.map_or(Ok(()), |key| Err(misplaced(&key))));
                    derived.push(Derived { name, source, layer, origin });
                }
                Ok(sidecar) => drop(self.sources.sidecars.insert(name, sidecar)),
                Err(error) => {
                    self.world.error(error.clone());
                    self.sources.broken.insert(name, error);
                }
            }
        }
        for derived in derived {
            if self.claim(&derived.name, &derived.origin) {
                self.sources.derived.insert(derived.name.clone(), derived);
            }
        }
        let atlases = std::mem::take(&mut self.sources.rules.atlases);
        for atlas in &atlases {
            if self.claim(&atlas.name, &atlas.origin) {
                self.add_atlas(atlas);
            }
        }
        self.sources.rules.atlases = atlases;

        for (name, sidecar) in &self.sources.sidecars {
            if !self.sources.exists(&self.world.files, name)
                && !self.sources.rules.shuns(&sidecar.path)
            {
                let warning = self.world.files.absent(name).context("this sidecar has no effect");
                self.world.warn(warning.in_file(&sidecar.path));
            }
        }
    }

    fn claim(&self, name: &SourcePath, origin: &Origin) -> bool {
        let free = !self.sources.exists(&self.world.files, name) && !name.as_str().is_empty();
        if !free {
            let error = Diagnostic::new(format!("the name `{name}` is taken"));
            self.world.error(origin.blame(error.hint("give this asset another name")));
        }
        free
    }

    fn add_atlas(&mut self, atlas: &Atlas) {
        let lists = atlas
            .members
            .iter()
            .map(|rule| self.world.files.list(&rule.pattern, None).unwrap_or_default());
        let mut members: Vec<SourcePath> = lists.flatten().collect();
        members
            .retain(|path| Importer::by_extension(path) == Importer::Texture && !self.shuns(path));
        members.sort_by(|a, b| asset_runtime::internal::natural_order(a.as_str(), b.as_str()));
        members.dedup();
        for member in &members {
            if let Some(other) = self.sprites.insert(member.clone(), atlas.name.clone()) {
                let error =
                    Diagnostic::new(format!("`{member}` is already in the atlas `{other}`"));
                self.world.error(atlas.origin.blame(error.hint("narrow one of the two patterns")));
            }
        }
        self.sources.atlases.insert(atlas.name.clone(), (members, atlas.layer.clone()));
    }

    fn names(&self) -> impl Iterator<Item = &SourcePath> {
        self.world
            .files
            .paths()
            .chain(self.sources.atlases.keys())
            .chain(self.sources.derived.keys())
    }

    fn check_patterns(&self) {
        for (pattern, origin) in self.sources.rules.patterns() {
            if !self.names().any(|name| pattern.matches(name)) {
                self.world.warn(origin.blame(pattern.matches_nothing()));
            }
        }
    }

    /// Notes which of `names` are withheld, and returns those that are not shunned.
    fn select(&mut self, mut names: Vec<SourcePath>) -> Vec<SourcePath> {
        let stand_ins: BTreeSet<&SourcePath> = self.sources.converted.values().collect();
        let mut withheld = BTreeMap::new();
        names.retain(|name| {
            if stand_ins.contains(name) {
                return false;
            }
            let is_shunned = self.shuns(name);
            let reason = match () {
                () if is_shunned && is_litter(name) => None,
                () if is_shunned && self.sources.rules.shuns(name) => Some(Withheld::Shunned),
                () if is_shunned => Some(Withheld::SourceArt),
                () if self.keeps(name) => None,
                () if name.extension() == "rhai" => Some(Withheld::Script),
                () if name.sidecar_subject().is_some() => Some(Withheld::Sidecar),
                () => self.consumed.get(name).cloned().map(Withheld::ConsumedBy),
            };
            withheld.extend(reason.map(|reason| (name.clone(), reason)));
            !is_shunned
        });
        self.withheld = withheld;
        names
    }

    fn add_jobs(&mut self, names: Vec<SourcePath>) {
        let names = self.select(names);
        let shipped = names.par_iter().filter(|name| !self.withheld.contains_key(*name));
        let job = |name| {
            let source = self.report(self.source(name))?;
            self.report(match (self.sprites.contains_key(name), self.keeps(name)) {
                (false, _) => self.plain(source).and_then(|job| self.check_sidecar(job)),
                (true, true) => {
                    self.variant(source, &Arc::new(layer::Layer::new(layer::Scope::AnyKind)))
                }
                (true, false) => return None,
            })
        };
        let mut jobs: Vec<Arc<Job>> = shipped.filter_map(job).map(Arc::new).collect();
        for rule in &self.sources.rules.variants {
            let is_asset = |name: &&SourcePath| {
                !matches!(self.withheld.get(*name), Some(Withheld::Script | Withheld::Sidecar))
            };
            let matches = names.iter().filter(|name| rule.pattern.matches(name)).filter(is_asset);
            let variants: Vec<Result<Job>> =
                matches.map(|name| self.variant(self.source(name)?, &rule.value)).collect();
            // Among the sources of a pattern, the settings are for the kinds that have them.
            if variants.iter().any(Result::is_ok) {
                jobs.extend(variants.into_iter().flatten().map(Arc::new));
            } else {
                variants.into_iter().filter_map(Result::err).for_each(|it| self.world.error(it));
            }
        }
        self.jobs = jobs;
    }

    fn check_sidecar(&self, job: Job) -> Result<Job> {
        let key = self
            .sources
            .sidecars
            .get(&job.source.name)
            .and_then(|sidecar| sidecar.scene_key.as_ref());
        match key {
            Some(key)
                if job.source.importer != Importer::Scene
                    || self.sources.derived.contains_key(&job.source.name) =>
            {
                Err(misplaced(key))
            }
            _ => Ok(job),
        }
    }

    fn image_is(&self, input: &Input, quirk: Quirk) -> Result<bool> {
        #[cfg(feature = "texture")]
        return crate::cook::import::image_is(&self.world, input, quirk);
        #[cfg(not(feature = "texture"))]
        Ok(false)
    }
}

fn check_portability(world: &World) {
    let on_disk = world.files.sources.paths().filter(|path| !is_litter(path));
    portable::check(on_disk).into_iter().for_each(|warning| world.warn(warning));
}

/// The rules of `build.rhai` and of the build script, and all that was read to get them.
fn read_rules(world: &Arc<World>) -> Result<(Rules, Vec<Read>)> {
    let step = Step::new(world, &SourcePath::composed(BUILD_FILE), None);
    let rules =
        crate::abort::naming(step.subject(), || catch_panic(|| build_file::evaluate(&step)));
    let log = step.finish();
    log.warnings.into_iter().for_each(|warning| world.warn(warning.in_file(step.subject())));

    let mut rules = rules.map_err(|error| error.in_file(step.subject()))?;
    rules.generators.extend(world.extensions.generators.iter().map(|(outputs, generate)| {
        Generator {
            outputs: outputs.clone(),
            code: Code::Rust(generate.clone()),
            origin: Origin::default(),
        }
    }));
    Ok((rules, log.reads))
}

/// `build.rhai` runs before its generators. Reading what they make is a cycle, but a listing simply
/// shows the files on disk.
fn check_reads(world: &World, reads: &[Read]) -> Result<()> {
    let mut files = reads.iter().filter_map(|(query, _)| query.file());
    let generated = files.find(|it| world.files.contains(it) && !world.files.sources.contains(it));
    generated.map_or(Ok(()), |path| {
        let error = Diagnostic::new(format!(
            "`{path}` is generated, which happens after build.rhai has run"
        ));
        Err(error.hint("read it inside a generator").in_file(&SourcePath::composed(BUILD_FILE)))
    })
}

fn misplaced((key, origin): &(&str, Origin)) -> Diagnostic {
    let error = Diagnostic::new(format!("only the sidecar of a scene file can have `{key}`"));
    origin.blame(error.hint("move it there, or remove it"))
}
