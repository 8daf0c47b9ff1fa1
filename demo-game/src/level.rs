//! All that the race takes from assets. A reload replaces it, and the race goes on.

use asset_runtime::{Handle, Mesh, Prefab};
use glam::{Mat4, Vec3};
use serde::Deserialize;

use crate::Result;
use crate::assets::{self, cars::racer_glb, robots::marshal_fbx, tracks::meadow_fbx};
use crate::physics::{Solid, Solids};
use crate::types::{Lamp, Motor, Sensor, Tuning};

pub struct Level {
    pub tuning: Tuning,
    pub line: Line,
    pub track: Vec<Part>,
    pub car: Vec<Part>,
    pub robot: Vec<Part>,
    pub obstacles: Solids,
    pub bumper: Solid,
}

impl Level {
    pub fn load() -> Result<Self> {
        let mut obstacles = Vec::new();
        for entity in meadow_fbx::TRACK.get().entities() {
            if let Some(collider) = entity.collider() {
                obstacles.extend(Solid::all(collider, Mat4::from_cols_array_2d(&entity.world())));
            }
        }
        let level = Self {
            tuning: assets::TUNING_TOML.get().read()?,
            line: meadow_fbx::LINE.get().read()?,
            track: Part::all(meadow_fbx::TRACK)?,
            car: Part::all(racer_glb::CAR)?,
            robot: Part::all(marshal_fbx::ROBOT)?,
            obstacles: Solids::new(obstacles),
            bumper: Solid::all(racer_glb::BUMPER, Mat4::IDENTITY).pop().ok_or("no bumper")?,
        };
        if level.tuning.cars.is_empty() || level.line.points.len() < 3 {
            return Err("a race needs `cars` in its tuning, and three waypoints".into());
        }
        Ok(level)
    }
}

/// An entity of a prefab, with its components read.
pub struct Part {
    pub name: String,
    pub place: Mat4,
    pub mesh: Option<Handle<Mesh>>,
    pub lamp: Option<Lamp>,
    pub motor: Option<Motor>,
    pub sensor: Option<Sensor>,
}

impl Part {
    fn all(prefab: Handle<Prefab>) -> Result<Vec<Self>> {
        let prefab = prefab.get();
        let parts = prefab.entities().map(|entity| {
            Ok(Self {
                name: entity.name().into(),
                place: Mat4::from_cols_array_2d(&entity.world()),
                mesh: entity.mesh(),
                lamp: entity.component("Lamp")?,
                motor: entity.component("Motor")?,
                sensor: entity.component("Sensor")?,
            })
        });
        parts.collect()
    }
}

/// The middle of the road, as a loop of evenly spaced points. A place on it is counted in laps.
#[derive(Deserialize)]
pub struct Line {
    pub width: f32,
    points: Vec<[f32; 3]>,
}

impl Line {
    pub fn at(&self, laps: f32) -> Vec3 {
        let point = |index: usize| Vec3::from(self.points[index % self.points.len()]);
        let steps = laps.rem_euclid(1.0) * self.points.len() as f32;
        point(steps as usize).lerp(point(steps as usize + 1), steps.fract())
    }

    pub fn direction(&self, laps: f32) -> Vec3 {
        (self.at(laps + 0.01) - self.at(laps - 0.01)).normalize()
    }

    /// The point that is `lane` metres to the right.
    pub fn beside(&self, laps: f32, lane: f32) -> Vec3 {
        self.at(laps) + self.direction(laps).cross(Vec3::Y) * lane
    }

    pub fn laps_in(&self, metres: f32) -> f32 {
        let spacing = Vec3::from(self.points[0]).distance(self.points[1].into());
        metres / (spacing * self.points.len() as f32)
    }
}
