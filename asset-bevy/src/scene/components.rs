//! What a game finds on the entities of a scene, beside Bevy's own components.

use std::collections::HashMap;

use asset_runtime::{Collider, Prefab, PrefabComponent};
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use serde::de::DeserializeOwned;

use crate::conversion::Result;

/// The properties that an artist gave a model's node, as a JSON object.
#[derive(Component, Reflect, Debug, Clone, PartialEq, Eq)]
#[reflect(Component, Debug, Clone)]
pub struct NodeProps(pub String);

/// The collider of a prefab's entity, for the game to give to its physics library.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
pub struct PrefabCollider(pub asset_runtime::Handle<Collider>);

/// Stands in for an entity's typed components until it is spawned, since a scene holds only what
/// can be reflected.
#[derive(Component, Reflect, Clone)]
#[reflect(opaque, Component, Clone)]
pub(super) struct Origin {
    pub asset: asset_runtime::Handle<Prefab>,
    pub prefab: Prefab,
    pub index: usize,
}

/// The game's types, by their names in prefabs.
#[derive(Resource, Clone, Default)]
pub(crate) struct ComponentTypes(HashMap<String, Insert>);

type Insert = fn(PrefabComponent, &mut EntityCommands) -> Result<()>;

impl ComponentTypes {
    pub fn add<C: Component + DeserializeOwned>(&mut self, name: &str) {
        self.0.insert(name.into(), |component, entity| {
            entity.try_insert(component.read::<C>()?);
            Ok(())
        });
    }
}

/// Runs when the whole prefab is in place, so that the game's observers can look around in it.
pub(super) fn insert_typed(
    ready: On<WorldInstanceReady>,
    spawner: Res<WorldInstanceSpawner>,
    origins: Query<(Entity, &Origin)>,
    mut types: ResMut<ComponentTypes>,
    mut commands: Commands,
) {
    let instance = spawner.iter_instance_entities(ready.instance_id);
    let mut entities: Vec<_> = origins.iter_many(instance).collect();
    entities.sort_unstable_by_key(|(_, origin)| origin.index);

    for (entity, Origin { asset, prefab, index }) in entities {
        let source = prefab.entities().nth(*index).expect("the index came from this prefab");
        let mut entity = commands.entity(entity);
        entity.try_remove::<Origin>();
        if let Some(collider) = source.collider() {
            entity.try_insert(PrefabCollider(collider));
        }
        for component in source.components() {
            let name = component.name();
            let Some(insert) = types.0.get(name) else {
                warn!(
                    "{asset}: no type for {name:?}; add `.component::<T>({name:?})` to the plugin"
                );
                // Once is enough.
                types.0.insert(name.into(), |_, _| Ok(()));
                continue;
            };
            if let Err(error) = insert(component, &mut entity) {
                error!("{asset}: the {name:?} of entity {:?}: {error}", source.name());
            }
        }
    }
}
