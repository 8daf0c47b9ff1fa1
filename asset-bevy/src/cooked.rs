//! From the pipeline's handles to Bevy's.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use asset_runtime::AnyHandle;
use bevy::asset::StrongHandle;
use bevy::image::CompressedImageFormats;
use bevy::prelude::*;

use crate::LoadsAs;
use crate::conversion::{Conversion, Version};

/// Loads cooked assets, as the [`AssetServer`] loads files. Cloning it is cheap.
#[derive(Resource, Clone)]
pub struct Cooked(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub server: AssetServer,
    /// Stays empty in an app without a renderer.
    pub gpu_formats: OnceLock<CompressedImageFormats>,
    loads: Mutex<Loads>,
    #[cfg(feature = "3d")]
    pub parts: crate::scene::PartCache,
}

/// By the asset, and the type that it was loaded as. All but the last of a list have failed, and
/// are kept so that a save can mend them.
type Loads = HashMap<(AnyHandle, TypeId), Vec<Arc<Load>>>;

/// One of Bevy's assets, and how to make it again.
pub(crate) struct Load {
    pub handle: WeakHandle,
    /// What it was made from. This is filled before the asset server calls it loaded or failed.
    pub read: Arc<Mutex<Vec<Version>>>,
    pub redo: Box<Redo>,
}

type Redo = dyn Fn(&mut World, &mut Conversion, UntypedHandle) -> std::io::Result<()> + Send + Sync;

impl Cooked {
    pub(crate) fn new(server: AssetServer) -> Self {
        Self(Arc::new(Shared {
            server,
            gpu_formats: default(),
            loads: default(),
            #[cfg(feature = "3d")]
            parts: default(),
        }))
    }

    /// Starts to load an asset as an `A`, which [`LoadsAs`] lists for each kind.
    ///
    /// The [`AssetServer`] tells the state of the handle and reports a failure. While the handle or
    /// a clone lives, loading the asset again gives the same one, unless it has failed. The last to
    /// go frees the asset.
    #[must_use = "the asset is freed with its last handle"]
    pub fn load<A: Asset, K: LoadsAs<A>>(&self, asset: asset_runtime::Handle<K>) -> Handle<A> {
        let key = (asset.any(), TypeId::of::<A>());
        let living = |loads: &Loads| {
            let handle = loads.get(&key)?.last()?.handle.upgrade()?;
            (!self.0.server.load_state(&handle).is_failed()).then_some(handle)
        };
        if let Some(handle) = living(&self.0.loads.lock().unwrap()) {
            return handle.typed();
        }

        // A pool without threads runs the task at once, and the task may load, so no lock is held.
        let (handle, load) = self.start(asset);
        let mut loads = self.0.loads.lock().unwrap();
        living(&loads).map(UntypedHandle::typed).unwrap_or_else(|| {
            loads.entry(key).or_default().push(Arc::new(load));
            handle
        })
    }

    pub(crate) fn loads(&self) -> Vec<Arc<Load>> {
        self.0.loads.lock().unwrap().values().flatten().cloned().collect()
    }

    /// Lets go of the products behind assets that are gone, so that their pack files can close.
    pub(crate) fn forget_unused(&self) {
        self.0.loads.lock().unwrap().retain(|_, loads| {
            loads.retain(|load| load.handle.is_alive());
            !loads.is_empty()
        });
        #[cfg(feature = "3d")]
        self.0.parts.forget_unused();
    }

    fn start<A: Asset, K: LoadsAs<A>>(&self, asset: asset_runtime::Handle<K>) -> (Handle<A>, Load) {
        let read = Arc::<Mutex<_>>::default();
        let (cooked, task_read) = (self.clone(), read.clone());
        let handle = self.0.server.add_async(async move {
            let mut conversion = Conversion::new(cooked.clone());
            let result = conversion.run(asset);
            *task_read.lock().unwrap() = conversion.read;
            for dependency in conversion.dependencies {
                // One that fails says so itself, and may be mended while the game runs.
                let _ = cooked.0.server.wait_for_asset_untyped(&dependency).await;
            }
            result
        });
        let redo: Box<Redo> = Box::new(move |world, conversion, handle| {
            conversion.run(asset).map(|new| K::replace(world, handle.typed().id(), new))
        });
        (handle.clone(), Load { handle: WeakHandle::new(handle), read, redo })
    }
}

/// Finds an asset again without keeping it alive.
pub(crate) struct WeakHandle(Weak<StrongHandle>);

impl WeakHandle {
    pub fn new<A: Asset>(handle: Handle<A>) -> Self {
        match handle {
            Handle::Strong(strong) => Self(Arc::downgrade(&strong)),
            Handle::Uuid(..) => unreachable!("the asset server gives strong handles"),
        }
    }

    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }

    pub fn upgrade(&self) -> Option<UntypedHandle> {
        self.0.upgrade().map(UntypedHandle::Strong)
    }
}
