//! Handles: the identity of an asset, and the way to its product.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::task::Poll;

use crate::entry::{Link, Symbol};
use crate::product::{Product, Wait};
use crate::{Asset, AssetPath, Bytes, Kind, LoadError};

/// Names one asset of type `T`.
///
/// Two handles are equal exactly when their source, resolved settings and label are. A handle
/// displays and serialises as its canonical [`AssetPath`].
pub struct Handle<T> {
    any: AnyHandle,
    kind: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    #[doc(hidden)]
    pub const fn new(symbol: &'static Symbol<T>) -> Self {
        Self::from_link(symbol.link())
    }

    pub(crate) const fn from_link(link: Link) -> Self {
        Self { any: AnyHandle(link), kind: PhantomData }
    }

    /// The canonical text of the asset's path.
    pub fn as_str(self) -> &'static str {
        self.any.as_str()
    }

    /// The asset's path, which can be saved and later given to `assets::find`.
    pub fn path(self) -> AssetPath {
        self.any.path()
    }

    /// Forgets the type.
    pub const fn any(self) -> AnyHandle {
        self.any
    }
}

impl<T: Asset> Handle<T> {
    /// Views the product. A live build cooks it first if it has to.
    ///
    /// # Panics
    ///
    /// In a live build, if the asset has never cooked successfully. With pack files, if the asset's
    /// is missing, damaged or of another build. See [`Handle::try_get`].
    #[inline]
    #[track_caller]
    pub fn get(self) -> T {
        match self.try_get() {
            Ok(view) => view,
            Err(error) => panic!("{error}"),
        }
    }

    /// Views the product, or says why there is none.
    ///
    /// # Errors
    ///
    /// Where [`Handle::get`] panics. This never fails for an embedded asset.
    #[inline]
    pub fn try_get(self) -> Result<T, LoadError> {
        match Product::load(self.any.0, Wait::Block) {
            Poll::Ready(product) => product.map(T::view),
            Poll::Pending => unreachable!("the call waits"),
        }
    }

    /// Like [`Handle::try_get`], but never waits. In a live build the first call starts the cooking,
    /// and a later one gives the result. In a sealed build it is always ready.
    #[inline]
    pub fn poll(self) -> Poll<Result<T, LoadError>> {
        Product::load(self.any.0, Wait::Poll).map_ok(T::view)
    }
}

/// A [`Handle`] whose kind is known only at run time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AnyHandle(pub(crate) Link);

impl AnyHandle {
    /// What the product is.
    pub fn kind(self) -> Kind {
        self.0.entry().kind().expect("handles point to assets, not to folders")
    }

    /// The typed handle, if the asset is a `T`.
    pub fn typed<T: Asset>(self) -> Option<Handle<T>> {
        (self.kind() == T::KIND).then_some(Handle::from_link(self.0))
    }

    /// The product as it is stored, such as a KTX2 or GLB file, for another library's loader.
    ///
    /// # Errors
    ///
    /// As for [`Handle::try_get`].
    pub fn try_bytes(self) -> Result<Bytes, LoadError> {
        Handle::from_link(self.0).try_get()
    }

    /// The canonical text of the asset's path.
    pub fn as_str(self) -> &'static str {
        self.0.entry().text()
    }

    /// The asset's path, which can be saved and later given to `assets::find`.
    pub fn path(self) -> AssetPath {
        AssetPath::from_canonical(self.as_str())
    }
}

impl<T> From<Handle<T>> for AnyHandle {
    fn from(handle: Handle<T>) -> Self {
        handle.any
    }
}

// Derives would ask the same traits of `T`.
impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.any == other.any
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialEq<Handle<T>> for AnyHandle {
    fn eq(&self, other: &Handle<T>) -> bool {
        *self == other.any
    }
}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.any.hash(state);
    }
}

impl<T> fmt::Display for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.any.fmt(f)
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.any, f)
    }
}

impl fmt::Display for AnyHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for AnyHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle<{:?}>({:?})", self.kind(), self.as_str())
    }
}
