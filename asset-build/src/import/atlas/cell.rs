//! The room that a sprite gets in a page.

use asset_runtime::Rect;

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

    /// The whole of `cell`, in pixels.
    pub fn area(self, cell: Rect) -> Rect {
        let [x, y, width, height] =
            [cell.x, cell.y, cell.width, cell.height].map(|n| n * self.step);
        Rect { x, y, width, height }
    }
}
