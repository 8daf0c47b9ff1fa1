//! The rules. Time passes in equal steps, so the same keys always give the same race.

use std::fmt;

use asset_runtime::{Collider, Handle};
use glam::Vec3;

use crate::car::{Car, Controls};
use crate::level::Level;

/// In seconds.
pub const STEP: f32 = 1.0 / 120.0;
const COUNTDOWN: f32 = 3.0;

pub struct Race {
    steps: u32,
    /// The player's is the first.
    pub cars: Vec<Car>,
    /// How long each of the player's laps took.
    pub laps: Vec<f32>,
    /// The player's, from 1.
    pub rank: usize,
    /// Where the camera looks. It swings after the player's car.
    pub gaze: Vec3,
}

/// What can happen to the player.
pub enum Event {
    Hit { collider: Handle<Collider>, speed: f32 },
    Lap { number: usize, seconds: f32 },
}

impl Race {
    pub fn new(level: &Level) -> Self {
        let Level { line, tuning, .. } = level;
        let rows = (1..=tuning.cars.len()).rev();
        let cars = Vec::from_iter(rows.zip(&tuning.cars).map(|(row, driver)| {
            Car::new(line, line.laps_in(-5.5 * row as f32 - 6.0), driver.lane)
        }));
        Self { steps: 0, laps: Vec::new(), rank: cars.len(), gaze: cars[0].forward(), cars }
    }

    /// Below zero during the countdown.
    pub fn seconds(&self) -> f32 {
        self.steps as f32 * STEP - COUNTDOWN
    }

    pub fn lap_seconds(&self) -> f32 {
        self.seconds().max(0.0) - self.laps.iter().sum::<f32>()
    }

    pub fn is_over(&self, level: &Level) -> bool {
        self.laps.len() >= level.tuning.laps
    }

    /// With no controls, and after the finish, the computer drives the player's car too.
    pub fn step(&mut self, level: &Level, player: Option<Controls>) -> Option<Event> {
        self.steps += 1;
        if self.seconds() < 0.0 {
            return None;
        }
        let mut player = player.filter(|_| !self.is_over(level));
        for (car, driver) in self.cars.iter_mut().zip(&level.tuning.cars) {
            car.drive(player.take().unwrap_or_else(|| car.autopilot(driver, &level.line)), level);
        }
        self.gaze = self.gaze.lerp(self.cars[0].forward(), 5.0 * STEP).normalize();
        self.jostle(level);
        let hit = self.hit_obstacles(level);
        self.keep_score(level).or(hit)
    }

    fn jostle(&mut self, level: &Level) {
        let mut cars = &mut self.cars[..];
        while let [car, others @ ..] = cars {
            for other in others.iter_mut() {
                let [own, theirs] = [&car, &other].map(|it| level.bumper.moved(it.pose()));
                if let Some(escape) = own.escape(&theirs) {
                    let shared = car.velocity.midpoint(other.velocity);
                    car.rebound(escape / 2.0, shared, level.tuning.handling.bounce);
                    other.rebound(-escape / 2.0, shared, level.tuning.handling.bounce);
                }
            }
            cars = others;
        }
    }

    fn hit_obstacles(&mut self, level: &Level) -> Option<Event> {
        /// A slower blow is only a car that leans on something.
        const AUDIBLE: f32 = 3.0;
        let mut event = None;
        for (index, car) in self.cars.iter_mut().enumerate() {
            for obstacle in level.obstacles.near(&level.bumper.moved(car.pose())) {
                let Some(escape) = level.bumper.moved(car.pose()).escape(obstacle) else {
                    continue;
                };
                let speed = car.rebound(escape, Vec3::ZERO, level.tuning.handling.bounce);
                if index == 0 && speed > AUDIBLE {
                    event = Some(Event::Hit { collider: obstacle.collider, speed });
                }
            }
        }
        event
    }

    fn keep_score(&mut self, level: &Level) -> Option<Event> {
        if self.is_over(level) {
            return None;
        }
        let progress = self.cars[0].progress;
        self.rank = 1 + self.cars.iter().filter(|car| car.progress > progress).count();
        let (number, seconds) = (self.laps.len() + 1, self.lap_seconds());
        (progress >= number as f32).then(|| {
            self.laps.push(seconds);
            Event::Lap { number, seconds }
        })
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Hit { collider, speed } => write!(f, "Hit {collider} at {:.0} km/h", speed * 3.6),
            Self::Lap { number, seconds } => write!(f, "Lap {number} took {seconds:.2} s"),
        }
    }
}
