//! Resizing by a separable filter. Each task holds a few rows of floats, never a whole picture.

use super::{Image, Light, Raster, Sample, load_row, store_row, with_raster};
use crate::Role;

/// How a new texel is made from the old ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kernel {
    /// A copy of the one under its centre.
    Nearest,
    /// The mean of the area that it covers. This never reaches outside that area, so tiles stay
    /// seamless and the sprites of an atlas stay apart.
    Area,
    /// Catmull and Rom's cubic, which stays sharp. It overshoots a little at edges.
    Cubic,
}

impl Kernel {
    /// The kernel that changes the size of a picture.
    pub fn for_resizing(pixel_art: bool) -> Self {
        if pixel_art { Self::Nearest } else { Self::Cubic }
    }
}

impl Image {
    /// The picture at another size.
    pub fn resized(&self, size: [u32; 2], kernel: Kernel, role: Role) -> Self {
        with_raster!(self, raster => raster.resized(size, kernel, role).into())
    }
}

/// For each new texel along one axis, the weights of a run of old ones.
struct Taps {
    firsts: Vec<u32>,
    weights: Vec<f32>,
    run: usize,
}

impl Taps {
    fn new(from: u32, to: u32, kernel: Kernel) -> Self {
        let step = f64::from(from) / f64::from(to);
        let (reach, run) = match kernel {
            _ if from == to => (0.5, 1),
            Kernel::Cubic => (2.0 * step.max(1.0), (4.0 * step.max(1.0)).ceil() as u32 + 1),
            _ => (step / 2.0, from.div_ceil(to) + u32::from(!from.is_multiple_of(to))),
        };
        let run = run.min(from);
        let mut taps = Self { firsts: Vec::new(), weights: Vec::new(), run: run as usize };
        for index in 0..to {
            let centre = (f64::from(index) + 0.5) * step;
            let first = ((centre - reach) as u32).min(from - run);
            let weights = (first..first + run).map(f64::from).map(|left| match kernel {
                Kernel::Cubic => catmull_rom((left + 0.5 - centre) / step.max(1.0)),
                _ => ((left + 1.0).min(centre + reach) - left.max(centre - reach)).max(0.0),
            });
            let total: f64 = weights.clone().sum();
            taps.weights.extend(weights.map(|weight| (weight / total) as f32));
            taps.firsts.push(first);
        }
        taps
    }

    fn get(&self, index: usize) -> (u32, &[f32]) {
        (self.firsts[index], &self.weights[index * self.run..][..self.run])
    }
}

fn catmull_rom(distance: f64) -> f64 {
    match distance.abs() {
        x @ ..1.0 => (1.5 * x - 2.5) * x * x + 1.0,
        x @ ..2.0 => ((-0.5 * x + 2.5) * x - 4.0) * x + 2.0,
        _ => 0.0,
    }
}

impl<S: Sample> Raster<S> {
    pub fn resized(&self, size: [u32; 2], kernel: Kernel, role: Role) -> Self {
        let kernel = match kernel {
            Kernel::Nearest => return self.picked(size),
            // Next to the sun, a small overshoot is a black ring.
            Kernel::Cubic if S::IS_FLOAT => Kernel::Area,
            kernel => kernel,
        };
        let across = Taps::new(self.width, size[0], kernel);
        let down = Taps::new(self.height, size[1], kernel);
        let lights = |width: u32| vec![Light::default(); width as usize];
        let scratch = || [lights(self.width), lights(self.width), lights(size[0])];
        Self::from_rows_with(size, scratch, |[loaded, sums, narrowed], y, row| {
            let (first, weights) = down.get(y as usize);
            sums.fill(Light::default());
            for (y, &weight) in (first..).zip(weights).filter(|(_, weight)| **weight != 0.0) {
                load_row(role, self.row(y), loaded);
                for (sum, value) in sums.as_flattened_mut().iter_mut().zip(loaded.as_flattened()) {
                    *sum += value * weight;
                }
            }
            for (x, light) in narrowed.iter_mut().enumerate() {
                let (first, weights) = across.get(x);
                *light = weighted_sum(&sums[first as usize..], weights);
            }
            store_row(role, narrowed, row);
        })
    }

    /// The next mip level.
    pub fn halved(&self, role: Role) -> Self {
        /// New texels whose sums stay in the nearest cache.
        const RUN: usize = 128;

        let size = self.size().map(|side| (side / 2).max(1));
        if size.map(|side| 2 * side) != self.size() {
            return self.resized(size, Kernel::Area, role);
        }
        // The same result, without the tables of weights.
        let scratch = || ([[Light::default(); 2 * RUN]; 2], [Light::default(); RUN]);
        Self::from_rows_with(size, scratch, |([upper, lower], means), y, row| {
            for (run, texels) in row.chunks_mut(RUN).enumerate() {
                load_row(role, &self.row(2 * y)[2 * RUN * run..], upper);
                load_row(role, &self.row(2 * y + 1)[2 * RUN * run..], lower);
                let squares = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
                for (mean, ([a, b], [c, d])) in means[..texels.len()].iter_mut().zip(squares) {
                    *mean = std::array::from_fn(|at| ((a[at] + c[at]) + (b[at] + d[at])) * 0.25);
                }
                store_row(role, &mut means[..texels.len()], texels);
            }
        })
    }

    fn picked(&self, size: [u32; 2]) -> Self {
        let under = |index: u64, from: u32, to: u32| {
            (2 * index + 1) * u64::from(from) / (2 * u64::from(to))
        };
        Self::from_rows(size, |y, row| {
            let source = self.row(under(y.into(), self.height, size[1]) as u32);
            for (x, texel) in (0..).zip(row) {
                *texel = source[under(x, self.width, size[0]) as usize];
            }
        })
    }
}

#[inline(always)]
fn weighted_sum(lights: &[Light], weights: &[f32]) -> Light {
    let mut sum = Light::default();
    for (light, weight) in lights.iter().zip(weights) {
        for channel in 0..4 {
            sum[channel] += light[channel] * weight;
        }
    }
    sum
}
