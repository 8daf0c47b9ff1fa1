//! STL, binary and ASCII: bare triangles. Their normals are ignored, since many writers leave them
//! zero and the winding says the same.

use std::sync::Arc;

use glam::Vec3;

use super::lines::{self, Line};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::{Geometry, Id, Mesh, Node, Primitive, Scene};
use crate::source_path::SourcePath;

/// Eighty bytes of any text, then the number of triangles.
const HEADER: usize = 84;
/// A normal, three corners and two spare bytes.
const RECORD: usize = 50;

struct Solid {
    name: String,
    /// Three for each triangle.
    corners: Vec<Vec3>,
}

pub(super) fn read(path: &SourcePath, bytes: &[u8]) -> Result<Scene> {
    let solids =
        if is_binary(bytes) { vec![binary(bytes)?] } else { ascii(&super::decode(bytes))? };

    let mut scene = Scene::default();
    let solids: Vec<Solid> = solids.into_iter().filter(|it| !it.corners.is_empty()).collect();
    let several = solids.len() > 1;
    for Solid { name, corners } in solids {
        // A lone solid's name is mostly its writer's, or a path on its author's computer.
        let name = match super::file_name(&name) {
            name if several && !name.is_empty() => name.to_owned(),
            _ => path.stem().to_owned(),
        };
        let indices = (0..u32::try_from(corners.len())?).collect();
        let geometry = Arc::new(Geometry { indices, positions: corners, ..Geometry::default() });
        let primitives = vec![Primitive { geometry, material: None }];
        let mesh = Mesh { name: name.clone(), primitives, ..Mesh::default() };
        let mesh = Some(Id::push(&mut scene.meshes, mesh));
        scene.add_node(Node { name, mesh, ..Node::default() });
    }
    if scene.meshes.is_empty() {
        return Err(Diagnostic::new("this STL file holds no triangles").hint("export it again"));
    }
    Ok(scene)
}

/// Binary files may start with `solid` too. But text has no zero byte, while the top byte of any
/// count under 16 million is one, and a larger count must match the file's length.
fn is_binary(bytes: &[u8]) -> bool {
    let Some((count, records)) = split_header(bytes) else { return false };
    let is_utf16 = encoding_rs::Encoding::for_bom(bytes).is_some_and(|(_, length)| length == 2);
    count.checked_mul(RECORD) == Some(records.len()) || (!is_utf16 && bytes[..HEADER].contains(&0))
}

fn split_header(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (header, records) = bytes.split_at_checked(HEADER)?;
    Some((u32::from_le_bytes(*header.last_chunk()?) as usize, records))
}

fn binary(bytes: &[u8]) -> Result<Solid> {
    let (stated, records) = split_header(bytes).unwrap_or_default();
    let (records, _) = records.as_chunks::<RECORD>();
    // Writers that stream leave the count at zero.
    let count = if stated == 0 { records.len() } else { stated };
    let records = records.get(..count).ok_or_else(|| {
        let held = records.len();
        Diagnostic::new(format!("this STL file is cut short: it holds {held} of {count} triangles"))
            .hint("copy or export it again")
    })?;
    let mut corners = Vec::with_capacity(3 * count);
    for record in records {
        let (numbers, _) = record.as_chunks::<4>();
        let (vectors, _) = numbers.as_chunks::<3>();
        corners.extend(vectors[1..].iter().map(|xyz| Vec3::from(xyz.map(f32::from_le_bytes))));
    }
    Ok(Solid { name: String::new(), corners })
}

fn ascii(text: &str) -> Result<Vec<Solid>> {
    let mut solids: Vec<Solid> = Vec::new();
    let mut facet = Vec::new();
    for line in lines::split(text) {
        let is = |keyword: &str| line.keyword.eq_ignore_ascii_case(keyword);
        if is("solid") {
            solids.push(Solid { name: line.rest.to_owned(), corners: Vec::new() });
            continue;
        }
        let Some(solid) = solids.last_mut() else { return Err(unexpected(&line, "`solid`")) };
        if is("vertex") {
            facet.push(Vec3::from(line.numbers::<3>(3)?.0));
        } else if is("endloop") || (is("endfacet") && !facet.is_empty()) {
            if facet.len() != 3 {
                let cause = format!("this facet has {} vertices", facet.len());
                return Err(line.error(cause).hint("each facet needs three"));
            }
            solid.corners.append(&mut facet);
        } else if !["facet", "outer", "endfacet", "endsolid", "end", "color"].into_iter().any(is) {
            return Err(unexpected(&line, "a facet"));
        }
    }
    let last = text.trim_end().rsplit(['\n', '\r']).next().unwrap_or_default().to_lowercase();
    if !solids.is_empty() && !last.trim_start().starts_with("end") || !facet.is_empty() {
        let error = Diagnostic::new("this STL file is cut short: it ends within a facet");
        return Err(error.at_offset(text, text.trim_end().len()).hint("copy or export it again"));
    }
    Ok(solids)
}

fn unexpected(line: &Line, expected: &str) -> Diagnostic {
    let found = lines::excerpt(line.keyword);
    line.error(format!("expected {expected}, but found `{found}`"))
        .hint("export the file again as STL")
}
