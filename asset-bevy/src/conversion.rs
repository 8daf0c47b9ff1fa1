//! Making one of Bevy's assets, with a record of the products that went into it.

use std::{io, ptr};

use asset_runtime::{AnyHandle, Bytes};
use bevy::prelude::*;

use crate::Cooked;

pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A kind of cooked asset that [`Cooked::load`] can give as an `A`.
///
/// | Kind | `A` |
/// | --- | --- |
/// | `Texture` | `Image` |
/// | `Model`, `Prefab` | `WorldAsset` |
/// | `Mesh` | `WorldAsset`, with its materials, or `Mesh`, without them |
/// | `Animation` | `AnimationClip` |
/// | `Sound` | `AudioSource` |
#[diagnostic::on_unimplemented(message = "a cooked `{Self}` does not load as `{A}`")]
pub trait LoadsAs<A: Asset>: asset_runtime::Asset {
    #[doc(hidden)]
    fn convert(asset: asset_runtime::Handle<Self>, conversion: &mut Conversion) -> Result<A>;

    /// Puts a new version in the place of the old one.
    #[doc(hidden)]
    fn replace(world: &mut World, id: AssetId<A>, new: A) {
        insert(world, id, new);
    }
}

pub(crate) fn insert<A: Asset>(world: &mut World, id: AssetId<A>, asset: A) {
    world.resource_mut::<Assets<A>>().insert(id, asset).expect("the caller holds a handle");
}

/// The only way to products while an asset is made, so that it is made again when one changes.
pub struct Conversion {
    pub(crate) cooked: Cooked,
    pub(crate) read: Vec<Version>,
    /// What must be loaded before the asset counts as loaded.
    pub(crate) dependencies: Vec<UntypedHandle>,
}

impl Conversion {
    pub(crate) fn new(cooked: Cooked) -> Self {
        Self { cooked, read: Vec::new(), dependencies: Vec::new() }
    }

    pub(crate) fn run<A: Asset, K: LoadsAs<A>>(
        &mut self,
        asset: asset_runtime::Handle<K>,
    ) -> io::Result<A> {
        K::convert(asset, self).map_err(|error| io::Error::other(format!("{asset}: {error}")))
    }

    pub(crate) fn view<K: asset_runtime::Asset>(
        &mut self,
        asset: asset_runtime::Handle<K>,
    ) -> Result<K> {
        Ok(self.versioned(asset)?.0)
    }

    pub(crate) fn versioned<K: asset_runtime::Asset>(
        &mut self,
        asset: asset_runtime::Handle<K>,
    ) -> Result<(K, Version)> {
        // The version comes first: a save between the two then costs a reload, and hides none.
        let version = Version::current(asset.any());
        self.read.push(version.clone());
        Ok((asset.try_get()?, version))
    }
}

/// One state of an asset. A product stays in place while it is held, so its address tells it.
#[derive(Clone)]
pub(crate) struct Version {
    pub asset: AnyHandle,
    /// `None` if it does not cook.
    product: Option<Bytes>,
}

impl Version {
    fn current(asset: AnyHandle) -> Self {
        Self { asset, product: asset.try_bytes().ok() }
    }

    pub fn is_outdated(&self) -> bool {
        *self != Self::current(self.asset)
    }
}

impl PartialEq for Version {
    fn eq(&self, other: &Self) -> bool {
        let address = |version: &Self| version.product.as_deref().map(ptr::from_ref);
        self.asset == other.asset && address(self) == address(other)
    }
}
