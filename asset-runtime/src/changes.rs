//! Which assets have been reloaded.

use crate::catalog::Catalog;
use crate::{AnyHandle, Asset, Handle};

/// The assets that have a new version, and those that depend on them. It comes from
/// `assets::changes()`, never waits, and in a sealed build is always empty.
///
/// Each place that calls `assets::changes()` is a listener of its own on each thread, and goes on
/// where its last call stopped. So this is all that a frame needs:
///
/// ```no_run
/// # use asset_runtime::{Handle, Shader};
/// # mod assets { pub fn changes() -> asset_runtime::Changes { unimplemented!() } }
/// # fn rebuild_pipelines(_: Handle<Shader>) {}
/// for shader in assets::changes().of::<Shader>() {
///     rebuild_pipelines(shader);
/// }
/// ```
///
/// A value that is kept is a listener too: having ended, it goes on when more changes come.
#[derive(Debug)]
pub struct Changes {
    #[cfg(live)]
    listener: crate::live::Listener,
}

/// The body of a generated `changes`. A sealed binary does not hold the catalog for it.
#[track_caller]
#[inline]
pub fn changes(_catalog: impl FnOnce() -> Catalog) -> Changes {
    Changes {
        #[cfg(live)]
        listener: crate::live::Listener::new(_catalog(), std::panic::Location::caller()),
    }
}

impl Changes {
    /// Only the assets of type `T`.
    pub fn of<T: Asset>(self) -> impl Iterator<Item = Handle<T>> {
        self.filter_map(AnyHandle::typed)
    }
}

impl Iterator for Changes {
    type Item = AnyHandle;

    #[inline]
    fn next(&mut self) -> Option<AnyHandle> {
        cfg_select! {
            live => { self.listener.next() }
            _ => { None }
        }
    }
}
