//! Joins vertices that are equal in every attribute, and splits those that are not.

use bytemuck::cast_slice;
use meshopt::VertexStream;

use super::vertices::{self, Selection, gather};
use crate::import::scene::graph::{Geometry, Topology};

/// The most that meshoptimizer compares in one call.
const MAX_STREAMS: usize = 16;

/// Also drops the triangles that name a vertex twice, unless there are no others.
pub(super) fn weld(geometry: &Geometry) -> Geometry {
    let distinct = distinct(&vertices::streams(geometry), geometry.positions.len());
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
