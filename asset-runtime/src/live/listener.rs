//! A place in the log of changes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::panic::Location;

use super::Client;
use crate::AnyHandle;
use crate::catalog::Catalog;
use crate::entry::Link;

/// A catalog, and a place in the game's code.
type Site = (Link, &'static Location<'static>);

thread_local! {
    /// Where each listener stood when it was dropped.
    static PARKED: RefCell<HashMap<Site, u64>> = RefCell::default();
}

#[derive(Debug)]
pub(crate) struct Listener {
    site: Site,
    next: u64,
}

impl Listener {
    pub fn new(catalog: Catalog, caller: &'static Location<'static>) -> Self {
        Client::of(catalog.0).listen();
        let site = (catalog.0, caller);
        Self { site, next: PARKED.with_borrow(|parked| parked.get(&site).copied().unwrap_or(0)) }
    }

    pub fn next(&mut self) -> Option<AnyHandle> {
        let (number, link) = Client::of(self.site.0).change_from(self.next)?;
        self.next = number + 1;
        Some(AnyHandle(link))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // This fails only while the thread is ending.
        let _ = PARKED.try_with(|parked| parked.borrow_mut().insert(self.site, self.next));
    }
}
