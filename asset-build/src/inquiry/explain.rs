//! How one source became its assets, or why it did not.

use std::collections::BTreeSet;

use asset_runtime::AssetPath;
use asset_runtime::internal::lookup;
use serde::{Deserialize, Serialize};

use super::survey::{self, Row};
use crate::cook::Listing;
use crate::cook::history::{History, Taken};
use crate::diagnostic::Result;
use crate::engine::query::Query;
use crate::plan::Job;
use crate::source_path::SourcePath;
use crate::sources::litter::is_litter;

#[derive(Serialize, Deserialize)]
pub(crate) struct Explanation {
    pub source: String,
    /// Why it does not ship under its plain path, and how to change that.
    pub withheld: Option<[String; 2]>,
    /// The other steps that read the source.
    pub read_by: BTreeSet<String>,
    /// Its generator, if any, and then one step for each of its variants.
    pub steps: Vec<Explained>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Explained {
    pub name: String,
    pub settings: Vec<Setting>,
    /// In the order that they first ran.
    pub scripts: Vec<String>,
    pub reads: Vec<String>,
    pub last_run: Option<Rebuild>,
    pub assets: Vec<Used>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Setting {
    pub key: String,
    pub value: String,
    /// A file and line, `default`, or `material`.
    pub from: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Rebuild {
    pub seconds_ago: u64,
    pub seconds: f64,
    pub causes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Used {
    #[serde(flatten)]
    pub row: Row,
    pub used_by: BTreeSet<String>,
}

/// `text` names a source, or else one asset.
pub(super) fn explain(listing: &Listing, text: &str) -> Result<Explanation> {
    let world = &listing.plan.world;
    let file = SourcePath::parse(text)?;
    let (source, only) = match listing.plan.source(&file) {
        Ok(_) => (file, None),
        Err(absent) if !text.contains(['?', '#']) => return Err(absent),
        Err(_) => {
            let path = &lookup(&listing.assets, text, None)?.path;
            (SourcePath::composed(&path.source()), Some(path))
        }
    };
    let is_wanted =
        |path: &AssetPath| only.map_or(path.source() == source.as_str(), |it| it == path);

    let rows = listing.assets.iter().enumerate().zip(survey::list(listing).assets);
    let mut rows: Vec<_> = rows.filter(|((_, asset), _)| is_wanted(&asset.path)).collect();
    let history = History::load(world);
    let mut steps = Vec::new();
    for (output, run) in &listing.plan.generators {
        if source == *output || source.as_str().starts_with(output.child("").as_str()) {
            steps.push(Explained::new(listing, &Taken::generator(output, run), &history));
        }
    }
    for (job, run) in &listing.done {
        let own = rows.extract_if(.., |((_, asset), _)| asset.job.path == job.path);
        let assets: Vec<Used> = own.map(|((index, _), row)| used(listing, index, row)).collect();
        if !assets.is_empty() || is_wanted(&job.path) {
            steps.push(Explained {
                assets,
                ..Explained::new(listing, &Taken::import(job, run), &history)
            });
        }
    }

    let reads_source = |step: &Taken| step.queries().any(|it| it == Query::File(source.clone()));
    let is_own = |step: &Taken| step.job.is_some_and(|job| job.source.name == source);
    let readers = listing.steps().filter(|step| !is_own(step) && reads_source(step));
    let withheld = match listing.withheld.get(&source) {
        Some(reason) => Some([reason.message(&source), reason.remedy(&source)]),
        None => (is_litter(&source) && steps.is_empty()).then(|| {
            let reason =
                format!("`{source}` does not ship, because it is hidden, a backup or litter");
            [reason, "rename it, or name it with `keep` in build.rhai".into()]
        }),
    };
    let read_by = readers.map(|step| step.name).collect();
    Ok(Explanation { source: source.to_string(), withheld, read_by, steps })
}

fn used(listing: &Listing, index: usize, row: Row) -> Used {
    let users = listing.assets.iter().filter(|asset| asset.links.contains(&index));
    Used { row, used_by: users.map(|asset| asset.path.to_string()).collect() }
}

impl Explained {
    fn new(listing: &Listing, step: &Taken, history: &History) -> Self {
        let describe = |query: Query| match &query {
            Query::File(path) if !listing.plan.world.files.contains(path) => {
                format!("{query} (absent)")
            }
            _ => query.to_string(),
        };
        Self {
            name: step.name.clone(),
            settings: step.job.map(settings).unwrap_or_default(),
            scripts: step.run.scripts.iter().map(ToString::to_string).collect(),
            reads: step.queries().map(describe).collect(),
            last_run: history.steps.get(&step.name).map(|last| Rebuild {
                seconds_ago: last.timing.start.elapsed().unwrap_or_default().as_secs(),
                seconds: last.timing.took.as_secs_f64(),
                causes: last.causes.clone(),
            }),
            assets: Vec::new(),
        }
    }
}

fn settings(job: &Job) -> Vec<Setting> {
    let setting = |(key, value): (&String, &String)| {
        let from = match job.settings.origins.get(key) {
            None => "default".into(),
            // Only a material's layers are written in no file.
            Some(origin) if origin.file.is_none() => "material".into(),
            Some(origin) => origin.to_string(),
        };
        Setting { key: key.clone(), value: value.clone(), from }
    };
    job.settings.pairs.iter().map(setting).collect()
}
