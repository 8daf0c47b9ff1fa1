//! The types and functions of scene scripts. `docs/scene-scripts.md` describes each.
//!
//! A script holds no part of the scene or the manifest, only [`Handle`]s to them, so a write through
//! any copy of one reaches everybody.

mod class;
mod convert;
mod manifest;
mod material;
mod mesh;
mod node;
mod optics;
mod props;
mod scene;

use std::sync::{Arc, LazyLock};

use rhai::{Dynamic, Module};

use super::session::Shared;
pub(super) use manifest::read_limits;

/// Built once, since a run may make thousands of engines.
pub(in crate::script) static MODULE: LazyLock<Arc<Module>> = LazyLock::new(|| {
    let mut module = Module::new();
    scene::register(&mut module);
    node::register(&mut module);
    mesh::register(&mut module);
    material::register(&mut module);
    optics::register(&mut module);
    props::register(&mut module);
    manifest::register(&mut module);
    Arc::new(module)
});

/// What a script has in place of the thing that `id` names.
#[derive(Clone)]
struct Handle<I> {
    session: Shared,
    id: I,
}

/// What a [`Handle`] can hold.
trait Key: Copy + PartialEq + Send + Sync + 'static {}

impl<I: Copy + PartialEq + Send + Sync + 'static> Key for I {}

fn handle(session: &Shared, id: impl Key) -> Dynamic {
    Dynamic::from(Handle { session: session.clone(), id })
}

pub(super) fn is_handle(value: &Dynamic) -> bool {
    value.is::<Handle<scene::TheScene>>()
        || value.is::<Handle<manifest::TheManifest>>()
        || value.is::<Handle<props::Owner>>()
        || convert::item_from_script(value).is_some()
}

/// The types that [`MODULE`] declares.
#[cfg(feature = "cli")]
pub(in crate::script) fn types() -> Vec<crate::script::definitions::Type> {
    use crate::import::scene::graph::{Camera, Clip, Id, Light, Material, Mesh, Node};
    use crate::import::scene::parts::manifest::Group;
    use crate::import::scene::parts::value::{EntityId, PrimitiveId, for_items};
    use crate::script::definitions::Type;

    macro_rules! with_items {
        ($($variant:ident($id:ty) $noun:literal,)*) => {
            vec![
                Type::of::<Handle<scene::TheScene>>(),
                Type::of::<Handle<manifest::TheManifest>>(),
                Type::of::<Handle<manifest::Out>>(),
                Type::of::<Handle<props::Owner>>(),
                $(Type::of::<Handle<$id>>(),)*
            ]
        };
    }
    for_items!(with_items)
}

/// `scene`, `manifest` and `out`.
pub(super) fn arguments(session: &Shared) -> impl Iterator<Item = Dynamic> {
    let scene = handle(session, scene::TheScene);
    [scene, handle(session, manifest::TheManifest), handle(session, manifest::Out)].into_iter()
}
