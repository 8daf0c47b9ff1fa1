//! Joins vertices that are alike in every attribute, and splits those that are not.

use std::borrow::Cow;

use bytemuck::Pod;
use rayon::prelude::*;

use super::repeats::{Column, firsts};
use super::vertices::{Draft, GRAIN, Selection, gather, partition};
use super::{Geometry, Topology};

/// Exporters leave rounding noise in normals and texture coordinates, which would keep the corners
/// of a smooth surface apart. Adding 1.5 * 2^n to a small `f32` rounds it to a step of 2^(n - 23).
/// So normals are compared to 0.004 degrees, and coordinates to 1/16 of a texel at 16,384 texels.
const NORMAL_ROUNDING: f32 = 1.5 * 512.0;
const UV_ROUNDING: f32 = 1.5 * 32.0;

/// Also drops the triangles that name a vertex twice, unless there are no others.
pub(super) fn weld(geometry: &Geometry) -> Draft<'_> {
    let mut indices = gather(&first_alike(geometry), &geometry.indices);
    if geometry.topology == Topology::Triangles {
        let triangles = indices.as_chunks_mut().0;
        let is_proper = |[a, b, c]: &[u32; 3]| a != b && b != c && c != a;
        if !triangles.par_iter().with_min_len(GRAIN).all(is_proper) {
            let proper = partition(triangles, is_proper);
            if proper > 0 {
                indices.truncate(3 * proper);
            }
        }
    }
    Draft { vertices: Cow::Borrowed(geometry), indices }
}

/// Makes room for attributes that have a value for each corner, by repeating each vertex whose
/// corners disagree. Also gives the corner that each new vertex takes its values from.
pub(super) fn split<T: Pod>(draft: &Draft, attributes: &[&[T]]) -> (Geometry, Vec<u32>) {
    let mut columns = vec![Column::exact(&draft.indices)];
    columns.extend(attributes.iter().map(|it| Column::exact(it)));
    let Selection { vertices: corners, indices } =
        Selection::used_by(firsts(&columns, draft.indices.len()));
    (Selection { vertices: gather(&draft.indices, &corners), indices }.of(&draft.vertices), corners)
}

/// Positions must be equal, so that welding opens no crack.
fn first_alike(geometry: &Geometry) -> Vec<u32> {
    let deltas =
        geometry.morph_deltas.iter().flat_map(|it| [&it.positions, &it.normals, &it.tangents]);
    let mut columns = vec![Column::exact(&geometry.positions)];
    columns.extend(geometry.normals.iter().map(|it| Column::rounded(it, NORMAL_ROUNDING)));
    columns.extend(geometry.uv_sets.iter().map(|it| Column::rounded(it, UV_ROUNDING)));
    columns.extend(deltas.flatten().map(|it| Column::exact(it)));
    columns
        .extend(geometry.tangents.iter().chain(&geometry.color_sets).map(|it| Column::exact(it)));
    columns.extend(geometry.influences.iter().map(|it| Column::exact(it)));
    columns.extend(geometry.custom.iter().map(|it| Column::of_width(&it.values, it.width)));
    firsts(&columns, geometry.positions.len())
}
