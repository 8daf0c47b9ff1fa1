//! An app for a test, and questions to ask of it.

use std::time::{Duration, Instant};

use asset_bevy::{Cooked, CookedPlugin, LoadsAs};
use bevy::animation::AnimationPlugin;
use bevy::asset::LoadState;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::world_serialization::WorldSerializationPlugin;

#[derive(Deref, DerefMut)]
pub struct Game(pub App);

pub fn plugin() -> CookedPlugin {
    CookedPlugin::new(crate::assets::changes)
}

impl Game {
    pub fn new() -> Self {
        Self::with(plugin())
    }

    /// An app without a renderer. Bevy's own paths start from the root of the repository.
    pub fn with<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/../..").into();
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin { file_path, ..default() }, TransformPlugin))
            .add_plugins((WorldSerializationPlugin, MeshPlugin, AnimationPlugin))
            .init_asset::<Image>()
            .init_asset::<StandardMaterial>()
            .init_asset::<AudioSource>()
            .add_plugins(plugins);
        Self::start(app)
    }

    pub fn start(mut app: App) -> Self {
        app.finish();
        app.cleanup();
        Self(app)
    }

    /// Runs frames until there is an answer.
    #[track_caller]
    pub fn until<T>(&mut self, mut answer: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            self.update();
            if let Some(answer) = answer(self) {
                return answer;
            }
            assert!(start.elapsed() < Duration::from_secs(600), "it never happened");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub fn cooked(&self) -> &Cooked {
        self.world().resource()
    }

    pub fn server(&self) -> &AssetServer {
        self.world().resource()
    }

    #[track_caller]
    pub fn wait_for<A: Asset>(&mut self, handle: &Handle<A>) -> Result<(), String> {
        self.until(|game| match game.server().load_state(handle) {
            LoadState::Loaded => Some(Ok(())),
            LoadState::Failed(error) => Some(Err(error.to_string())),
            LoadState::Loading | LoadState::NotLoaded => None,
        })
    }

    #[track_caller]
    pub fn load<A: Asset, K: LoadsAs<A>>(&mut self, asset: asset_runtime::Handle<K>) -> Handle<A> {
        let handle = self.cooked().load(asset);
        self.wait_for(&handle).unwrap();
        handle
    }

    #[track_caller]
    pub fn asset<A: Asset>(&self, handle: &Handle<A>) -> &A {
        self.world().resource::<Assets<A>>().get(handle).unwrap()
    }

    #[track_caller]
    pub fn spawn<K: LoadsAs<WorldAsset>>(&mut self, asset: asset_runtime::Handle<K>) -> Entity {
        let scene = self.load(asset);
        self.spawn_scene(scene)
    }

    #[track_caller]
    pub fn spawn_scene(&mut self, scene: Handle<WorldAsset>) -> Entity {
        let root = self.world_mut().spawn(WorldAssetRoot(scene)).id();
        self.until(|game| game.world().get::<Children>(root).map(drop));
        root
    }

    #[track_caller]
    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    /// The entity and all below it that have a `C`, depth first.
    pub fn all<C: Component>(&self, entity: Entity) -> Vec<(Entity, &C)> {
        let children = self.world().get::<Children>(entity).into_iter().flatten();
        let own = self.world().get(entity).map(|component| (entity, component));
        own.into_iter().chain(children.flat_map(|&child| self.all(child))).collect()
    }

    pub fn find(&self, root: Entity, name: &str) -> Option<Entity> {
        self.all::<Name>(root).into_iter().find(|(_, it)| it.as_str() == name).map(|it| it.0)
    }

    #[track_caller]
    pub fn named(&self, root: Entity, name: &str) -> Entity {
        self.find(root, name).unwrap()
    }

    /// The material of the first primitive below `entity`.
    #[track_caller]
    pub fn material(&self, entity: Entity) -> &StandardMaterial {
        self.asset(&self.all::<MeshMaterial3d<StandardMaterial>>(entity)[0].1.0)
    }
}
