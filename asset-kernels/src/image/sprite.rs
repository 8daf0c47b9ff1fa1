//! Trims sprites, and puts them on a page.

use asset_runtime::Rect;

use super::{Image, Raster, Sample, with_raster};
use crate::Role;

impl Image {
    /// The smallest rectangle around all that is visible, or the first texel if nothing is.
    pub fn visible_part(&self) -> Rect {
        with_raster!(self, raster => visible_part(raster))
    }

    /// Copies `sprite` into `cell`, `border` from its top and left, and fills the rest of the cell
    /// with copies of the sprite's edge.
    pub fn fill_cell(&mut self, cell: Rect, border: u32, sprite: &Self, role: Role) {
        with_raster!(self, page => fill_cell(page, cell, border, &sprite.as_raster(role)));
    }
}

fn visible_part<S: Sample>(raster: &Raster<S>) -> Rect {
    let is_visible = |texel: &[S; 4]| texel[3].to_unit() > 0.0;
    let spans = (0..raster.height).filter_map(|y| {
        let row = raster.row(y);
        Some([
            row.iter().position(is_visible)? as u32,
            y,
            row.iter().rposition(is_visible)? as u32,
            y,
        ])
    });
    let bounds = spans.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]]);
    let [x, y, right, bottom] = bounds.unwrap_or_default();
    Rect { x, y, width: right + 1 - x, height: bottom + 1 - y }
}

fn fill_cell<S: Sample>(page: &mut Raster<S>, cell: Rect, border: u32, sprite: &Raster<S>) {
    for line in 0..cell.height {
        let source = sprite.row(line.saturating_sub(border).min(sprite.height - 1));
        let row = &mut page.row_mut(cell.y + line)[cell.x as usize..][..cell.width as usize];
        let (before, rest) = row.split_at_mut(border as usize);
        let (middle, after) = rest.split_at_mut(source.len());
        before.fill(source[0]);
        middle.copy_from_slice(source);
        after.fill(source[source.len() - 1]);
    }
}
