//! Takes runs from the shared cache, and gives it those that it lacks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::World;
use super::files::Pending;
use super::memo::{Run, Runs, with_newest};
use crate::cache::Blob;
use crate::digest::Digest;

/// The key of a step, and the index of the generator that it runs, if any.
type Wish = (Digest, Option<usize>);

/// The runs that the server has, for each key that it was asked about.
#[derive(Default)]
pub(super) struct Offers(Mutex<HashMap<Digest, Runs>>);

impl Offers {
    fn of(&self, key: Digest) -> Runs {
        self.0.lock().unwrap().get(&key).cloned().unwrap_or_default()
    }
}

impl World {
    /// Fetches at once what these steps will ask for one by one.
    pub fn prefetch(&self, steps: impl Iterator<Item = Wish>) {
        let Some(remote) = &self.remote else { return };
        let wishes: Vec<Wish> = steps.map(|(key, asking)| (self.with_code(key), asking)).collect();
        if remote.is_writable() {
            self.ask_for_offers(wishes.iter().map(|wish| wish.0));
        }
        let is_unmet = |&(key, asking): &Wish| {
            let recorded = || self.usable(&self.cache.record(key).unwrap_or_default(), asking);
            matches!(self.recent_run(key, asking), Ok(None)) && matches!(recorded(), Ok(None))
        };
        self.fetch(&wishes.into_par_iter().filter(is_unmet).collect::<Vec<_>>());
    }

    /// A run from the shared cache, whose blobs are then in the local one.
    pub(super) fn shared_run(
        &self,
        key: Digest,
        generator: Option<usize>,
    ) -> Result<Option<Arc<Run>>, Pending> {
        self.fetch(&[(key, generator)]);
        self.usable(&self.offers.of(key), generator)
    }

    /// Sends a run to the shared cache, if that is allowed and it has none like it.
    pub(super) fn share(&self, key: Digest, run: &Arc<Run>) {
        let Some(remote) = self.remote.as_ref().filter(|it| it.is_writable()) else { return };
        self.ask_for_offers([key]);
        let offered = self.offers.of(key);
        if offered.iter().all(|other| other.reads != run.reads) {
            remote.upload(&self.cache, key, &with_newest(offered, run), run.blobs().collect());
        }
    }

    fn ask_for_offers(&self, keys: impl IntoIterator<Item = Digest>) {
        let Some(remote) = &self.remote else { return };
        let offers = || self.offers.0.lock().unwrap();
        let new: Vec<_> = keys.into_iter().filter(|key| !offers().contains_key(key)).collect();
        let found = remote.records(&new);
        offers().extend(new.into_iter().map(|key| (key, Runs::new())).chain(found));
    }

    /// Downloads the blobs of each key's run that holds here.
    fn fetch(&self, wishes: &[Wish]) {
        let Some(remote) = &self.remote else { return };
        self.ask_for_offers(wishes.iter().map(|wish| wish.0));
        let wanted = |&(key, asking): &Wish| {
            let holds = |run: &Arc<Run>| self.still_holds(&run.reads, asking).unwrap_or(false);
            Some((key, self.offers.of(key).into_iter().find(holds)?))
        };
        let wanted: Vec<(Digest, Arc<Run>)> = wishes.par_iter().filter_map(wanted).collect();

        let mut blobs: Vec<Blob> = wanted.iter().flat_map(|(_, run)| run.blobs()).collect();
        blobs.sort();
        blobs.dedup();
        blobs.retain(|&blob| !self.cache.holds(blob));
        remote.download(&self.cache, blobs);

        // An offer that the server cannot keep is not asked for again, and may be replaced.
        for (key, run) in wanted.iter().filter(|(_, run)| !run.is_in(&self.cache)) {
            let offers = &mut *self.offers.0.lock().unwrap();
            offers.entry(*key).or_default().retain(|other| !Arc::ptr_eq(other, run));
        }
    }
}
