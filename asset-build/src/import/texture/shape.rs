//! Cuts one picture into the faces of a cube map or the layers of an array.

use std::num::NonZeroU32;

use asset_kernels::image::Image;
use asset_runtime::Rect;

use super::settings::{Encoding, Shape};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::slot::Role;

/// The most that Direct3D and Metal allow.
pub(super) const MAX_LAYERS: u32 = 2048;

/// The columns and rows of a picture of a cube, and the cells of +X, -X, +Y, -Y, +Z and -Z.
const CUBE_LAYOUTS: [([u32; 2], [[u32; 2]; 6]); 5] = [
    ([6, 1], [[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [5, 0]]),
    ([1, 6], [[0, 0], [0, 1], [0, 2], [0, 3], [0, 4], [0, 5]]),
    ([3, 2], [[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [2, 1]]),
    ([4, 3], [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]]),
    (VERTICAL_CROSS, [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [1, 3]]),
];
const VERTICAL_CROSS: [u32; 2] = [3, 4];

/// The pictures of a texture, all of one size.
pub(super) fn cut(image: Image, encoding: &Encoding) -> Result<Vec<Image>> {
    match encoding.shape {
        Shape::Flat => Ok(vec![image]),
        Shape::Cube => faces(&image, encoding.role),
        Shape::Array => layers(&image, encoding.grid.map(|count| count.map(NonZeroU32::get))),
    }
}

fn cell(image: &Image, [columns, rows]: [u32; 2], [x, y]: [u32; 2]) -> Image {
    let [width, height] = image.size();
    let (width, height) = (width / columns, height / rows);
    image.crop(Rect { x: x * width, y: y * height, width, height })
}

fn layers(image: &Image, grid: [Option<u32>; 2]) -> Result<Vec<Image>> {
    let [width, height] = image.size();
    let hint = "set `columns` and `rows` to the grid that the layers lie in";
    let grid @ [columns, rows] = match grid {
        [None, None] if width.is_multiple_of(height) => [width / height, 1],
        [None, None] if height.is_multiple_of(width) => [1, height / width],
        [None, None] => {
            let cause = format!("an image of {width}x{height} is not a strip of squares");
            return Err(Diagnostic::new(cause).hint(hint));
        }
        grid => grid.map(|count| count.unwrap_or(1)),
    };
    if !width.is_multiple_of(columns) || !height.is_multiple_of(rows) {
        let cause =
            format!("{width}x{height} does not divide into {columns} columns and {rows} rows");
        return Err(Diagnostic::new(cause).hint(hint));
    }
    let count = columns * rows;
    if count > MAX_LAYERS {
        let cause =
            format!("an array of {count} layers is more than the {MAX_LAYERS} that GPUs take");
        return Err(Diagnostic::new(cause).hint(hint));
    }
    Ok((0..count).map(|index| cell(image, grid, [index % columns, index / columns])).collect())
}

fn faces(image: &Image, role: Role) -> Result<Vec<Image>> {
    let [width, height] = image.size();
    if width == 2 * height {
        return Ok((0..6).map(|face| image.cube_face(face, role)).collect());
    }
    let fits = |[columns, rows]: [u32; 2]| width * rows == height * columns;
    let Some(&(grid, cells)) = CUBE_LAYOUTS.iter().find(|(grid, _)| fits(*grid)) else {
        return Err(Diagnostic::new(format!("an image of {width}x{height} is not a cube map")).hint(
            "lay it out as a panorama (2:1), a strip (6:1 or 1:6), a grid (3:2) or a cross (4:3 or 3:4)",
        ));
    };
    let mut faces = cells.map(|position| cell(image, grid, position));
    if grid == VERTICAL_CROSS {
        // The back face folds in from below, so it is drawn upside down.
        faces[5].turn_upside_down();
    }
    Ok(faces.into())
}
