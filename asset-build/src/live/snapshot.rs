//! The project at one moment, and the way from a path to its product.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use asset_runtime::internal::{Listed, check_kind, select};
use asset_runtime::wire::{Described, Name, Revision};
use asset_runtime::{AssetPath, Kind};

use crate::cook::link::{Textures, path_of};
use crate::cook::{Asset, Listing, blame};
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::engine::World;
use crate::engine::memo::{Run, Stored};
use crate::engine::query::Query;
use crate::import::Reference;
use crate::plan::layer::{Layer, Scope};
use crate::plan::source::Input;
use crate::plan::{Job, Withheld};
use crate::source_path::SourcePath;

pub(super) struct Snapshot {
    /// An outline.
    pub listing: Arc<Listing>,
    /// The files' content may be newer than the listing.
    pub world: Arc<World>,
    /// Grows with each snapshot.
    pub generation: u64,
}

/// One of the products of a job.
pub(super) struct Part {
    pub job: Arc<Job>,
    pub label: Option<String>,
}

/// A product, as the game gets it.
pub(super) struct Linked {
    pub stored: Arc<Stored>,
    pub links: Vec<Described>,
    pub settings: String,
    pub revision: Revision,
}

impl Snapshot {
    /// What a path stands for. The build need not declare it, but must not shun it.
    pub fn part(&self, text: &str) -> Result<Part> {
        let (plan, path) = (&self.listing.plan, text.parse::<AssetPath>()?);
        if let Some(asset) = select(&self.listing.assets, &path) {
            return Ok(Part { job: asset.job.clone(), label: asset.label.clone() });
        }
        let name = SourcePath::composed(&path.source());
        let source = plan.source(&name).map_err(|error| error.in_file(&name))?;
        if plan.shuns(&name) {
            let reason = self.listing.withheld.get(&name).unwrap_or(&Withheld::Shunned);
            return Err(Diagnostic::new(reason.message(&name)).hint(reason.remedy(&name)));
        }
        let job = match path.settings().next() {
            None => plan.plain(source),
            Some(_) => plan.variant(source, &Layer::of(Scope::OneSource, path.settings())),
        };
        Ok(Part { job: Arc::new(job?), label: path.label().map(String::from) })
    }

    /// Picks `part` from the `run` of its job, and finds the assets that it refers to.
    pub fn link(&self, part: &Part, run: &Run, kind: Kind) -> Result<Linked> {
        let Part { job, label } = part;
        let link = || {
            let output = run.output.as_ref().map_err(Diagnostic::clone)?;
            let stored = output.part(&part.path(), label.as_deref())?.clone();
            check_kind(part.path().as_str(), stored.kind, kind)?;
            let (mut textures, mut links, mut siblings) = (Textures::default(), vec![], vec![]);
            for reference in &stored.references {
                let target = self
                    .listing
                    .follow(&mut textures, job, output, reference)
                    .map_err(|error| self.listing.place(error, &stored, reference))?;
                links.push(describe(&target.path, target.kind, &target.job));
                // A sprite is no longer the same once its page is not.
                if let Reference::Sibling(label) = reference {
                    siblings.extend(output.product(label.as_deref()).map(|other| other.blob));
                }
            }
            let settings = job.settings.listing.to_string();
            let revision = *Digest::of(&(&stored, &links, &settings, siblings)).as_bytes();
            Ok(Linked { stored, links, settings, revision })
        };
        link().map_err(|error| blame(job, error))
    }
}

impl Part {
    pub fn path(&self) -> AssetPath {
        path_of(&self.job, self.label.as_deref())
    }
}

pub(super) fn describe(path: &AssetPath, kind: Kind, job: &Job) -> Described {
    let name = Name { text: path.to_string(), kind };
    Described { name, settings: job.settings.listing.to_string() }
}

pub(super) fn name_of(asset: &Asset) -> Name {
    Name { text: asset.text().into(), kind: asset.kind }
}

/// Tells which jobs read any of some files. Thousands of assets may share one job.
pub(super) struct Readers<'a> {
    files: &'a BTreeSet<SourcePath>,
    known: HashMap<*const Job, bool>,
}

impl<'a> Readers<'a> {
    pub fn of(files: &'a BTreeSet<SourcePath>) -> Self {
        Self { files, known: HashMap::new() }
    }

    pub fn include(&mut self, job: &Arc<Job>, run: Option<&Run>) -> bool {
        let files = self.files;
        let mut reads = run.into_iter().flat_map(|run| &run.reads);
        let by_input = || match &job.source.input {
            Input::File { path, .. } => files.contains(path),
            Input::Embedded(_) => files.contains(&job.source.name),
            Input::Atlas(members) => members.iter().any(|path| files.contains(path)),
        };
        let by_read = |(query, _): &_| matches!(query, Query::File(path) if files.contains(path));
        *self.known.entry(Arc::as_ptr(job)).or_insert_with(|| by_input() || reads.any(by_read))
    }
}
