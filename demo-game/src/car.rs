//! How one car moves, and how the computer drives it.

use glam::{Quat, Vec3};
use parry3d::math::Pose;

use crate::level::{Level, Line};
use crate::race::STEP;
use crate::types::Driver;

/// Each is from -1 to 1: forwards, and to the left.
#[derive(Clone, Copy)]
pub struct Controls {
    pub throttle: f32,
    pub steering: f32,
}

#[derive(Default)]
pub struct Car {
    pub position: Vec3,
    pub velocity: Vec3,
    pub rotation: Quat,
    /// Follows the controls with a lag, so that a tap on a key is a small turn.
    pub steering: f32,
    /// The nearest place on the line, in laps since the start.
    pub progress: f32,
}

impl Car {
    pub fn new(line: &Line, progress: f32, lane: f32) -> Self {
        let rotation = Quat::from_rotation_y(turn(Vec3::NEG_Z, line.direction(progress)));
        Self { position: line.beside(progress, lane), rotation, progress, ..Self::default() }
    }

    pub fn pose(&self) -> Pose {
        Pose::from_parts(self.position, self.rotation)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    pub fn kilometres_per_hour(&self) -> f32 {
        self.velocity.length() * 3.6
    }

    pub fn drive(&mut self, Controls { throttle, steering }: Controls, level: &Level) {
        let (handling, line) = (&level.tuning.handling, &level.line);
        let speed = self.velocity.dot(self.forward());
        self.steering += (steering - self.steering) * 8.0 * STEP;
        // Spinning wheels turn a car too, which frees it from a wall.
        let rate = (speed + 3.0 * throttle) / handling.turning_radius;
        let rate = rate.min(handling.fastest_turn).max(-handling.fastest_turn) * self.steering;
        self.rotation = (Quat::from_rotation_y(rate * STEP) * self.rotation).normalize();

        let astray = self.position - line.at(self.progress);
        let on_road = astray.length() < line.width / 2.0 + 0.5;
        let top_speed = if on_road { handling.top_speed } else { handling.top_speed_on_grass };
        let power = match (throttle < 0.0, speed > 0.0) {
            (false, _) => handling.acceleration,
            (true, true) => handling.braking,
            (true, false) => handling.acceleration / 3.0,
        };
        let drag = self.velocity * handling.acceleration / top_speed;
        let slide = self.velocity.reject_from_normalized(self.forward());
        self.velocity += (self.forward() * throttle * power - drag - slide * handling.grip) * STEP;
        self.position += self.velocity * STEP;
        self.progress += line.laps_in(astray.dot(line.direction(self.progress))) / 2.0;
    }

    /// Moves out of something whose velocity is `other`, and returns the speed of the blow.
    pub fn rebound(&mut self, escape: Vec3, other: Vec3, bounce: f32) -> f32 {
        let away = escape.normalize_or_zero();
        let blow = (other - self.velocity).dot(away).max(0.0);
        self.position += escape;
        self.velocity += away * blow * (1.0 + bounce);
        blow
    }

    /// Steers for a point in the driver's lane, and eases off before a bend.
    pub fn autopilot(&self, driver: &Driver, line: &Line) -> Controls {
        let ahead = |metres| self.progress + line.laps_in(metres);
        let goal = line.beside(ahead(15.0), driver.lane) - self.position;
        let bend = turn(self.forward(), line.direction(ahead(25.0))).abs();
        Controls {
            throttle: driver.pace * (1.0 - bend * self.velocity.length() / 90.0).max(0.0),
            steering: (3.0 * turn(self.forward(), goal)).clamp(-1.0, 1.0),
        }
    }
}

/// The angle to the left from one direction on the ground to another.
fn turn(from: Vec3, to: Vec3) -> f32 {
    from.cross(to).y.atan2(from.dot(to))
}
