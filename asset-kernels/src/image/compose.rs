//! Pictures made of other pictures.

use super::{Depth, Image, Light, Raster, Sample, at_depth, load_row, store_row, with_raster};
use crate::Role;

/// Where one channel of a packed picture comes from.
pub enum Channel<'a> {
    /// The first channel of a picture, which in a grey one is its value.
    Picture(&'a Image),
    /// One number everywhere.
    Constant(f32),
}

impl Image {
    /// Every picture among `channels` must have `size`.
    pub fn packed(size: [u32; 2], depth: Depth, channels: &[Channel]) -> Self {
        at_depth!(depth, S => Raster::<S>::packed(size, channels).into())
    }

    /// One channel as an opaque grey picture.
    pub fn grey_of(&self, channel: usize) -> Self {
        with_raster!(self, raster => raster.grey_of(channel).into())
    }

    /// One minus each stored number, but for alpha.
    pub fn inverted(&self) -> Self {
        with_raster!(self, raster => raster.inverted().into())
    }

    /// This picture with `top` laid over it in linear light, at the greater of their depths. What
    /// falls outside is cut off.
    pub fn under(&self, top: &Self, corner: [i64; 2], role: Role) -> Self {
        at_depth!(self.depth().max(top.depth()), S => {
            let mut below = self.as_raster::<S>(role).into_owned();
            below.draw(&top.as_raster(role), corner);
            below.into()
        })
    }
}

impl<S: Sample> Raster<S> {
    fn packed(size: [u32; 2], channels: &[Channel]) -> Self {
        Self::from_rows(size, |y, row| {
            for (index, channel) in channels.iter().enumerate() {
                let samples = row.iter_mut().map(|texel| &mut texel[index]);
                match channel {
                    Channel::Picture(image) => with_raster!(image, raster => {
                        for (to, from) in samples.zip(raster.row(y)) {
                            *to = S::from_unit(from[0].to_unit());
                        }
                    }),
                    Channel::Constant(value) => samples.for_each(|to| *to = S::from_unit(*value)),
                }
            }
        })
    }

    fn grey_of(&self, channel: usize) -> Self {
        self.map(|texel| [texel[channel], texel[channel], texel[channel], S::OPAQUE])
    }

    fn inverted(&self) -> Self {
        self.map(|[r, g, b, a]| {
            let [r, g, b] = [r, g, b].map(|sample| S::from_unit(1.0 - sample.to_unit()));
            [r, g, b, a]
        })
    }

    fn draw(&mut self, top: &Self, [x, y]: [i64; 2]) {
        let overlap = |start: i64, length: u32, room: u32| {
            let inside = |at: i64| at.clamp(0, room.into());
            inside(start)..inside(start.saturating_add(length.into()))
        };
        let columns = overlap(x, top.width, self.width);
        for line in overlap(y, top.height, self.height) {
            let (from, to) = (top.row((line - y) as u32), self.row_mut(line as u32));
            for column in columns.clone() {
                let below = &mut to[column as usize];
                *below = over(from[(column - x) as usize], *below);
            }
        }
    }
}

/// Porter and Duff's "over".
fn over<S: Sample>(top: [S; 4], below: [S; 4]) -> [S; 4] {
    let alpha = top[3].to_unit();
    if alpha >= 1.0 || below[3].to_unit() <= 0.0 {
        return top;
    }
    if alpha <= 0.0 {
        return below;
    }
    let mut lights = [Light::default(); 2];
    load_row(Role::Color, &[top, below], &mut lights);
    let sum =
        std::array::from_fn(|channel| lights[0][channel] + lights[1][channel] * (1.0 - alpha));
    let mut blended = [top];
    store_row(Role::Color, &mut [sum], &mut blended);
    blended[0]
}
