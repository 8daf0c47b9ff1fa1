//! Assets that are cooked together, so that the game sees them change at once.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use asset_runtime::wire::Name;

use super::snapshot::{Part, Snapshot};
use crate::cook::Listing;
use crate::diagnostic::Result;
use crate::plan::Job;

#[derive(Default)]
pub(super) struct Batch {
    names: Vec<Name>,
    /// What each name stands for in `listing`.
    parts: Vec<Result<Part>>,
    listing: Weak<Listing>,
}

impl Batch {
    pub fn new(names: Vec<Name>) -> Self {
        Self { names, ..Self::default() }
    }

    /// A batch for the parts of each job, and one for the names that stand for nothing.
    pub fn by_job(snapshot: &Snapshot, names: Vec<Name>) -> impl Iterator<Item = Self> + use<> {
        let mut batches = HashMap::new();
        for name in names {
            let part = snapshot.part(&name.text);
            let batch = batches.entry(part.as_ref().ok().map(|part| part.job.path.clone()));
            let listing = Arc::downgrade(&snapshot.listing);
            let batch = batch.or_insert(Self { listing, ..Self::default() });
            batch.names.push(name);
            batch.parts.push(part);
        }
        batches.into_values()
    }

    /// The job by which it was grouped.
    pub fn job(&self) -> Option<&Job> {
        Some(&self.parts.first()?.as_ref().ok()?.job)
    }

    pub fn into_names(self) -> Vec<Name> {
        self.names
    }

    /// What each name stands for in `snapshot`, which is worked out again only under a new plan.
    pub fn parts(&mut self, snapshot: &Snapshot) -> impl Iterator<Item = (&Name, &Result<Part>)> {
        if self.listing.as_ptr() != Arc::as_ptr(&snapshot.listing) {
            self.listing = Arc::downgrade(&snapshot.listing);
            self.parts = self.names.iter().map(|name| snapshot.part(&name.text)).collect();
        }
        self.names.iter().zip(&self.parts)
    }
}
