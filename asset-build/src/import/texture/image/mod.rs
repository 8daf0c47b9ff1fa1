//! Pictures in memory, and the operations that textures, atlases and scripts share.

mod blend;
mod compose;
mod decode;
mod encode;
mod resample;
mod sample;

use std::any::Any;
use std::borrow::Cow;
use std::cell::Cell;

use asset_runtime::Rect;
use rayon::prelude::*;

pub(crate) use blend::{Light, load_row, store_row};
pub(crate) use compose::Channel;
pub(crate) use decode::is_rotated;
pub(crate) use resample::Kernel;
pub(crate) use sample::Sample;

use crate::diagnostic::{Diagnostic, Result};
use crate::import::slot::Role;

/// The texels that one parallel task takes: enough to hide the cost of starting it.
const TASK_TEXELS: usize = 1 << 15;

/// RGBA texels with straight alpha, in rows from the top. Neither side is zero.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Raster<S> {
    pub width: u32,
    pub height: u32,
    pub texels: Vec<[S; 4]>,
}

/// A [`Raster`] at the depth of its source.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Image {
    Eight(Raster<u8>),
    Sixteen(Raster<u16>),
    Float(Raster<f32>),
}

/// Evaluates generic code on the raster inside an [`Image`].
macro_rules! with_raster {
    ($image:expr, $raster:pat => $body:expr) => {
        match $image {
            $crate::import::texture::image::Image::Eight($raster) => $body,
            $crate::import::texture::image::Image::Sixteen($raster) => $body,
            $crate::import::texture::image::Image::Float($raster) => $body,
        }
    };
}
pub(crate) use with_raster;

/// Evaluates generic code with the [`Sample`] type of an [`Image::depth`].
macro_rules! at_depth {
    ($depth:expr, $sample:ident => $body:expr) => {
        match $depth {
            1 => {
                type $sample = u8;
                $body
            }
            2 => {
                type $sample = u16;
                $body
            }
            _ => {
                type $sample = f32;
                $body
            }
        }
    };
}
pub(crate) use at_depth;

/// Refuses an empty picture, and one larger than any real source, before it is allocated.
pub(crate) fn check_size<S>([width, height]: [u32; 2]) -> Result<()> {
    const MAX_SIDE: u32 = 1 << 16;
    /// 16384 by 16384 texels at 16 bits, or a float panorama of 16384 by 8192.
    const MAX_BYTES: u64 = 2 << 30;
    const MAX_TEXELS: u64 = 1 << 28;

    let limit = MAX_TEXELS.min(MAX_BYTES / size_of::<[S; 4]>() as u64);
    let texels = u64::from(width) * u64::from(height);
    if texels == 0 {
        return Err(Diagnostic::new(format!("an image of {width}x{height} has no pixels"))
            .hint("export it again"));
    }
    if texels > limit || width.max(height) > MAX_SIDE {
        return Err(Diagnostic::new(format!("an image of {width}x{height} is too large"))
            .hint(format!("keep it within {limit} pixels, and {MAX_SIDE} on a side")));
    }
    Ok(())
}

/// A damaged header can ask for more than the machine has, and still be within the limits.
pub(crate) fn out_of_memory(bytes: usize) -> Diagnostic {
    Diagnostic::new(format!("there is no memory for the {} MiB of this picture", bytes >> 20))
        .hint("if the file is not damaged, save it smaller")
}

impl<S: Sample> Raster<S> {
    /// Transparent black.
    pub fn new([width, height]: [u32; 2]) -> Self {
        Self { width, height, texels: bytemuck::zeroed_vec(width as usize * height as usize) }
    }

    /// Builds a raster in parallel. `fill` gets each row's number and its texels.
    pub fn from_rows(size: [u32; 2], fill: impl Fn(u32, &mut [[S; 4]]) + Sync) -> Self {
        Self::from_rows_with(size, || (), |(), y, row| fill(y, row))
    }

