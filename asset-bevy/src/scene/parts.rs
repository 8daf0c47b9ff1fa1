//! Meshes, materials and skins, which all scenes that show one product share.

use std::collections::HashMap;
use std::sync::Mutex;

use asset_runtime::AnyHandle;
use bevy::prelude::*;

use crate::conversion::Version;
use crate::cooked::WeakHandle;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    /// Bevy draws a mesh that has joints only on an entity that has a skin.
    Primitive {
        mesh: usize,
        index: usize,
        skinned: bool,
    },
    Material {
        index: Option<usize>,
        mirrored: bool,
    },
    Skin(usize),
}

/// A new version of a product gets new parts, so old entities never meet a mesh that does not fit.
#[derive(Default)]
pub(crate) struct PartCache(Mutex<HashMap<AnyHandle, Parts>>);

struct Parts {
    version: Version,
    handles: HashMap<Part, WeakHandle>,
}

impl PartCache {
    pub(super) fn get_or_add<A: Asset>(
        &self,
        owner: &Version,
        part: Part,
        add: impl FnOnce() -> Handle<A>,
    ) -> Handle<A> {
        if let Some(handle) = self.with(owner, |handles| handles.get(&part)?.upgrade()) {
            return handle.typed();
        }
        // No lock is held meanwhile. At worst, two scenes that load at once each make the part.
        let handle = add();
        self.with(owner, |handles| handles.insert(part, WeakHandle::new(handle.clone())));
        handle
    }

    pub fn forget_unused(&self) {
        self.0.lock().unwrap().retain(|_, parts| parts.handles.values().any(WeakHandle::is_alive));
    }

    fn with<R>(&self, owner: &Version, act: impl FnOnce(&mut HashMap<Part, WeakHandle>) -> R) -> R {
        let mut products = self.0.lock().unwrap();
        let empty = || Parts { version: owner.clone(), handles: default() };
        let parts = products.entry(owner.asset).or_insert_with(empty);
        if parts.version != *owner {
            *parts = empty();
        }
        act(&mut parts.handles)
    }
}
