//! Selecting and making assets while the game runs.

use std::fmt;
use std::ops::Deref;

use super::{Client, Settings};
use crate::catalog::Catalog;
use crate::wire::Request;
use crate::{Asset, AssetPath, FindError, Handle, LoadError};

/// An asset that `assets::cook` made. It dereferences to its handle, and displays as the line of
/// `build.rhai` that makes a sealed build ship it.
#[derive(Debug)]
pub struct Variant<T>(Handle<T>);

// Derives would ask the same traits of `T`, and no view is `Copy`.
impl<T> Clone for Variant<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Variant<T> {}

impl<T> Variant<T> {
    /// The handle, which reloads like any other.
    pub fn handle(&self) -> Handle<T> {
        self.0
    }
}

impl<T> Deref for Variant<T> {
    type Target = Handle<T>;

    fn deref(&self) -> &Handle<T> {
        &self.0
    }
}

impl<T> fmt::Display for Variant<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.path().declaration())
    }
}

impl Catalog {
    /// The body of a generated `find`.
    pub fn find<T: Asset>(self, path: &str) -> Result<Handle<T>, FindError> {
        let request = |call| Request::Find { call, text: path.into(), kind: T::KIND };
        Client::of(self.0).call(request).map(Handle::from_link)
    }

    /// The body of a generated `cook`.
    pub fn cook<T: Asset>(self, path: &str) -> Result<Variant<T>, LoadError> {
        let request = |call| Request::Cook { call, text: path.into(), kind: T::KIND };
        let link =
            Client::of(self.0).call(request).map_err(|error| LoadError(error.to_string()))?;
        let handle = Handle::from_link(link);
        handle.try_get().map(|_: T| Variant(handle))
    }

    /// The body of a generated `cook_with`.
    pub fn cook_with<T: Asset>(
        self,
        path: &str,
        settings: &dyn Settings,
    ) -> Result<Variant<T>, LoadError> {
        let path = path.parse::<AssetPath>().map_err(|error| LoadError(error.to_string()))?;
        let written = path.settings().map(|(key, value)| (key.into_owned(), value.into_owned()));
        let pairs = written.chain(settings.pairs());
        self.cook(AssetPath::new(&path.source(), pairs, path.label().as_deref()).as_str())
    }
}