    /// Like [`Self::from_rows`], with working memory that the rows of one task share.
    fn from_rows_with<T>(
        size: [u32; 2],
        scratch: impl Fn() -> T + Sync,
        fill: impl Fn(&mut T, u32, &mut [[S; 4]]) + Sync,
    ) -> Self {
        let mut raster = Self::new(size);
        let width = raster.width as usize;
        let rows = TASK_TEXELS.div_ceil(width);
        for_each_chunk(&mut raster.texels, rows * width, &|index, band| {
            let mut scratch = scratch();
            for (y, row) in (index * rows..).zip(band.chunks_exact_mut(width)) {
                fill(&mut scratch, y as u32, row);
            }
        });
        raster
    }

    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub fn row(&self, y: u32) -> &[[S; 4]] {
        &self.texels[y as usize * self.width as usize..][..self.width as usize]
    }

    pub fn row_mut(&mut self, y: u32) -> &mut [[S; 4]] {
        &mut self.texels[y as usize * self.width as usize..][..self.width as usize]
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.texels)
    }

    pub fn is_opaque(&self) -> bool {
        self.texels.iter().all(|texel| texel[3] >= S::OPAQUE)
    }

    /// Copies a part, which must lie inside.
    pub fn crop(&self, part: Rect) -> Self {
        Self::from_rows([part.width, part.height], |y, row| {
            row.copy_from_slice(&self.row(part.y + y)[part.x as usize..][..row.len()]);
        })
    }

    /// A raster of the same size, made texel by texel.
    pub fn map<T: Sample>(&self, change: impl Fn([S; 4]) -> [T; 4] + Sync) -> Raster<T> {
        Raster::from_rows(self.size(), |y, row| {
            row.iter_mut().zip(self.row(y)).for_each(|(to, &from)| *to = change(from));
        })
    }

    /// The same picture at depth `T`. Integers clamp what lies outside 0 to 1.
    pub fn at_depth<T: Sample>(&self, role: Role) -> Cow<'_, Raster<T>> {
        let same = (self as &dyn Any).downcast_ref();
        same.map_or_else(|| Cow::Owned(self.convert(role)), Cow::Borrowed)
    }

    fn convert<T: Sample>(&self, role: Role) -> Raster<T> {
        if role != Role::Color || S::IS_FLOAT == T::IS_FLOAT {
            return self.map(|texel| texel.map(|sample| T::from_unit(sample.to_unit())));
        }
        let (to_light, from_light) = (S::to_light(), T::from_light());
        self.map(|[r, g, b, a]| {
            let [r, g, b] = [r, g, b].map(|sample| from_light(to_light(sample)));
            [r, g, b, T::from_unit(a.to_unit())]
        })
    }
}

/// Takes `work` by reference so that rayon's machinery is compiled once for each item type.
pub(crate) fn for_each_chunk<T: Send>(
    items: &mut [T],
    chunk: usize,
    work: &(dyn Fn(usize, &mut [T]) + Sync),
) {
    let work = |(index, items)| work(index, items);
    if IS_ALONE.get() {
        items.chunks_mut(chunk).enumerate().for_each(work);
    } else {
        items.par_chunks_mut(chunk).with_max_len(1).enumerate().for_each(work);
    }
}

thread_local! {
    static IS_ALONE: Cell<bool> = const { Cell::new(false) };
}

/// Keeps the picture operations in `work` on this thread. A thread that waits for others takes on
/// unrelated tasks meanwhile, which a caller that is timed, or that others wait for, cannot allow.
pub(crate) fn on_this_thread<R>(work: impl FnOnce() -> R) -> R {
    let before = IS_ALONE.replace(true);
    let result = work();
    IS_ALONE.set(before);
    result
}

impl Image {
    pub fn size(&self) -> [u32; 2] {
        with_raster!(self, raster => raster.size())
    }

    /// The bytes in one sample.
    pub fn depth(&self) -> usize {
        with_raster!(self, raster => size_of_val(&raster.texels[0][0]))
    }

    /// The picture at depth `S`, borrowed if it has that depth.
    pub fn as_raster<S: Sample>(&self, role: Role) -> Cow<'_, Raster<S>> {
        with_raster!(self, raster => raster.at_depth(role))
    }

    /// The picture at depth `S`, which costs nothing if it has that depth.
    pub fn into_raster<S: Sample>(self, role: Role) -> Raster<S> {
        S::from_image(self).unwrap_or_else(|other| with_raster!(other, from => from.convert(role)))
    }
}

impl<S: Sample> From<Raster<S>> for Image {
    fn from(raster: Raster<S>) -> Self {
        S::into_image(raster)
    }
}
