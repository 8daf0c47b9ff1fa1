//! What the game knows of one package's assets.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::sync::Arc;

use super::version::{Aligned, Version};
use crate::entry::{Entry, Link};
use crate::wire::{Described, Name, Reply, Request};
use crate::{AnyHandle, FindError, LoadError};

/// How often the cooking process may die while an answer is due.
pub(super) const ATTEMPTS: u8 = 3;

pub(super) struct State {
    catalog: Link,
    /// Handles that the build did not know of. Handles are `Copy`, so these are never freed.
    later: HashMap<Name, Link>,
    /// Settings that have changed since their handle was made.
    settings: HashMap<Link, &'static str>,
    pub slots: HashMap<Link, Slot>,
    /// Calls of `find` and `cook` that are under way.
    pub calls: HashMap<u64, Call>,
    pub next_call: u64,
    /// Each asset that has changed, by the number of its latest change.
    changes: BTreeMap<u64, Link>,
    latest_change: HashMap<Link, u64>,
}

pub(super) enum Slot {
    Requested {
        urgent: bool,
        deaths: u8,
    },
    Ready(Arc<Version>),
    /// The cooking process will try again when something is saved.
    Failed(LoadError),
    /// Cooking processes died over it. Only the next caller tries again.
    Lost(LoadError),
}

pub(super) enum Call {
    Asked,
    Answered(Result<Link, FindError>),
    Lost(LoadError),
}

impl State {
    pub fn new(catalog: Link) -> Self {
        Self {
            catalog,
            later: HashMap::new(),
            settings: HashMap::new(),
            slots: HashMap::new(),
            calls: HashMap::new(),
            next_call: 0,
            changes: BTreeMap::new(),
            latest_change: HashMap::new(),
        }
    }

    pub fn apply(&mut self, reply: Reply, bytes: Aligned) -> io::Result<()> {
        match reply {
            Reply::Product { asset, revision, header, links, size: _ } => {
                let version = Version {
                    revision,
                    settings: asset.settings.clone(),
                    header: Aligned::read(&header[..], header.len())?,
                    bytes,
                    links: links.into_iter().map(|link| self.intern(link)).collect(),
                };
                let link = self.intern(asset);
                self.slots.insert(link, Slot::Ready(Arc::new(version)));
            }
            Reply::Failed { name, message } => {
                // The last good version stays.
                if let Some(slot @ (Slot::Requested { .. } | Slot::Failed(_))) =
                    self.link_of(&name).and_then(|link| self.slots.get_mut(&link))
                {
                    *slot = Slot::Failed(LoadError(message));
                }
            }
            Reply::Changed(assets) => assets.into_iter().for_each(|asset| self.log_change(asset)),
            Reply::Found { call, result } => {
                let result = result.map(|asset| self.intern(asset));
                self.calls.insert(call, Call::Answered(result));
            }
        }
        Ok(())
    }

    /// Notes that the cooking process is gone, for good if that `is_final`.
    pub fn lose_process(&mut self, error: &LoadError, is_final: bool) {
        for slot in self.slots.values_mut() {
            if let Slot::Requested { deaths, .. } = slot {
                *deaths += 1;
                if is_final || *deaths >= ATTEMPTS {
                    *slot = Slot::Lost(error.clone());
                }
            }
        }
        let asked = self.calls.values_mut().filter(|call| matches!(call, Call::Asked));
        asked.for_each(|call| *call = Call::Lost(error.clone()));
    }

    /// What a new cooking process must be told.
    pub fn subscriptions(&self) -> impl Iterator<Item = Request> {
        self.slots.iter().filter_map(|(&link, slot)| match slot {
            Slot::Requested { urgent, .. } => Some(load(link, None, *urgent)),
            Slot::Ready(version) => Some(load(link, Some(version), false)),
            Slot::Failed(_) => Some(load(link, None, false)),
            Slot::Lost(_) => None,
        })
    }

    /// The first change whose number is at least `from`.
    pub fn change_from(&self, from: u64) -> Option<(u64, Link)> {
        self.changes.range(from..).next().map(|(&number, &link)| (number, link))
    }

    pub fn settings_of(&self, link: Link) -> &'static str {
        self.settings.get(&link).copied().unwrap_or(link.entry().settings())
    }

    fn log_change(&mut self, asset: Described) {
        let link = self.intern(asset);
        let number = self.changes.last_key_value().map_or(0, |(last, _)| last + 1);
        self.changes.insert(number, link);
        if let Some(earlier) = self.latest_change.insert(link, number) {
            self.changes.remove(&earlier);
        }
    }

    fn link_of(&self, name: &Name) -> Option<Link> {
        let built = self.catalog.entry().links();
        let index = built.binary_search_by(|link| link.entry().text().cmp(&name.text));
        let link = index.ok().map(|index| built[index]);
        link.filter(|link| link.entry().kind() == Some(name.kind))
            .or_else(|| self.later.get(name).copied())
    }

    /// One name always gives the same handle.
    fn intern(&mut self, Described { name, settings }: Described) -> Link {
        if let Some(link) = self.link_of(&name) {
            if self.settings_of(link) != settings {
                self.settings.insert(link, settings.leak());
            }
            return link;
        }
        let (text, links) = (name.text.clone().leak(), vec![self.catalog].leak());
        let entry = Entry::new(text, settings.leak(), &[], &[], links, name.kind as usize);
        *self.later.entry(name).or_insert(Link::new(Box::leak(Box::new(entry))))
    }
}

pub(super) fn load(link: Link, has: Option<&Version>, urgent: bool) -> Request {
    let name = Name { text: link.entry().text().into(), kind: AnyHandle(link).kind() };
    Request::Load { name, has: has.map(|version| version.revision), urgent }
}
