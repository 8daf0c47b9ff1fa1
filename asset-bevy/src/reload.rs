//! Hot reloading.

use asset_runtime::{AnyHandle, Changes};
use bevy::prelude::*;

use crate::Cooked;
use crate::conversion::{Conversion, Version};

/// An asset has a new version, or depends on one that has. Only a live build sends this.
///
/// Systems read this in place of `assets::changes()`, which would tell them of each change once
/// on every thread that they run on.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reloaded(pub AnyHandle);

#[derive(Resource)]
pub(crate) struct Listeners {
    packages: Vec<Changes>,
    /// Whether some of Bevy's assets may still be older than their products.
    behind: bool,
}

impl Listeners {
    pub fn new(packages: impl Iterator<Item = Changes>) -> Self {
        Self { packages: packages.collect(), behind: false }
    }
}

pub(crate) fn reload(world: &mut World) {
    world.resource_scope(|world, mut listeners: Mut<Listeners>| {
        for changed in listeners.packages.iter_mut().flatten().collect::<Vec<_>>() {
            world.write_message(Reloaded(changed));
            listeners.behind = true;
        }
        if listeners.behind {
            listeners.behind = !catch_up(world);
        }
    });
}

/// Makes each outdated asset again, and says whether it could look at all of them.
fn catch_up(world: &mut World) -> bool {
    let cooked = world.resource::<Cooked>().clone();
    let mut complete = true;
    for load in cooked.loads() {
        let Some(handle) = load.handle.upgrade() else { continue };
        // Its first version is still on its way, and would overwrite a newer one.
        if cooked.0.server.load_state(&handle).is_loading() {
            complete = false;
            continue;
        }
        let mut read = load.read.lock().unwrap();
        if read.iter().any(Version::is_outdated) {
            let mut conversion = Conversion::new(cooked.clone());
            if let Err(error) = (load.redo)(world, &mut conversion, handle) {
                error!("{error}");
            }
            *read = conversion.read;
        }
    }
    complete
}
