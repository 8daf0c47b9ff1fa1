//! Joins vertices that are alike in every attribute, and splits those that are not.

use bytemuck::cast_slice;
use meshopt::VertexStream;

use super::vertices::{Selection, gather};
use crate::import::scene::graph::{Geometry, Topology};

/// The most that meshoptimizer compares in one call.
const MAX_STREAMS: usize = 16;

/// Exporters leave rounding noise in normals and texture coordinates, which would keep the corners
/// of a smooth surface apart. Adding 1.5 * 2^n to a small `f32` rounds it to a step of 2^(n - 23).
/// So normals are compared to 0.004 degrees, and coordinates to 1/16 of a texel at 16,384 texels.
const NORMAL_ROUNDING: f32 = 1.5 * 512.0;
const UV_ROUNDING: f32 = 1.5 * 32.0;

/// Also drops the triangles that name a vertex twice, unless there are no others.
pub(super) fn weld(geometry: &Geometry) -> Geometry {
    let distinct = alike(geometry);
    let mut indices = gather(&distinct.indices, &geometry.indices);
    if geometry.topology == Topology::Triangles {
        let triangles = indices.as_chunks().0.iter();
        let is_proper = |[a, b, c]: &&[u32; 3]| a != b && b != c && c != a;
        if !triangles.clone().all(|it| is_proper(&it)) && triangles.clone().any(|it| is_proper(&it))
        {
            indices = triangles.filter(is_proper).flatten().copied().collect();
        }
    }
    Selection { vertices: distinct.vertices, indices }.of(geometry)
}

/// Makes room for attributes that have a value for each corner, by repeating each vertex whose
/// corners disagree. Also gives the corner that each new vertex takes its values from.
pub(super) fn split(geometry: &Geometry, attributes: &[&[u8]]) -> (Geometry, Vec<u32>) {
    let streams = [&[cast_slice(&geometry.indices)], attributes].concat();
    let Selection { vertices: corners, indices } = distinct(&streams, geometry.indices.len());
    (Selection { vertices: gather(&geometry.indices, &corners), indices }.of(geometry), corners)
}

/// Positions must be equal, so that welding opens no crack.
fn alike(geometry: &Geometry) -> Selection {
    let round = |numbers: &[f32], by: f32| numbers.iter().map(|it| it + by).collect::<Vec<_>>();
    let normals = geometry.normals.iter().map(|it| round(cast_slice(it), NORMAL_ROUNDING));
    let uv_sets = geometry.uv_sets.iter().map(|it| round(cast_slice(it), UV_ROUNDING));
    let rounded: Vec<_> = normals.chain(uv_sets).collect();

    let deltas =
        geometry.morph_deltas.iter().flat_map(|it| [&it.positions, &it.normals, &it.tangents]);
    let mut streams = vec![cast_slice(&geometry.positions)];
    streams.extend(rounded.iter().map(|it| cast_slice(it)));
    streams.extend(deltas.flatten().map(|it| cast_slice(it)));
    streams.extend(geometry.tangents.iter().chain(&geometry.color_sets).map(|it| cast_slice(it)));
    streams.extend(geometry.influences.iter().map(|it| cast_slice(it)));
    streams.extend(geometry.custom.iter().map(|it| cast_slice(&it.values)));
    distinct(&streams, geometry.positions.len())
}

/// The first of each set of equal rows, and the set of each row. Each stream has `rows` rows.
fn distinct(streams: &[&[u8]], rows: usize) -> Selection {
    let mut sets: Vec<u32> = Vec::new();
    for batch in streams.chunks(MAX_STREAMS - 1) {
        // The sets so far stand for all earlier streams.
        let batch = batch.iter().copied().chain([cast_slice(&sets)]).filter(|it| !it.is_empty());
        let batch: Vec<_> = batch.map(|bytes| stream(bytes, rows)).collect();
        sets = meshopt::generate_vertex_remap_multi(rows, &batch, None).1;
    }
    // Sets are numbered in the order that they first come.
    let mut firsts = Vec::new();
    for (row, &set) in sets.iter().enumerate() {
        if set as usize == firsts.len() {
            firsts.push(row as u32);
        }
    }
    Selection { vertices: firsts, indices: sets }
}

fn stream(bytes: &[u8], rows: usize) -> VertexStream<'_> {
    let mut stream = VertexStream::new(bytes.as_ptr());
    stream.size = bytes.len() / rows;
    stream.stride = stream.size;
    stream
}
