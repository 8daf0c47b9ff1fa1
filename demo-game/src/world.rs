//! The race: prefabs, a racing line and tuning go in, and frames come out.

use std::f32::consts::TAU;
use std::fmt;

use asset_runtime::{Handle, Mesh, Prefab};
use glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use glam::{Mat4, Vec3};
use serde::Deserialize;

use crate::Result;
use crate::assets::shaders::scene_wgsl::{Instance, Light, View};
use crate::assets::{self, cars::racer_glb, tracks::meadow_glb};

#[derive(Deserialize)]
struct Tuning {
    camera: Camera,
    light: Lighting,
    cars: Vec<Car>,
}

#[derive(Deserialize)]
struct Camera {
    distance: f32,
    height: f32,
    field_of_view: f32,
    start_angle: f32,
    turn_seconds: f32,
}

#[derive(Deserialize)]
struct Lighting {
    ambient: [f32; 3],
    sunset: [f32; 3],
    towards_sun: [f32; 3],
    lamps: [f32; 3],
    fog_distance: f32,
}

#[derive(Deserialize)]
struct Car {
    paint: [f32; 3],
    lane: f32,
    start: f32,
    lap_seconds: f32,
}

/// The component that `scripts/lamps.rhai` adds.
#[derive(Deserialize)]
struct Lamp {
    lumens: f32,
    /// Degrees from the middle of the beam to its edge.
    spread: f32,
}

/// What a prefab holds, each with its place in that prefab.
struct Parts {
    meshes: Vec<(Mat4, Handle<Mesh>)>,
    lamps: Vec<(Mat4, Lamp)>,
}

impl Parts {
    fn of(prefab: Handle<Prefab>) -> Result<Self> {
        let (mut meshes, mut lamps) = (Vec::new(), Vec::new());
        for entity in prefab.get().entities() {
            let place = Mat4::from_cols_array_2d(&entity.world());
            meshes.extend(entity.mesh().map(|mesh| (place, mesh)));
            lamps.extend(entity.component("Lamp")?.map(|lamp| (place, lamp)));
        }
        Ok(Self { meshes, lamps })
    }
}

pub struct World {
    tuning: Tuning,
    track: Parts,
    car: Parts,
    /// A loop of evenly spaced points.
    racing_line: Vec<[f32; 3]>,
}

impl World {
    pub fn load() -> Result<Self> {
        let world = Self {
            tuning: assets::TUNING_TOML.get().read()?,
            track: Parts::of(meadow_glb::TRACK)?,
            car: Parts::of(racer_glb::CAR)?,
            racing_line: meadow_glb::RACING_LINE.get().read()?,
        };
        if world.racing_line.is_empty() || world.track.lamps.is_empty() {
            return Err("the track needs nodes called `Waypoint` and `Bulb`".into());
        }
        Ok(world)
    }

    pub fn frame(&self, seconds: f32, aspect_ratio: f32) -> Frame {
        let view = self.view(seconds, aspect_ratio);
        let mut frame = Frame { view, meshes: Vec::new(), lights: Vec::new() };
        self.place(&self.track, Mat4::IDENTITY, [1.0; 3], &mut frame);
        for car in &self.tuning.cars {
            let laps = car.start + seconds / car.lap_seconds;
            let (rear, front) = (self.along_line(laps - 0.01), self.along_line(laps + 0.01));
            let place = look_at_mat4(rear.midpoint(front), front, Vec3::Y).inverse();
            let lane = Mat4::from_translation(Vec3::X * car.lane);
            self.place(&self.car, place * lane, car.paint, &mut frame);
        }
        frame
    }

    fn place(&self, parts: &Parts, place: Mat4, paint: [f32; 3], frame: &mut Frame) {
        const BRIGHTNESS_OF_A_LUMEN: f32 = 0.15;
        for &(local, mesh) in &parts.meshes {
            frame.meshes.push((mesh, Instance::new((place * local).to_cols_array_2d(), paint)));
        }
        for (local, lamp) in &parts.lamps {
            let world = place * *local;
            frame.lights.push(Light::new(
                world.transform_point3(Vec3::ZERO).into(),
                world.transform_vector3(Vec3::NEG_Y).normalize().into(),
                lamp.spread.to_radians().cos(),
                self.tuning.light.lamps.map(|part| part * lamp.lumens * BRIGHTNESS_OF_A_LUMEN),
            ));
        }
    }

    fn along_line(&self, laps: f32) -> Vec3 {
        let point = |index: usize| Vec3::from(self.racing_line[index % self.racing_line.len()]);
        let steps = laps.rem_euclid(1.0) * self.racing_line.len() as f32;
        point(steps as usize).lerp(point(steps as usize + 1), steps.fract())
    }

    fn view(&self, seconds: f32, aspect_ratio: f32) -> View {
        let Tuning { camera, light, .. } = &self.tuning;
        let (sin, cos) = (camera.start_angle + TAU * seconds / camera.turn_seconds).sin_cos();
        let eye = Vec3::new(sin * camera.distance, camera.height, cos * camera.distance);
        let projection = perspective(camera.field_of_view.to_radians(), aspect_ratio, 2.0, 800.0);
        let world_to_clip = projection * look_at_mat4(eye, Vec3::Y * 5.0, Vec3::Y);
        View {
            world_to_clip: world_to_clip.to_cols_array_2d(),
            clip_to_world: world_to_clip.inverse().to_cols_array_2d(),
            eye: eye.into(),
            fog_distance: light.fog_distance,
            ambient: light.ambient,
            sunset: light.sunset,
            towards_sun: Vec3::from(light.towards_sun).normalize().into(),
            ..View::default()
        }
    }
}

/// One moment of the race, in the structs that the shader reads.
pub struct Frame {
    pub view: View,
    pub meshes: Vec<(Handle<Mesh>, Instance)>,
    pub lights: Vec<Light>,
}

impl Frame {
    /// Each run of one mesh, as a range of `meshes`.
    pub fn batches(&self) -> impl Iterator<Item = (Handle<Mesh>, std::ops::Range<u32>)> {
        self.meshes.chunk_by(|a, b| a.0 == b.0).scan(0..0, |range, run| {
            *range = range.end..range.end + run.len() as u32;
            Some((run[0].0, range.clone()))
        })
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "The race has {} lamps, and these meshes:", self.lights.len())?;
        self.batches().try_for_each(|(mesh, instances)| {
            let triangles: usize = mesh.get().primitives().map(|it| it.triangles().len()).sum();
            write!(f, "\n{:5} x {mesh}, {triangles} triangles", instances.len())
        })
    }
}
