//! Serde for paths and handles.
//!
//! A handle is written as its text. Reading one back takes a list of assets to choose from, which
//! serde cannot pass along, so the reader of a product sets that list for the thread.
//!
//! Inside a product, `#label` names another product of the same source and settings, and `#` alone
//! names the one with no label.

use std::cell::RefCell;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::catalog::{Listed, lookup};
use crate::entry::{Entry, Link};
use crate::product::Product;
use crate::{AnyHandle, Asset, AssetPath, Handle, Kind};

enum Scope {
    /// Handles resolve among the dependencies of `owner`, sorted by text.
    Resolve { owner: Link, links: Vec<Link> },
    /// The build is finding out which handles a value holds.
    Collect(Vec<(AssetPath, Kind)>),
}

thread_local! {
    static SCOPE: RefCell<Option<Scope>> = const { RefCell::new(None) };
}

fn within<R>(scope: Scope, read: impl FnOnce() -> R) -> (R, Option<Scope>) {
    struct Restore(Option<Scope>);
    impl Drop for Restore {
        fn drop(&mut self) {
            SCOPE.set(self.0.take());
        }
    }
    let _outer = Restore(SCOPE.replace(Some(scope)));
    (read(), SCOPE.take())
}

impl Product {
    /// Runs a deserializer whose handles are among this product's dependencies.
    pub(crate) fn resolving_handles<R>(&self, read: impl FnOnce() -> R) -> R {
        let mut links = self.links().to_vec();
        links.sort_unstable_by(|a, b| a.text().cmp(b.text()));
        within(Scope::Resolve { owner: self.link(), links }, read).0
    }
}

/// Runs a deserializer, and returns the path and kind of each handle that it read. Those handles
/// are placeholders, so the value is good only for checking. A sibling's path has no source.
pub fn collect_handles<R>(read: impl FnOnce() -> R) -> (R, Vec<(AssetPath, Kind)>) {
    match within(Scope::Collect(Vec::new()), read) {
        (value, Some(Scope::Collect(handles))) => (value, handles),
        _ => unreachable!("inner scopes restore the outer one"),
    }
}

impl<'de, T: Asset> Deserialize<'de> for Handle<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        static PLACEHOLDER: Entry = Entry::new("", "", &[], &[], &[], Kind::Bytes as usize);

        let text = String::deserialize(deserializer)?;
        let path = match text.strip_prefix('#') {
            Some(label) => AssetPath::plain("").with_label((!label.is_empty()).then_some(label)),
            None => text.parse().map_err(D::Error::custom)?,
        };
        let link = SCOPE.with_borrow_mut(|scope| match scope {
            Some(Scope::Resolve { owner, links }) => {
                let path = match &*path.source() {
                    "" => AnyHandle(*owner).path().with_label(path.label().as_deref()),
                    _ => path,
                };
                lookup(links, path.as_str(), Some(T::KIND)).copied().map_err(|_| {
                    format!(
                        "the build did not link `{path}` to this product as a {}; register the \
                         type that holds the handle in build.rs",
                        T::KIND
                    )
                })
            }
            Some(Scope::Collect(handles)) => {
                handles.push((path, T::KIND));
                Ok(Link::new(&PLACEHOLDER))
            }
            None => Err(format!(
                "cannot read `{path}` as a handle outside a product; read it as an `AssetPath` \
                 and pass that to `assets::find`"
            )),
        });
        link.map(Handle::from_link).map_err(D::Error::custom)
    }
}

impl<'de> Deserialize<'de> for AssetPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

impl Serialize for AssetPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl Serialize for AnyHandle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<T> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.any().serialize(serializer)
    }
}
