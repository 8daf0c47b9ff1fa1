//! Stands in for the client in a build without it, and only says so.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::URL_VARIABLE;
use crate::cache::{Blob, Cache};
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;

pub(crate) struct Remote {
    warned: AtomicBool,
}

impl Remote {
    pub fn new(_: &str) -> Self {
        Self { warned: false.into() }
    }

    pub fn is_writable(&self) -> bool {
        false
    }

    pub fn records<T>(&self, _: &[Digest]) -> Vec<(Digest, T)> {
        Vec::new()
    }

    pub fn download(&self, _: &Arc<Cache>, _: Vec<Blob>) {}

    pub fn upload<T>(&self, _: &Arc<Cache>, _: Digest, _: &T, _: Vec<Blob>) {}

    pub fn finish_uploads(&self) {}

    pub fn take_warning(&self) -> Option<Diagnostic> {
        (!self.warned.swap(true, Ordering::Relaxed)).then(|| {
            Diagnostic::new(format!("{URL_VARIABLE} is set, but this build has no shared cache"))
                .hint("turn on the feature `remote` of asset-build")
        })
    }
}
