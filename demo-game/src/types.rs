//! The types of data and components. `build.rs` has them too, so a misfit stops the build.

use serde::Deserialize;

/// `assets/tuning.toml` explains these.
#[derive(Deserialize)]
pub struct Tuning {
    pub laps: usize,
    pub handling: Handling,
    pub camera: Camera,
    pub light: Lighting,
    pub cars: Vec<Driver>,
}

#[derive(Deserialize)]
pub struct Handling {
    pub acceleration: f32,
    pub braking: f32,
    pub top_speed: f32,
    pub top_speed_on_grass: f32,
    pub turning_radius: f32,
    pub fastest_turn: f32,
    pub grip: f32,
    pub bounce: f32,
}

#[derive(Deserialize)]
pub struct Camera {
    pub distance: f32,
    pub height: f32,
    pub field_of_view: f32,
}

#[derive(Deserialize)]
pub struct Lighting {
    pub ambient: [f32; 3],
    pub sunlight: [f32; 3],
    pub towards_sun: [f32; 3],
    pub fog_distance: f32,
}

#[derive(Deserialize)]
pub struct Driver {
    pub paint: [f32; 3],
    pub lane: f32,
    pub pace: f32,
}

/// Shines down its entity's Y axis.
#[derive(Deserialize)]
pub struct Lamp {
    pub color: [f32; 3],
    pub lumens: f32,
    /// Degrees from the middle of the beam to its edge.
    pub spread: f32,
}

/// Spins its node about the Y axis.
#[derive(Deserialize)]
pub struct Motor {
    pub rpm: f32,
}

/// Makes its robot wave at a car that is within range.
#[derive(Deserialize)]
pub struct Sensor {
    pub range: f32,
}
