//! Models, meshes and prefabs as Bevy's scenes, and all that those are made of.

mod builder;
mod clip;
mod components;
mod material;
mod mesh;
mod optics;
mod parts;

use asset_runtime::{Model, Prefab};
use bevy::animation::{AnimatedBy, AnimationTargetId};
use bevy::asset::handle_internal_asset_events;
use bevy::camera::primitives::{CascadesFrusta, CubemapFrusta, Frustum};
use bevy::camera::visibility::{
    CascadesVisibleEntities, CubemapVisibleEntities, DynamicSkinnedMeshBounds, VisibleMeshEntities,
};
use bevy::light::{CascadeShadowConfig, Cascades};
use bevy::mesh::morph::MeshMorphWeights;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::transform::components::TransformTreeChanged;
use bevy::world_serialization::world_instance_spawner_system;

pub(crate) use components::ComponentTypes;
pub use components::{NodeProps, PrefabCollider};
pub(crate) use parts::PartCache;

use crate::LoadsAs;
use crate::conversion::{Conversion, Result, insert};
use builder::Builder;

macro_rules! loads_as_scene {
    ($($kind:ty => $place:path,)*) => {$(
        impl LoadsAs<WorldAsset> for $kind {
            fn convert(
                asset: asset_runtime::Handle<Self>,
                conversion: &mut Conversion,
            ) -> Result<WorldAsset> {
                let (mut builder, root) = Builder::new(conversion, asset.as_str());
                $place(&mut builder, asset, root)?;
                Ok(builder.finish())
            }

            fn replace(world: &mut World, id: AssetId<WorldAsset>, new: WorldAsset) {
                respawn(world, id, new);
            }
        }
    )*};
}

loads_as_scene! {
    Model => Builder::model,
    asset_runtime::Mesh => Builder::mesh,
    Prefab => Builder::prefab,
}

/// Bevy ignores a change that comes within a few frames of the last, so this does not tell it of
/// one, and has the instances spawned again itself.
fn respawn(world: &mut World, id: AssetId<WorldAsset>, new: WorldAsset) {
    // The new meshes and materials are to be there for whatever observes the new entities.
    handle_internal_asset_events(world);
    match world.resource_mut::<Assets<WorldAsset>>().get_mut_untracked(id) {
        Some(old) => *old = new,
        None => return insert(world, id, new),
    }
    world.resource_scope(|world, mut spawner: Mut<WorldInstanceSpawner>| {
        spawner.update_spawned_instances(world, &[id]).expect("the plugin registers each type");
    });
    // Triggers `WorldInstanceReady`, so that no system sees a prefab without its components.
    world_instance_spawner_system(world);
    world.flush();
}

pub(crate) fn plugin(app: &mut App) {
    app.add_observer(components::insert_typed);

    // Scenes spawn by reflection, and a game may be built without `reflect_auto_register`.
    macro_rules! register {
        ($($component:ty),* $(,)?) => { $(app.register_type::<$component>();)* };
    }
    register!(Name, ChildOf, Children, Transform, GlobalTransform, TransformTreeChanged);
    register!(Visibility, InheritedVisibility, ViewVisibility, Projection);
    register!(Mesh3d, MeshMaterial3d<StandardMaterial>, MorphWeights, MeshMorphWeights);
    register!(SkinnedMesh, DynamicSkinnedMeshBounds);
    register!(AnimationPlayer, AnimationTargetId, AnimatedBy);
    register!(PointLight, CubemapFrusta, CubemapVisibleEntities);
    register!(SpotLight, Frustum, VisibleMeshEntities);
    register!(DirectionalLight, Cascades, CascadesFrusta);
    register!(CascadeShadowConfig, CascadesVisibleEntities);
    register!(NodeProps, components::Origin);
}
