//! The speedometer, the map and the text, all from one atlas.

use std::f32::consts::PI;

use asset_runtime::{Handle, Sprite};
use glam::{Affine2, Vec2, Vec3, Vec3Swizzles, vec2};

use crate::assets::hud::{DIAL_PNG, DOT_PNG, NEEDLE_PNG};
use crate::assets::{HUD_ATLAS, shaders::hud_wgsl::Quad};
use crate::level::Level;
use crate::race::Race;

/// The screen is this high in the units of this file, whatever its pixels.
const HEIGHT: f32 = 720.0;
const WHITE: [f32; 3] = [1.0; 3];
const AMBER: [f32; 3] = [1.0, 0.55, 0.08];

pub fn quads(level: &Level, race: &Race, aspect_ratio: f32) -> Vec<Quad> {
    let (width, laps) = (HEIGHT * aspect_ratio, level.tuning.laps);
    let mut hud = Hud {
        to_clip: Affine2::from_translation(vec2(-1.0, 1.0))
            * Affine2::from_scale(vec2(2.0 / width, -2.0 / HEIGHT)),
        glyphs: HUD_ATLAS.get().frames("hud/glyphs/").collect(),
        quads: Vec::new(),
    };

    let rank = format!("{}/{}", race.rank, race.cars.len());
    hud.text(&rank, vec2(100.0, 60.0), 1.1, AMBER);
    let lap = format!("LAP {}/{laps}", laps.min(race.laps.len() + 1));
    hud.text(&lap, vec2(100.0, 112.0), 0.45, WHITE);
    if !race.is_over(level) {
        hud.text(&format!("{:05.2}", race.lap_seconds()), vec2(width - 115.0, 54.0), 0.8, WHITE);
    }
    if let Some(best) = race.laps.iter().copied().reduce(f32::min) {
        hud.text(&format!("BEST {best:.2}"), vec2(width - 115.0, 98.0), 0.42, AMBER);
    }

    let (dial, speed) = (vec2(width - 125.0, HEIGHT - 120.0), race.cars[0].kilometres_per_hour());
    hud.sprite(DIAL_PNG, dial, 0.72, 0.0, WHITE);
    hud.sprite(NEEDLE_PNG, dial, 0.72, (speed / 150.0 - 0.5) * 1.5 * PI, WHITE);
    hud.text(&format!("{speed:.0}"), dial, 0.75, WHITE);
    hud.text("KM/H", dial + vec2(0.0, 52.0), 0.32, AMBER);

    let on_map = |point: Vec3| vec2(130.0, HEIGHT - 85.0) + point.xz();
    for step in 0..300 {
        hud.sprite(DOT_PNG, on_map(level.line.at(step as f32 / 300.0)), 0.17, 0.0, WHITE);
    }
    for (car, driver) in race.cars.iter().zip(&level.tuning.cars).rev() {
        hud.sprite(DOT_PNG, on_map(car.position), 0.45, 0.0, driver.paint);
    }

    let (headline, hint) = match race.seconds() {
        _ if race.is_over(level) && race.rank == 1 => ("YOU WIN!".into(), "R TO RACE AGAIN"),
        _ if race.is_over(level) => ("FINISH".into(), "R TO RACE AGAIN"),
        early @ ..0.0 => ((-early).ceil().to_string(), "DRIVE WITH THE ARROWS OR WASD"),
        ..0.6 => ("GO!".into(), ""),
        _ => (String::new(), ""),
    };
    hud.text(&headline, vec2(width / 2.0, 90.0), 1.7, AMBER);
    hud.text(hint, vec2(width / 2.0, HEIGHT - 40.0), 0.42, WHITE);
    hud.quads
}

struct Hud {
    to_clip: Affine2,
    /// ASCII from `!` on.
    glyphs: Vec<Handle<Sprite>>,
    quads: Vec<Quad>,
}

impl Hud {
    fn text(&mut self, text: &str, centre: Vec2, scale: f32, color: [f32; 3]) {
        const ADVANCE: f32 = 38.0;
        for (index, letter) in text.bytes().enumerate() {
            if let Some(&glyph) = self.glyphs.get(usize::from(letter.wrapping_sub(b'!'))) {
                let across = (index as f32 + 0.5 - text.len() as f32 / 2.0) * ADVANCE * scale;
                self.sprite(glyph, centre + Vec2::X * across, scale, 0.0, color);
            }
        }
    }

    /// Puts the middle of the untrimmed picture at `centre`.
    fn sprite(&mut self, it: Handle<Sprite>, centre: Vec2, scale: f32, turn: f32, rgb: [f32; 3]) {
        let sprite = it.get();
        let place = Affine2::from_scale_angle_translation(Vec2::splat(scale), turn, centre);
        let place = self.to_clip * place;
        let pixels = |[x, y]: [u32; 2]| vec2(x as f32, y as f32);
        let ([first_uv, last_uv], rect) = (sprite.uv(), sprite.rect());
        self.quads.push(Quad::new(
            place
                .transform_point2(pixels(sprite.offset()) - pixels(sprite.source_size()) / 2.0)
                .into(),
            (place.x_axis * rect.width as f32).into(),
            (place.y_axis * rect.height as f32).into(),
            first_uv,
            last_uv,
            Vec3::from(rgb).extend(1.0).into(),
        ));
    }
}
