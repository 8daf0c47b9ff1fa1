//! The faces of a cube map, from an equirectangular panorama.

use std::f32::consts::{PI, TAU};

use super::{Image, Light, Raster, Sample, load_row, store_row, with_raster};
use crate::Role;

impl Image {
    /// One face from a panorama whose centre looks along -Z. They count +X, -X, +Y, -Y, +Z, -Z.
    pub fn cube_face(&self, face: usize, role: Role) -> Self {
        with_raster!(self, raster => project(raster, face, role).into())
    }
}

fn project<S: Sample>(panorama: &Raster<S>, face: usize, role: Role) -> Raster<S> {
    let side = panorama.width.div_ceil(4);
    let coordinate = |index: u32| (2 * index + 1) as f32 / side as f32 - 1.0;
    Raster::from_rows([side, side], |y, row| {
        let t = coordinate(y);
        let lights = (0..side).map(coordinate).map(|s| {
            // The table of "Cube Map Face Selection" in the Vulkan specification, inverted.
            let directions = [
                [1.0, -t, -s],
                [-1.0, -t, s],
                [s, 1.0, t],
                [s, -1.0, -t],
                [s, -t, 1.0],
                [-s, -t, -1.0],
            ];
            look(panorama, directions[face], role)
        });
        store_row(role, &mut lights.collect::<Vec<_>>(), row);
    })
}

/// Samples a panorama bilinearly.
fn look<S: Sample>(panorama: &Raster<S>, direction: [f32; 3], role: Role) -> Light {
    // In `f32`, the systems' maths libraries disagree.
    let [x, y, z] = direction.map(f64::from);
    let u = (0.5 + x.atan2(-z) as f32 / TAU) * panorama.width as f32 - 0.5;
    let v = (x * x + z * z).sqrt().atan2(y) as f32 / PI * panorama.height as f32 - 0.5;
    let (left, top) = (u.floor(), v.floor());
    let texel = |u: f32, v: f32| {
        let row = panorama.row((v as u32).min(panorama.height - 1));
        row[(u as i32).rem_euclid(panorama.width as i32) as usize]
    };
    let corners = [(left, top), (left + 1.0, top), (left, top + 1.0), (left + 1.0, top + 1.0)];
    let mut lights = [Light::default(); 4];
    load_row(role, &corners.map(|(u, v)| texel(u, v)), &mut lights);
    let mix = |a: Light, b: Light, t: f32| std::array::from_fn(|i| a[i] + (b[i] - a[i]) * t);
    mix(mix(lights[0], lights[1], u - left), mix(lights[2], lights[3], u - left), v - top)
}
