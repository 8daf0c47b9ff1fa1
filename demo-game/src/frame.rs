//! One moment of the race, in the structs that the build made from the shaders.

use std::collections::HashMap;
use std::f32::consts::TAU;

use asset_runtime::{Handle, Matrix, Mesh};
use glam::camera::rh::proj::directx::{orthographic, perspective};
use glam::camera::rh::view::look_to_mat4;
use glam::{Mat4, Quat, Vec2, Vec3};

use crate::assets::robots::MARSHAL_FBX;
use crate::assets::shaders::hud_wgsl::Quad;
use crate::assets::shaders::mesh_wgsl::{Instance, Light, View};
use crate::hud;
use crate::level::{Level, Part};
use crate::race::Race;

/// Texels along a side of the sun's shadow map.
pub const SHADOW_SIZE: u32 = 2048;
const UNPAINTED: [f32; 3] = [1.0; 3];

pub struct Frame {
    pub view: View,
    /// By mesh and level of detail.
    pub batches: HashMap<(Handle<Mesh>, usize), Vec<Instance>>,
    pub lights: Vec<Light>,
    pub world_to_cars: Vec<Matrix>,
    pub hud: Vec<Quad>,
    /// The angle that one pixel spans.
    pixel: f32,
}

impl Frame {
    /// `late` is the time since the race's last step, and `size` is in pixels.
    pub fn new(level: &Level, race: &Race, late: f32, size: Vec2) -> Self {
        let player = race.cars[0].position + race.cars[0].velocity * late;
        let mut frame = Self {
            view: view(level, player, race.gaze, size.x / size.y),
            batches: HashMap::new(),
            lights: Vec::new(),
            world_to_cars: Vec::new(),
            hud: hud::quads(level, race, size.x / size.y),
            pixel: level.tuning.camera.field_of_view / size.y,
        };
        for part in &level.track {
            frame.add(part, part.place, UNPAINTED);
            if part.name == "Marshal" {
                frame.add_robot(level, race, part.place);
            }
        }
        for (car, driver) in race.cars.iter().zip(&level.tuning.cars) {
            let lean = Quat::from_rotation_z(-0.002 * car.steering * car.velocity.length());
            let position = car.position + car.velocity * late;
            let place = Mat4::from_rotation_translation(car.rotation * lean, position);
            frame.world_to_cars.push(place.inverse().to_cols_array_2d());
            level.car.iter().for_each(|part| frame.add(part, place * part.place, driver.paint));
        }
        frame
    }

    /// Its sensors fade its clip in, and its motors turn on top of that.
    fn add_robot(&mut self, level: &Level, race: &Race, place: Mat4) {
        let model = MARSHAL_FBX.get();
        let (mut pose, mut waving) = (model.pose(), model.pose());
        if let Some(clip) = model.clips().next() {
            clip.sample(race.seconds().rem_euclid(clip.duration()), &mut waving);
        }
        let parts = level.robot.iter().filter_map(|it| Some((it, model.node(&it.name)?.index())));
        for part in &level.robot {
            let Some(sensor) = &part.sensor else { continue };
            let eye = (place * part.place).transform_point3(Vec3::ZERO);
            let distances = race.cars.iter().map(|car| car.position.distance(eye));
            let nearest = distances.fold(sensor.range, f32::min);
            pose.blend(&waving, (3.0 * (1.0 - nearest / sensor.range)).min(1.0));
        }
        for (part, node) in parts.clone() {
            let Some(motor) = &part.motor else { continue };
            let spin = Quat::from_rotation_y(TAU * motor.rpm * race.seconds() / 60.0);
            let rotation = &mut pose.locals_mut()[node].rotation;
            *rotation = (Quat::from_array(*rotation) * spin).into();
        }
        let world = pose.world_matrices();
        for (part, node) in parts {
            self.add(part, place * Mat4::from_cols_array_2d(&world[node]), UNPAINTED);
        }
    }

    fn add(&mut self, part: &Part, place: Mat4, paint: [f32; 3]) {
        const BRIGHTNESS_OF_A_LUMEN: f32 = 0.15;
        let (position, up) = (place.w_axis.truncate(), place.y_axis.truncate());
        if let Some(mesh) = part.mesh {
            let pixel = self.pixel * position.distance(self.view.eye.into()) / up.length();
            let batch = self.batches.entry((mesh, mesh.get().lod_within(2.0 * pixel).level()));
            batch.or_default().push(Instance::new(place.to_cols_array_2d(), paint));
        }
        if let Some(lamp) = &part.lamp {
            let color = lamp.color.map(|it| it * lamp.lumens * BRIGHTNESS_OF_A_LUMEN);
            let edge = lamp.spread.to_radians().cos();
            self.lights.push(Light::new(position.into(), (-up.normalize()).into(), edge, color));
        }
    }
}

fn view(level: &Level, player: Vec3, gaze: Vec3, aspect_ratio: f32) -> View {
    let (camera, light) = (&level.tuning.camera, &level.tuning.light);
    let eye = player - gaze * camera.distance + Vec3::Y * camera.height;
    let projection = perspective(camera.field_of_view, aspect_ratio, 1.0, 1000.0);
    let world_to_clip = projection * look_to_mat4(eye, gaze.with_y(-0.1).normalize(), Vec3::Y);
    let towards_sun = Vec3::from(light.towards_sun).normalize();
    View {
        world_to_clip: world_to_clip.to_cols_array_2d(),
        clip_to_world: world_to_clip.inverse().to_cols_array_2d(),
        world_to_shadow: shadow(player + gaze * 45.0, towards_sun).to_cols_array_2d(),
        eye: eye.into(),
        fog_distance: light.fog_distance,
        ambient: light.ambient,
        sunlight: light.sunlight,
        towards_sun: towards_sun.into(),
        ..View::default()
    }
}

/// What the sun sees around `focus`. It moves by whole texels, so that shadows do not crawl.
fn shadow(focus: Vec3, towards_sun: Vec3) -> Mat4 {
    let reach = Vec3::new(75.0, 30.0, 150.0);
    let texel = 2.0 * reach / SHADOW_SIZE as f32;
    let from_sun = look_to_mat4(Vec3::ZERO, -towards_sun, Vec3::Y);
    let centre = (from_sun.transform_point3(focus) / texel).round() * texel;
    let (min, max) = (centre - reach, centre + reach);
    orthographic(min.x, max.x, min.y, max.y, -max.z, -min.z) * from_sun
}
