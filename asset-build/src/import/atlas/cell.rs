//! The room that a sprite gets in a page, and what fills it.

use asset_runtime::Rect;

use crate::import::texture::image::{Raster, Sample};

/// Keeps sprites apart at every level.
///
/// Each sprite has a cell to itself, filled out with copies of its edge. Cells lie on a grid whose
/// step is one block of the smallest level, so no texel and no block of any level mixes two cells.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    /// In pixels.
    pub step: u32,
    /// The least distance from a sprite to the edge of its cell.
    pub border: u32,
}

impl Grid {
    pub fn new(levels: u32, block_side: u32, padding: u32) -> Self {
        let smallest_texel = 1 << (levels - 1);
        // A sample on a sprite's edge reaches half a texel beyond it.
        let reach = smallest_texel / 2;
        Self { step: smallest_texel * block_side, border: padding.max(reach) }
    }

    /// The size of the cell for a sprite of `size`, in steps.
    pub fn cell_size(self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| side.saturating_add(self.border.saturating_mul(2)).div_ceil(self.step))
    }

    /// Where the sprite in `cell` starts, in pixels.
    pub fn position(self, cell: Rect) -> [u32; 2] {
        [cell.x, cell.y].map(|steps| steps * self.step + self.border)
    }

    pub fn draw<S: Sample>(self, page: &mut Raster<S>, cell: Rect, sprite: &Raster<S>) {
        let [x, y, width, height] =
            [cell.x, cell.y, cell.width, cell.height].map(|n| n * self.step);
        for line in 0..height {
            let source = sprite.row(line.saturating_sub(self.border).min(sprite.height - 1));
            let row = &mut page.row_mut(y + line)[x as usize..][..width as usize];
            let (before, rest) = row.split_at_mut(self.border as usize);
            let (middle, after) = rest.split_at_mut(source.len());
            before.fill(source[0]);
            middle.copy_from_slice(source);
            after.fill(source[source.len() - 1]);
        }
    }
}

/// The smallest rectangle around all that is visible, or the first texel if nothing is.
pub(super) fn visible_part<S: Sample>(raster: &Raster<S>) -> Rect {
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
