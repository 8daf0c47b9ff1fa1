//! Which version of each asset the game knows of, and telling it of new ones.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io;
use std::sync::Arc;

use asset_runtime::wire::{Described, Name, Reply, Revision};

use super::snapshot::{Linked, Readers, describe};
use crate::cook::Listing;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::memo::Run;
use crate::import::Content;
use crate::plan::Job;
use crate::plan::source::Input;

#[derive(Default)]
pub(super) struct Tracker(HashMap<Name, Tracked>);

#[derive(Default)]
struct Tracked {
    /// Whether the game has asked for the bytes. Otherwise it only hears that they changed.
    wanted: bool,
    /// The version that the game has.
    sent: Option<Revision>,
    /// The last good version.
    good: Option<Revision>,
    settings: String,
    links: Vec<Name>,
    /// Why the latest version did not cook.
    error: Option<Diagnostic>,
    /// Whether the game has yet to hear how its request went.
    awaited: bool,
    basis: Option<Basis>,
    generation: u64,
}

/// What a version was made from.
pub(super) type Basis = (Arc<Job>, Arc<Run>);

/// What became of an asset in one snapshot.
pub(super) struct Outcome {
    pub name: Name,
    /// `None` if the path stands for nothing.
    pub basis: Option<Basis>,
    /// With the bytes, if the game needs them.
    pub result: Result<(Linked, Option<Content>)>,
}

impl Outcome {
    /// For a path that stands for nothing.
    pub fn unknown(name: Name, error: &Diagnostic) -> Self {
        Self { name, basis: None, result: Err(error.clone()) }
    }
}

/// What a batch of outcomes has brought.
#[derive(Default)]
pub(super) struct News {
    pub changed: Vec<Described>,
    pub errors: BTreeSet<Diagnostic>,
    /// Another batch sent the game other versions of these, after this one chose to fetch no bytes.
    pub overtaken: Vec<Name>,
}

impl Tracker {
    pub fn want(&mut self, name: Name, has: Option<Revision>) {
        let tracked = self.0.entry(name).or_default();
        tracked.wanted = true;
        tracked.awaited = has.is_none();
        tracked.sent = tracked.sent.or(has);
        tracked.good = tracked.good.or(has);
    }

    /// Whether the game wants this version and does not have it.
    pub fn lacks(&self, name: &Name, revision: Revision) -> bool {
        self.0.get(name).is_some_and(|tracked| tracked.wanted && tracked.sent != Some(revision))
    }

    pub fn contains(&self, name: &Name) -> bool {
        self.0.contains_key(name)
    }

    /// An asset that has a good version, whatever became of it since.
    pub fn describe(&self, name: &Name) -> Option<Described> {
        let tracked = self.0.get(name).filter(|tracked| tracked.good.is_some())?;
        Some(Described { name: name.clone(), settings: tracked.settings.clone() })
    }

    pub fn names(&self) -> Vec<Name> {
        self.0.keys().cloned().collect()
    }

    pub fn among(&self, readers: &mut Readers) -> Vec<Name> {
        let mut reads = |tracked: &Tracked| {
            tracked.basis.as_ref().is_some_and(|(job, run)| readers.include(job, Some(run)))
        };
        self.0.iter().filter(|(_, it)| reads(it)).map(|(name, _)| name.clone()).collect()
    }

    /// Sends the game what it lacks. A first version is news only if it was just `saved`.
    pub fn record(&mut self, outcome: Outcome, generation: u64, saved: bool, news: &mut News) {
        let Outcome { name, basis, result } = outcome;
        let tracked = self.0.entry(name.clone()).or_default();
        if basis.is_none() && !tracked.wanted {
            self.0.remove(&name);
            return;
        }
        // Whoever recorded the later snapshot may not have known of the request.
        if generation < tracked.generation && !tracked.awaited {
            return;
        }
        // An image inside a scene goes when the scene no longer uses it, which is no fault.
        let is_embedded = |(job, _): &Basis| matches!(job.source.input, Input::Embedded(_));
        let has_gone = basis.is_none() && tracked.basis.as_ref().is_some_and(is_embedded);
        (tracked.generation, tracked.basis) = (generation.max(tracked.generation), basis);

        match result {
            Ok((linked, None)) if tracked.wanted && tracked.sent != Some(linked.revision) => {
                news.overtaken.push(name);
            }
            Ok((Linked { stored, links, settings, revision }, bytes)) => {
                let asset = Described { name, settings };
                let recovered = tracked.error.take().is_some();
                if tracked.good.replace(revision).map_or(saved || recovered, |old| old != revision)
                {
                    news.changed.push(asset.clone());
                }
                tracked.settings.clone_from(&asset.settings);
                tracked.links = links.iter().map(|link| link.name.clone()).collect();
                if let Some(bytes) = bytes.filter(|_| tracked.sent != Some(revision)) {
                    (tracked.sent, tracked.awaited) = (Some(revision), false);
                    let (header, size) = (stored.header.clone(), bytes.len());
                    send(&Reply::Product { asset, revision, header, links, size }, &bytes);
                }
            }
            Err(error) => {
                let is_new = tracked.error.replace(error.clone()).as_ref() != Some(&error);
                if std::mem::take(&mut tracked.awaited) || (is_new && tracked.wanted) {
                    send(&Reply::Failed { name, message: error.to_string() }, &[]);
                }
                news.errors.extend((is_new && !has_gone).then_some(error));
            }
        }
    }

    /// Adds all that depends on the `changed` assets, however indirectly.
    pub fn with_dependants(&self, changed: Vec<Described>, listing: &Listing) -> Vec<Described> {
        let mut all: BTreeMap<String, Described> =
            changed.into_iter().map(|asset| (asset.name.text.clone(), asset)).collect();
        let mut latest: HashSet<String> = all.keys().cloned().collect();
        while !latest.is_empty() {
            let tracked = (self.0.iter())
                .filter(|(_, tracked)| tracked.links.iter().any(|it| latest.contains(&it.text)))
                .filter_map(|(name, _)| self.describe(name));
            let is_latest = |&index: &usize| latest.contains(listing.assets[index].path.as_str());
            let listed = (listing.assets.iter())
                .filter(|asset| asset.links.iter().any(is_latest))
                .map(|asset| describe(&asset.path, asset.kind, &asset.job));
            let found: Vec<Described> = tracked.chain(listed).collect();
            let add = |asset: Described| {
                let text = asset.name.text.clone();
                all.insert(text.clone(), asset).is_none().then_some(text)
            };
            latest = found.into_iter().filter_map(add).collect();
        }
        all.into_values().collect()
    }
}

/// The lock keeps a generator's `println!` out of the reply. If the game is gone, so is our input,
/// which ends the process.
pub(super) fn send(reply: &Reply, bytes: &[u8]) {
    let _ = reply.write(bytes, &mut io::stdout().lock());
}
