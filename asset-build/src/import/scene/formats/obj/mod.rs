//! Wavefront OBJ, with its MTL libraries.

mod mtl;
mod parse;

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::decode;
use super::polygons::{self, Attribute, Corners, Indexer, Triangulator};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Inputs;
use crate::import::scene::graph::{Id, Mesh, Node, Primitive, Scene, Topology};
use crate::source_path::SourcePath;
use parse::{ABSENT, Document, Group, Part};

pub(super) fn read(path: &SourcePath, bytes: &[u8], inputs: &dyn Inputs) -> Result<Scene> {
    let text = decode(bytes);
    let mut document = parse::parse(&text, inputs)?;
    add_missing_normals(&mut document);
    let mut scene =
        Scene { materials: mtl::materials(path, &document, inputs)?, ..Scene::default() };

    let mut groups_in: HashMap<&str, usize> = HashMap::new();
    document.groups.iter().for_each(|group| *groups_in.entry(group.object).or_default() += 1);
    let mut parents: HashMap<&str, Id<Node>> = HashMap::new();
    let mut builder = Builder {
        indexer: Indexer::new(document.positions.len()),
        triangulator: Triangulator::default(),
    };
    for Group { object, name, parts } in &document.groups {
        // An object of one group is one node.
        let is_shared = !object.is_empty() && groups_in[object] > 1;
        let parent = is_shared.then(|| {
            let parent = || scene.add_node(Node { name: (*object).into(), ..Node::default() });
            *parents.entry(object).or_insert_with(parent)
        });
        let names = if is_shared { [*name, *object] } else { [*object, *name] };
        let name =
            names.into_iter().find(|name| !name.is_empty()).unwrap_or(path.stem()).to_owned();

        let mut mesh = Mesh { name: name.clone(), ..Mesh::default() };
        for part in parts {
            mesh.primitives.extend(builder.primitive(&document, part, &scene)?);
        }
        let mesh = (!mesh.primitives.is_empty()).then(|| Id::push(&mut scene.meshes, mesh));
        scene.add_node(Node { name, parent, mesh, ..Node::default() });
    }
    if scene.meshes.is_empty() {
        return Err(Diagnostic::new("this OBJ file holds no geometry")
            .hint("export it again, or ship it untouched with `kind = \"bytes\"`"));
    }
    Ok(scene)
}

struct Builder {
    indexer: Indexer,
    triangulator: Triangulator,
}

impl Builder {
    /// `None` if its faces have no area to cut into triangles.
    fn primitive(
        &mut self,
        document: &Document,
        part: &Part,
        scene: &Scene,
    ) -> Result<Option<Primitive>> {
        let positions = document.corner_positions();
        let mut drawn = Vec::new();
        for element in &part.elements {
            let corners = element.corners();
            match part.topology {
                Topology::Points => drawn.extend(corners),
                Topology::Lines => drawn.extend(corners.skip(1).flat_map(|end| [end - 1, end])),
                Topology::Triangles => self
                    .triangulator
                    .cut(positions, element.first, element.count, &mut drawn)
                    .map_err(|error| polygons::explain(error).at_line(element.line as usize))?,
            }
        }
        if drawn.is_empty() {
            return Ok(None);
        }

        let is_used = |indices: &[u32]| drawn.iter().any(|&it| indices[it as usize] != ABSENT);
        let normals = Attribute { values: &document.normals, indices: &document.normal_indices };
        let uvs = Attribute { values: &document.uvs, indices: &document.uv_indices };
        let colors = Attribute { values: &document.colors, indices: positions.indices };
        let is_painted = |&corner: &u32| colors.at(corner) != Vec4::ONE;
        let has_colors = !colors.values.is_empty() && drawn.iter().any(is_painted);
        let corners = Corners {
            positions,
            normals: is_used(normals.indices).then_some(normals),
            tangents: None,
            uv_sets: is_used(uvs.indices).then_some(uvs).into_iter().collect(),
            color_sets: has_colors.then_some(colors).into_iter().collect(),
        };
        let (mut geometry, _) = self.indexer.geometry(&corners, part.topology, &drawn);
        if let Some(material) = part.material {
            geometry.add_missing_uvs(scene[material].uv_sets());
        }
        Ok(Some(Primitive { geometry: Arc::new(geometry), material: part.material }))
    }
}

/// Faces of one smoothing group share a normal where they share a position, and others are flat.
fn add_missing_normals(document: &mut Document) {
    let Document { groups, positions, position_indices, normals, normal_indices, .. } = document;
    let given = normals.len();
    let mut shared: HashMap<(u32, u32), u32> = HashMap::new();
    let mut points = Vec::new();
    let parts = groups.iter().flat_map(|group| &group.parts);
    for part in parts.filter(|part| part.topology == Topology::Triangles) {
        for face in &part.elements {
            let corners = face.first as usize..(face.first + face.count) as usize;
            if !normal_indices[corners.clone()].contains(&ABSENT) {
                continue;
            }
            let places = &position_indices[corners.clone()];
            points.clear();
            points.extend(places.iter().map(|&place| positions[place as usize]));
            let area = polygons::vector_area(&points);
            let mut add = || {
                normals.push(Vec3::ZERO);
                normals.len() as u32 - 1
            };
            let flat = (face.smoothing == 0).then(&mut add);
            for (index, &place) in normal_indices[corners.clone()].iter_mut().zip(places) {
                if *index == ABSENT {
                    let smooth = || *shared.entry((place, face.smoothing)).or_insert_with(&mut add);
                    *index = flat.unwrap_or_else(smooth);
                }
            }
            for &index in normal_indices[corners].iter().filter(|&&it| it as usize >= given) {
                normals[index as usize] += area;
            }
        }
    }
    normals[given..].iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
}
