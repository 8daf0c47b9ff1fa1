//! Remembers when each step last ran, and why.
//!
//! The cache cannot tell that, since a changed source leads to another key. Nothing here affects a
//! product. A build in which little runs only adds to a short log, and does not read the rest.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Listing;
use crate::cache::envelope;
use crate::digest::Digest;
use crate::engine::World;
use crate::engine::memo::{Run, Timing};
use crate::engine::query::Query;
use crate::plan::Job;
use crate::plan::source::Input;
use crate::settings::{NONE, Pairs};
use crate::source_path::SourcePath;

/// The log is folded into the history once it has an entry for one in this many steps.
const FOLD_AT: usize = 16;

const HISTORY: &str = "history";
const LOG: &str = "history log";

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct History {
    /// By [`Taken::name`].
    pub steps: BTreeMap<String, LastRun>,
    /// How often each script ran in the last build that needed it, and for how long.
    pub scripts: BTreeMap<SourcePath, (usize, Duration)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LastRun {
    pub timing: Timing,
    pub causes: Vec<String>,
    basis: Basis,
}

/// What has happened since the history was written, the oldest first.
#[derive(Default, Serialize, Deserialize)]
struct Log {
    steps: Vec<(Timing, Basis, String)>,
    scripts: BTreeMap<SourcePath, (usize, Duration)>,
}

/// What a run was made from.
#[derive(Serialize, Deserialize)]
struct Basis {
    triple: String,
    settings: Pairs,
    /// The hash of each input, by its description.
    inputs: BTreeMap<String, Digest>,
}

/// A step that a listing ran or reused.
pub(crate) struct Taken<'a> {
    /// The job's path, or what the generator makes.
    pub name: String,
    /// A generator has none.
    pub job: Option<&'a Job>,
    pub run: &'a Run,
}

impl Listing {
    /// The generators come first.
    pub fn steps(&self) -> impl Iterator<Item = Taken<'_>> {
        self.steps_where(|_| true)
    }

    fn steps_where(&self, wanted: fn(&Run) -> bool) -> impl Iterator<Item = Taken<'_>> {
        let generators = self.plan.generators.iter().filter(move |(_, run)| wanted(run));
        let imports = self.done.iter().filter(move |(_, run)| wanted(run));
        (generators.map(|(path, run)| Taken::generator(path, run)))
            .chain(imports.map(|(job, run)| Taken::import(job, run)))
    }
}

impl<'a> Taken<'a> {
    pub fn generator(output: &SourcePath, run: &'a Run) -> Self {
        Self { name: format!("the generator of {output}"), job: None, run }
    }

    pub fn import(job: &'a Job, run: &'a Run) -> Self {
        Self { name: job.path.to_string(), job: Some(job), run }
    }

    /// What the step asked for. Its own source counts, even where that is a part of its key.
    pub fn queries(&self) -> impl Iterator<Item = Query> {
        let source = match self.job.map(|job| &job.source.input) {
            Some(Input::File { path, .. }) => Some(Query::File(path.clone())),
            _ => None,
        };
        let asked = self.run.reads.iter().map(|(query, _)| query.clone());
        source.clone().into_iter().chain(asked.filter(move |it| Some(it) != source.as_ref()))
    }

    fn basis(&self, world: &World) -> Basis {
        let answer = |query: Query| Some((query.to_string(), world.answer(&query, None).ok()?));
        let mut inputs: BTreeMap<_, _> = self.queries().filter_map(answer).collect();
        if let Some(Input::Embedded(image)) = self.job.map(|job| &job.source.input) {
            inputs.insert("the image inside the scene".into(), image.digest);
        }
        let scripts = self.run.scripts.iter().filter(|_| self.job.is_some());
        inputs.extend(scripts.map(|it| (format!("the script `{it}`"), Digest::of(&()))));
        let settings = self.job.map(|job| job.settings.pairs.clone()).unwrap_or_default();
        Basis { triple: world.target.triple.clone(), settings, inputs }
    }
}

impl History {
    pub fn load(world: &World) -> Self {
        Self::with(world, envelope::read(&world.notes(&LOG)).unwrap_or_default())
    }

    /// Notes the steps that ran, and forgets those that are gone.
    pub(super) fn update(listing: &Listing) {
        Self::add(listing, |history| {
            let steps: HashSet<String> = listing.steps().map(|step| step.name).collect();
            let scripts: HashSet<_> = listing.steps().flat_map(|step| &step.run.scripts).collect();
            history.steps.retain(|name, _| steps.contains(name));
            history.scripts.retain(|script, _| scripts.contains(script));
        });
    }

    /// Notes the steps that ran for a part of the project.
    pub fn extend(part: &Listing) {
        Self::add(part, |_| {});
    }

    /// A failure to save costs only an explanation.
    fn add(listing: &Listing, prune: impl FnOnce(&mut Self)) {
        let world = &listing.plan.world;
        let noted = |step: Taken| Some((step.run.timing?, step.basis(world), step.name));
        let ran = listing.steps_where(|run| run.timing.is_some() && run.output.is_ok());
        let ran: Vec<_> = ran.filter_map(noted).collect();
        if ran.is_empty() {
            return;
        }
        let mut log: Log = envelope::read(&world.notes(&LOG)).unwrap_or_default();
        log.steps.extend(ran);
        log.scripts.extend(world.tally().scripts.clone());
        if log.steps.len() * FOLD_AT < world.tally().steps() {
            let _ = envelope::write(&world.notes(&LOG), &log);
            return;
        }

        let mut history = Self::with(world, log);
        prune(&mut history);
        let _ = fs::remove_file(world.notes(&LOG));
        let _ = envelope::write(&world.notes(&HISTORY), &history);
    }

    fn with(world: &World, log: Log) -> Self {
        let mut history: Self = envelope::read(&world.notes(&HISTORY)).unwrap_or_default();
        history.scripts.extend(log.scripts);
        for (timing, basis, name) in log.steps {
            let causes = match history.steps.get(&name) {
                Some(earlier) => basis.changes_since(&earlier.basis),
                None => vec!["it was new to this cache".into()],
            };
            history.steps.insert(name, LastRun { timing, causes, basis });
        }
        history
    }
}

impl Basis {
    fn changes_since(&self, earlier: &Self) -> Vec<String> {
        let settings = differences(&earlier.settings, &self.settings).map(|(key, old, new)| {
            let [old, new] = [old, new].map(|value| value.map_or(NONE, String::as_str));
            format!("setting `{key}` went from `{old}` to `{new}`")
        });
        let inputs = differences(&earlier.inputs, &self.inputs).map(|change| match change {
            (input, None, _) => format!("{input} became an input"),
            (input, _, None) => format!("{input} stopped being an input"),
            (input, ..) => format!("{input} changed"),
        });
        let mut causes: Vec<String> = settings.chain(inputs).collect();
        if earlier.triple != self.triple {
            causes.push(format!("the target went from {} to {}", earlier.triple, self.triple));
        }
        if causes.is_empty() {
            causes.push("the code that makes it changed, or the cache had lost it".into());
        }
        causes
    }
}

/// Each key whose values differ, with the old one and the new.
fn differences<'a, V: PartialEq>(
    old: &'a BTreeMap<String, V>,
    new: &'a BTreeMap<String, V>,
) -> impl Iterator<Item = (&'a String, Option<&'a V>, Option<&'a V>)> {
    let keys: BTreeSet<&String> = old.keys().chain(new.keys()).collect();
    keys.into_iter().map(|key| (key, old.get(key), new.get(key))).filter(|(_, old, new)| old != new)
}
