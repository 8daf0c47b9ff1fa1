//! The space in which texels may be averaged, for each role.

use super::{Raster, Sample};
use crate::Role;

/// A texel that may be scaled and summed: linear light for colour, weighted by any opacity, a
/// vector for a normal, and the plain numbers for data.
pub(super) type Light = [f32; 4];

/// The weight of a transparent texel. It is too small to tint a visible one, and it keeps the
/// colour of a wholly transparent area, which filtering on the GPU mixes in at the edges.
const FAINT: f32 = 1.0 / (1 << 20) as f32;

pub(super) fn load_row<S: Sample>(role: Role, texels: &[[S; 4]], lights: &mut [Light]) {
    match role {
        Role::Color => {
            let to_light = S::to_light();
            for (light, &[r, g, b, a]) in lights.iter_mut().zip(texels) {
                let weight = a.to_unit() + FAINT;
                *light = [to_light(r) * weight, to_light(g) * weight, to_light(b) * weight, weight];
            }
        }
        Role::ColorData => {
            let to_light = S::to_light();
            for (light, &[r, g, b, a]) in lights.iter_mut().zip(texels) {
                *light = [to_light(r), to_light(g), to_light(b), a.to_unit()];
            }
        }
        // A normal's mapping from 0..1 to -1..1 is affine, so it can wait until after the average.
        Role::Normal | Role::Data => {
            for (light, sample) in lights.as_flattened_mut().iter_mut().zip(texels.as_flattened()) {
                *light = sample.to_unit();
            }
        }
    }
}

/// Stores weighted averages of what [`load_row`] gave, and may overwrite them on the way.
pub(super) fn store_row<S: Sample>(role: Role, lights: &mut [Light], texels: &mut [[S; 4]]) {
    match role {
        Role::Color => {
            let from_light = S::from_light();
            for (texel, &[r, g, b, weight]) in texels.iter_mut().zip(&*lights) {
                let scale = 1.0 / weight;
                let alpha = S::from_unit(weight - FAINT);
                *texel =
                    [from_light(r * scale), from_light(g * scale), from_light(b * scale), alpha];
            }
        }
        Role::ColorData => {
            let from_light = S::from_light();
            for (texel, &[r, g, b, a]) in texels.iter_mut().zip(&*lights) {
                *texel = [from_light(r), from_light(g), from_light(b), S::from_unit(a)];
            }
        }
        Role::Normal | Role::Data => {
            if role == Role::Normal {
                lights.iter_mut().for_each(renormalize);
            }
            for (sample, &light) in texels.as_flattened_mut().iter_mut().zip(lights.as_flattened())
            {
                *sample = S::from_unit(light);
            }
        }
    }
}

#[inline(always)]
fn renormalize(normal: &mut Light) {
    /// Below this squared length, the direction is only rounding error.
    const CANCELLED: f32 = 1e-4;

    let [x, y, z] = [normal[0] - 0.5, normal[1] - 0.5, normal[2] - 0.5];
    let squared = x * x + y * y + z * z;
    // A map of X and Y alone leaves blue at zero. The shader derives its Z.
    let scale = if normal[2] == 0.0 { 1.0 } else { 0.5 / squared.sqrt() };
    let [x, y, z] =
        if squared < CANCELLED { [0.0, 0.0, 0.5] } else { [x * scale, y * scale, z * scale] };
    *normal = [x + 0.5, y + 0.5, z + 0.5, normal[3]];
}

impl<S: Sample> Raster<S> {
    /// Multiplies colour by alpha in linear light, which is where the GPU blends.
    pub fn premultiplied(&self) -> Self {
        let (to_light, from_light) = (S::to_light(), S::from_light());
        self.map(|[r, g, b, a]| {
            let [r, g, b] = [r, g, b].map(|sample| from_light(to_light(sample) * a.to_unit()));
            [r, g, b, a]
        })
    }
}
