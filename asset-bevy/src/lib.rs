//! Cooked assets in Bevy: images, meshes, scenes, clips and sounds, from compile-checked handles.
//!
//! Add [`CookedPlugin`], and give handles to [`Cooked::load`] where a path would go to the asset
//! server.
//!
//! ```ignore
//! asset_macros::include_assets!(mod assets);
//!
//! fn main() {
//!     App::new()
//!         .add_plugins((DefaultPlugins, CookedPlugin::new(assets::changes)))
//!         .add_systems(Startup, setup)
//!         .run();
//! }
//!
//! fn setup(mut commands: Commands, cooked: Res<Cooked>) {
//!     commands.spawn(WorldAssetRoot(cooked.load(assets::props::BARREL_FBX)));
//! }
//! ```

mod conversion;
mod cooked;
mod image;
mod plugin;
mod reload;
#[cfg(feature = "3d")]
mod scene;
#[cfg(feature = "audio")]
mod sound;

pub use conversion::LoadsAs;
pub use cooked::Cooked;
pub use plugin::CookedPlugin;
pub use reload::Reloaded;
#[cfg(feature = "3d")]
pub use scene::{NodeProps, PrefabCollider};
