//! Files that are saved while the game runs.

use std::fs;
use std::path::PathBuf;

use asset_bevy::Reloaded;
use asset_runtime::{Model, Prefab, Texture};
use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use crate::game::{Game, plugin};
use crate::pictures::{studio, wait_to_see};
use crate::prefabs::Motor;

const FLAGS: &str = include_str!("../assets/flags.gltf");

/// A test's own folder among the assets.
struct Folder(&'static str);

impl Folder {
    fn path(&self) -> PathBuf {
        [env!("OUT_DIR"), "scratch", self.0].iter().collect()
    }

    fn save(&self, name: &str, content: impl AsRef<[u8]>) {
        self.save_with(name, |path| fs::write(path, content).unwrap());
    }

    fn paint(&self, [r, g, b]: [u8; 3]) {
        let size = Extent3d { width: 64, height: 64, ..default() };
        let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::all());
        let image = Image::new_fill(size, TextureDimension::D2, &[r, g, b, 255], format, usage);
        self.save_with("flag.png", |path| image.try_into_dynamic().unwrap().save(path).unwrap());
    }

    /// The file appears whole, since the build passes over names that start with a dot.
    fn save_with(&self, name: &str, write: impl FnOnce(&PathBuf)) {
        let hidden = self.path().join(format!(".{name}"));
        fs::create_dir_all(self.path()).unwrap();
        write(&hidden);
        fs::rename(hidden, self.path().join(name)).unwrap();
    }

    fn find<K: asset_runtime::Asset>(
        &self,
        game: &mut Game,
        name: &str,
    ) -> asset_runtime::Handle<K> {
        game.until(|_| crate::assets::find(format!("scratch/{}/{name}", self.0)).ok())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(self.path()).unwrap();
    }
}

fn red(game: &Game, image: &Handle<Image>) -> Option<u8> {
    Some(game.world().resource::<Assets<Image>>().get(image)?.data.as_ref()?[0])
}

#[test]
fn a_broken_image_loads_once_it_is_mended_and_the_game_hears_of_it() {
    let (mut game, folder) = (Game::new(), Folder("mended"));
    folder.save("flag.png", "not a picture");
    let texture = folder.find::<Texture>(&mut game, "flag.png");
    let image = game.cooked().load(texture);
    assert!(game.wait_for(&image).unwrap_err().contains("flag.png"));

    for shade in [10, 20] {
        folder.paint([shade; 3]);
        game.until(|game| {
            let mut messages = game.world_mut().resource_mut::<Messages<Reloaded>>();
            messages.drain().find(|reloaded| reloaded.0 == texture)
        });
        game.until(|game| (red(game, &image) == Some(shade)).then_some(()));
        let again = game.load(texture);
        assert_eq!(red(&game, &again), Some(shade));
    }
}

#[test]
fn a_saved_texture_is_drawn_and_its_model_stays_spawned() {
    let (mut game, folder) = (studio(), Folder("drawn"));
    folder.paint([200, 0, 0]);
    folder.save("flags.gltf", FLAGS);
    let model = folder.find::<Model>(&mut game, "flags.gltf");
    let root = game.spawn(model);
    let flag = game.named(root, "Flag");
    wait_to_see(&mut game, &[(uvec2(6, 1), [200, 0, 0])]);

    // At this size, only small mips show.
    folder.paint([0, 200, 0]);
    wait_to_see(&mut game, &[(uvec2(6, 1), [0, 200, 0])]);
    assert_eq!(game.named(root, "Flag"), flag);
}

#[test]
fn every_instance_follows_each_save_of_a_model() {
    let (mut game, folder) = (Game::new(), Folder("model"));
    let save = |name: &str| {
        let text = format!(r#"{{"asset":{{"version":"2.0"}},"nodes":[{{"name":"{name}"}}]}}"#);
        folder.save("room.gltf", text);
    };
    save("First");
    let model = folder.find::<Model>(&mut game, "room.gltf");
    let roots = [game.spawn(model), game.spawn(model)];

    // No frame passes while a save cooks, so these reach Bevy within a few frames of each other.
    for name in ["Second", "Third", "Fourth"] {
        save(name);
        while model.get().node(name).is_none() {
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        game.until(|game| roots.iter().all(|&it| game.find(it, name).is_some()).then_some(()));
        assert_eq!(game.all::<Name>(roots[0]).len(), 2);
    }
}

#[test]
fn a_prefab_follows_its_components_and_its_mesh() {
    let (mut game, folder) = (Game::with(plugin().component::<Motor>("Motor")), Folder("prefab"));
    let rules = |torque: f32| {
        let text = format!(
            r#"groups.cloth = {{ kind = "mesh", nodes = ["Flag"] }}
            groups.kite.kind = "prefab"
            [[groups.kite.entities]]
            name = "Kite"
            mesh = "cloth"
            components.Motor = {{ side = "left", torque = {torque:?} }}"#
        );
        folder.save("flags.gltf.asset.toml", text);
    };
    rules(1.0);
    folder.paint([0; 3]);
    folder.save("flags.gltf", FLAGS);
    let prefab = folder.find::<Prefab>(&mut game, "flags.gltf#kite");
    let root = game.spawn(prefab);

    rules(2.0);
    game.until(|game| (game.all::<Motor>(root)[0].1.torque == 2.0).then_some(()));

    folder.save("flags.gltf", FLAGS.replace(r#""doubleSided": false"#, r#""doubleSided": true"#));
    game.until(|game| game.material(root).double_sided.then_some(()));
    assert_eq!(game.all::<Motor>(root).len(), 1);
}
