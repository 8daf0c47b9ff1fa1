//! The plugin, and what a game tells it.

use std::time::Duration;

use asset_runtime::Changes;
use bevy::image::CompressedImageFormatSupport;
use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;

use crate::image::Materials;
use crate::reload::{Listeners, reload};
use crate::{Cooked, Reloaded};

/// Gives the app [`Cooked`], and reloads what that has loaded. Add it after `DefaultPlugins`.
pub struct CookedPlugin {
    packages: Vec<fn() -> Changes>,
    materials: Materials,
    #[cfg(feature = "3d")]
    components: crate::scene::ComponentTypes,
}

impl CookedPlugin {
    /// Takes `assets::changes`, the function in the module that `include_assets!` makes.
    pub fn new(changes: fn() -> Changes) -> Self {
        let plugin = Self {
            packages: vec![changes],
            materials: default(),
            #[cfg(feature = "3d")]
            components: default(),
        };
        #[cfg(feature = "3d")]
        let plugin = plugin.material::<StandardMaterial>();
        plugin
    }

    /// Also reloads the assets of another crate, given its `changes`.
    #[must_use]
    pub fn watch(mut self, changes: fn() -> Changes) -> Self {
        self.packages.push(changes);
        self
    }

    /// Makes materials of type `M` show an image that was reloaded, as `StandardMaterial`s do.
    #[must_use]
    pub fn material<M: Asset>(mut self) -> Self {
        self.materials.add::<M>();
        self
    }

    /// Inserts a `C` on each entity of a prefab that has a component of this name.
    #[cfg(feature = "3d")]
    #[must_use]
    pub fn component<C: Component + serde::de::DeserializeOwned>(mut self, name: &str) -> Self {
        self.components.add::<C>(name);
        self
    }
}

impl Plugin for CookedPlugin {
    fn build(&self, app: &mut App) {
        let server = (app.world().get_resource::<AssetServer>().cloned())
            .expect("add `CookedPlugin` after `DefaultPlugins`, or after `AssetPlugin`");
        let forget_unused = |cooked: Res<Cooked>| cooked.forget_unused();
        app.insert_resource(Cooked::new(server))
            .insert_resource(Listeners::new(self.packages.iter().map(|changes| changes())))
            .insert_resource(self.materials.clone())
            .add_message::<Reloaded>()
            .add_systems(PreUpdate, reload)
            .add_systems(Last, forget_unused.run_if(on_real_timer(Duration::from_secs(1))));
        #[cfg(feature = "3d")]
        app.insert_resource(self.components.clone()).add_plugins(crate::scene::plugin);
    }

    // The renderer learns what the GPU can do in its `finish`.
    fn cleanup(&self, app: &mut App) {
        if let Some(support) = app.world().get_resource::<CompressedImageFormatSupport>() {
            app.world().resource::<Cooked>().0.gpu_formats.get_or_init(|| support.0);
        }
    }
}
