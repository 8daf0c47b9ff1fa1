//! Packs rectangles into pages, by the MaxRects method of Jukka Jylänki's "A Thousand Ways to Pack
//! the Bin". Sizes are in any unit, and nothing is rotated.

use std::cmp::Reverse;

use asset_runtime::Rect;
use rayon::prelude::*;

/// One page, cut down to what it holds.
pub(super) struct Page {
    pub size: [u32; 2],
    /// Indices into the packed sizes, and where each went.
    pub cells: Vec<(usize, Rect)>,
}

/// No order suits every set, so each page is packed in all of these, largest first.
const ORDERS: [fn([u32; 2]) -> [u32; 2]; 3] = [
    |[width, height]| [height, width],
    |[width, height]| [width, height],
    |[width, height]| [width * height, height],
];

/// No side of `sizes` may be zero or above `side`.
pub(super) fn pack(sizes: &[[u32; 2]], side: u32) -> Vec<Page> {
    let mut waiting: Vec<usize> = (0..sizes.len()).collect();
    let mut is_placed = vec![false; sizes.len()];
    let mut pages = Vec::new();
    while !waiting.is_empty() {
        let attempts: Vec<Page> =
            ORDERS.par_iter().map(|&order| next_page(sizes, &waiting, order, side)).collect();
        let best = attempts.into_iter().min_by_key(|page| (Reverse(page.used()), area(page.size)));
        let page = best.expect("there are several orders");
        page.cells.iter().for_each(|&(index, _)| is_placed[index] = true);
        waiting.retain(|&index| !is_placed[index]);
        pages.push(page);
    }
    pages
}

/// A full page, or the smallest that is found to hold all that is left.
fn next_page(
    sizes: &[[u32; 2]],
    waiting: &[usize],
    order: fn([u32; 2]) -> [u32; 2],
    side: u32,
) -> Page {
    /// How many widths are tried for the last page.
    const WIDTHS: u32 = 12;

    let mut items: Vec<(usize, [u32; 2])> =
        waiting.iter().map(|&index| (index, sizes[index])).collect();
    items.sort_by_key(|&(_, size)| Reverse(order(size)));
    let full = fill(&items, [side, side]);
    if full.cells.len() < items.len() {
        return full;
    }
    let square = full.used().isqrt() as u32;
    let widest = items.iter().map(|(_, size)| size[0]).max().unwrap_or(1);
    let mut widths: Vec<u32> = (0..WIDTHS)
        .map(|step| (square + square * step / (2 * WIDTHS)).clamp(widest, side))
        .collect();
    widths.dedup();
    let narrower = widths.into_iter().map(|width| fill(&items, [width, side]));
    let complete = narrower.filter(|page| page.cells.len() == items.len());
    complete.min_by_key(|page| area(page.size)).unwrap_or(full)
}

/// Puts each item that fits as near to the top as it goes, and then to the left.
fn fill(items: &[(usize, [u32; 2])], [width, height]: [u32; 2]) -> Page {
    let mut page = Page { size: [0, 0], cells: Vec::new() };
    let mut free = vec![Rect { x: 0, y: 0, width, height }];
    let smallest = [0, 1].map(|axis| items.iter().map(|(_, size)| size[axis]).min().unwrap_or(1));
    for &(index, [width, height]) in items {
        let roomy = free.iter().filter(|space| space.width >= width && space.height >= height);
        let Some(space) = roomy.min_by_key(|space| (space.y, space.x)) else { continue };
        let cell = Rect { x: space.x, y: space.y, width, height };
        occupy(&mut free, cell, smallest);
        page.size = [page.size[0].max(right(cell)), page.size[1].max(bottom(cell))];
        page.cells.push((index, cell));
    }
    page
}

/// Keeps `free` the list of the largest empty rectangles, but for those that nothing would fit in.
fn occupy(free: &mut Vec<Rect>, cell: Rect, smallest: [u32; 2]) {
    let mut parts = Vec::new();
    for space in free.extract_if(.., |space| overlaps(*space, cell)) {
        parts.extend([
            Rect { width: cell.x.saturating_sub(space.x), ..space },
            Rect { height: cell.y.saturating_sub(space.y), ..space },
            Rect { x: right(cell), width: right(space).saturating_sub(right(cell)), ..space },
            Rect { y: bottom(cell), height: bottom(space).saturating_sub(bottom(cell)), ..space },
        ]);
    }
    parts.retain(|part| part.width >= smallest[0] && part.height >= smallest[1]);
    // A part can lie only inside a rectangle that is at least as large.
    parts.sort_by_key(|part| Reverse(area([part.width, part.height])));
    for part in parts {
        if !free.iter().any(|&space| contains(space, part)) {
            free.push(part);
        }
    }
}

impl Page {
    fn used(&self) -> u64 {
        self.cells.iter().map(|(_, cell)| area([cell.width, cell.height])).sum()
    }
}

fn area([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

fn right(rect: Rect) -> u32 {
    rect.x + rect.width
}

fn bottom(rect: Rect) -> u32 {
    rect.y + rect.height
}

fn overlaps(a: Rect, b: Rect) -> bool {
    a.x < right(b) && b.x < right(a) && a.y < bottom(b) && b.y < bottom(a)
}

fn contains(outer: Rect, inner: Rect) -> bool {
    outer.x <= inner.x
        && outer.y <= inner.y
        && right(inner) <= right(outer)
        && bottom(inner) <= bottom(outer)
}
