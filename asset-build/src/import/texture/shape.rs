//! Cuts one picture into the faces of a cube map or the layers of an array.

use std::f32::consts::{PI, TAU};
use std::num::NonZeroU32;

use asset_runtime::Rect;

use super::image::{Light, Raster, Sample, load_row, store_row};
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
pub(super) fn cut<S: Sample>(raster: Raster<S>, encoding: &Encoding) -> Result<Vec<Raster<S>>> {
    match encoding.shape {
        Shape::Flat => Ok(vec![raster]),
        Shape::Cube => faces(&raster, encoding.role),
        Shape::Array => layers(&raster, encoding.grid.map(|count| count.map(NonZeroU32::get))),
    }
}

fn cell<S: Sample>(raster: &Raster<S>, [columns, rows]: [u32; 2], [x, y]: [u32; 2]) -> Raster<S> {
    let (width, height) = (raster.width / columns, raster.height / rows);
    raster.crop(Rect { x: x * width, y: y * height, width, height })
}

fn layers<S: Sample>(raster: &Raster<S>, grid: [Option<u32>; 2]) -> Result<Vec<Raster<S>>> {
    let [width, height] = raster.size();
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
    Ok((0..count).map(|index| cell(raster, grid, [index % columns, index / columns])).collect())
}

fn faces<S: Sample>(raster: &Raster<S>, role: Role) -> Result<Vec<Raster<S>>> {
    let [width, height] = raster.size();
    if width == 2 * height {
        return Ok((0..6).map(|face| project(raster, face, role)).collect());
    }
    let fits = |[columns, rows]: [u32; 2]| width * rows == height * columns;
    let Some(&(grid, cells)) = CUBE_LAYOUTS.iter().find(|(grid, _)| fits(*grid)) else {
        return Err(Diagnostic::new(format!("an image of {width}x{height} is not a cube map")).hint(
            "lay it out as a panorama (2:1), a strip (6:1 or 1:6), a grid (3:2) or a cross (4:3 or 3:4)",
        ));
    };
    let mut faces = cells.map(|position| cell(raster, grid, position));
    if grid == VERTICAL_CROSS {
        // The back face folds in from below, so it is drawn upside down.
        faces[5].texels.reverse();
    }
    Ok(faces.into())
}

/// One face from an equirectangular panorama whose centre looks along -Z.
fn project<S: Sample>(panorama: &Raster<S>, face: usize, role: Role) -> Raster<S> {
    let side = panorama.width.div_ceil(4);
    let coordinate = |index: u32| (2 * index + 1) as f32 / side as f32 - 1.0;
    Raster::from_rows([side, side], |y, row| {
        let t = coordinate(y);
        let lights = (0..side).map(coordinate).map(|s| {
            // The table of "Cube Map Face Selection" in the Vulkan specification, inverted.
            let directions = [
                [1.0, -t, -s],
                [-1.0, -t, s],
                [s, 1.0, t],
                [s, -1.0, -t],
                [s, -t, 1.0],
                [-s, -t, -1.0],
            ];
            look(panorama, directions[face], role)
        });
        store_row(role, &mut lights.collect::<Vec<_>>(), row);
    })
}

/// Samples a panorama bilinearly.
fn look<S: Sample>(panorama: &Raster<S>, direction: [f32; 3], role: Role) -> Light {
    // In `f32`, the systems' maths libraries disagree.
    let [x, y, z] = direction.map(f64::from);
    let u = (0.5 + x.atan2(-z) as f32 / TAU) * panorama.width as f32 - 0.5;
    let v = (x * x + z * z).sqrt().atan2(y) as f32 / PI * panorama.height as f32 - 0.5;
    let (left, top) = (u.floor(), v.floor());
    let texel = |u: f32, v: f32| {
        let row = panorama.row((v as u32).min(panorama.height - 1));
        row[(u as i32).rem_euclid(panorama.width as i32) as usize]
    };
    let corners = [(left, top), (left + 1.0, top), (left, top + 1.0), (left + 1.0, top + 1.0)];
    let mut lights = [Light::default(); 4];
    load_row(role, &corners.map(|(u, v)| texel(u, v)), &mut lights);
    let mix = |a: Light, b: Light, t: f32| std::array::from_fn(|i| a[i] + (b[i] - a[i]) * t);
    mix(mix(lights[0], lights[1], u - left), mix(lights[2], lights[3], u - left), v - top)
}
