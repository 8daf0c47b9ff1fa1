//! Texels of one depth, and the ways to go over them.

use std::any::Any;
use std::borrow::Cow;

use asset_runtime::Rect;

use super::Sample;
use super::threads::for_each_chunk;
use crate::Role;

/// The texels that one parallel task takes: enough to hide the cost of starting it.
const TASK_TEXELS: usize = 1 << 15;

/// RGBA texels with straight alpha, in rows from the top. Neither side is zero.
#[derive(Clone)]
pub(super) struct Raster<S> {
    pub width: u32,
    pub height: u32,
    pub texels: Vec<[S; 4]>,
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
    pub fn from_rows_with<T>(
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

    pub fn convert<T: Sample>(&self, role: Role) -> Raster<T> {
        if !role.has_color() || S::IS_FLOAT == T::IS_FLOAT {
            return self.map(|texel| texel.map(|sample| T::from_unit(sample.to_unit())));
        }
        let (to_light, from_light) = (S::to_light(), T::from_light());
        self.map(|[r, g, b, a]| {
            let [r, g, b] = [r, g, b].map(|sample| from_light(to_light(sample)));
            [r, g, b, T::from_unit(a.to_unit())]
        })
    }
}
