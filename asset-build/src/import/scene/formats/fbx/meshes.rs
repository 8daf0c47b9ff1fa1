//! Meshes, with one primitive for each material and kind of face.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use super::super::limits::Budget;
use super::super::polygons::{self, Attribute, Corners, Indexer, Triangulator};
use super::materials::Materials;
use super::skins::Weights;
use super::{morphs, name_of_attached, props, values};
use crate::diagnostic::Result;
use crate::import::scene::graph::{Geometry, Id, Mesh, Node, Primitive, Scene, Topology};

/// FBX lets each instance of a mesh have its own materials and geometric transform. Those that
/// agree share one mesh in the graph.
pub(super) struct Meshes<'a> {
    materials: Materials<'a>,
    budget: &'a Budget,
    made: HashMap<Instance, Option<Id<Mesh>>>,
    /// By ufbx's number of the mesh.
    weights: HashMap<u32, Option<Weights>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Instance {
    mesh: u32,
    materials: Vec<u32>,
    placement: [u32; 16],
}

impl<'a> Meshes<'a> {
    pub fn new(materials: Materials<'a>, budget: &'a Budget) -> Self {
        Self { materials, budget, made: HashMap::new(), weights: HashMap::new() }
    }

    /// Gives a node the mesh and the skin of its source.
    pub fn attach(&mut self, scene: &mut Scene, id: Id<Node>, node: &ufbx::Node) -> Result<()> {
        let Some(source) = node.mesh.as_deref() else { return Ok(()) };
        let number = source.element.typed_id;
        if let Entry::Vacant(entry) = self.weights.entry(number) {
            entry.insert(Weights::of(source)?);
        }
        // A geometric transform moves a node's vertices but not its children. A skin's matrices
        // already hold it.
        let placement = match self.weights[&number] {
            Some(_) => Mat4::IDENTITY,
            None => values::matrix(&node.geometry_to_node),
        };
        let instance = Instance {
            mesh: number,
            materials: node.materials.iter().map(|it| it.element.typed_id).collect(),
            placement: placement.to_cols_array().map(|it| (it + 0.0).to_bits()),
        };
        scene[id].mesh = match self.made.get(&instance) {
            Some(&mesh) => mesh,
            None => {
                let mesh = self.mesh(scene, node, source, placement)?;
                let mesh = (!mesh.primitives.is_empty()).then(|| Id::push(&mut scene.meshes, mesh));
                *self.made.entry(instance).or_insert(mesh)
            }
        };
        if let (Some(_), Some(weights)) = (scene[id].mesh, &self.weights[&number]) {
            let skin = weights.skin(scene, id, node, self.budget)?;
            scene[id].skin = Some(Id::push(&mut scene.skins, skin));
        }
        Ok(())
    }

    fn mesh(
        &mut self,
        scene: &mut Scene,
        node: &ufbx::Node,
        source: &ufbx::Mesh,
        placement: Mat4,
    ) -> Result<Mesh> {
        let sets = source.uv_sets.len() + source.color_sets.len();
        self.budget.spend(source.num_indices + source.num_vertices, 32 + 16 * sets)?;
        let lists = Lists::new(source, placement);
        let corners = lists.corners(source);
        let is_mirrored = placement.determinant() < 0.0;

        let mut indexer = Indexer::new(source.vertices.len());
        let mut parts: Vec<(Geometry, Vec<u32>)> = Vec::new();
        let mut materials = Vec::new();
        for part in &source.material_parts {
            for (topology, mut drawn) in drawn_corners(source, part, corners.positions)? {
                if drawn.is_empty() {
                    continue;
                }
                if is_mirrored && topology == Topology::Triangles {
                    drawn.as_chunks_mut::<3>().0.iter_mut().for_each(|it| it.swap(1, 2));
                }
                let (mut geometry, places) = indexer.geometry(&corners, topology, &drawn);
                let material = node.materials.get(part.index as usize);
                let material = material.map(|it| self.materials.get(scene, it, source));
                if let Some(material) = material.map(|id| &scene[id]) {
                    geometry.add_missing_uvs(material.uv_sets());
                    // They belong to the first UV set.
                    let normal_map = material.normal_texture.as_ref();
                    geometry.tangents.take_if(|_| normal_map.is_some_and(|it| it.uv_set != 0));
                }
                let weights = self.weights[&source.element.typed_id].as_ref();
                geometry.influences = weights.map(|weights| weights.gather(&places));
                parts.push((geometry, places));
                materials.push(material);
            }
        }
        let morph_targets =
            morphs::add(source, Mat3::from_mat4(placement), &mut parts, self.budget)?;
        let primitives = (parts.into_iter().zip(materials))
            .map(|((geometry, _), material)| Primitive { geometry: Arc::new(geometry), material });
        Ok(Mesh {
            name: name_of_attached(&source.element),
            primitives: primitives.collect(),
            morph_targets,
            props: props::of(&source.element.props),
        })
    }
}

/// The corners of a part's triangles, lines and points.
fn drawn_corners(
    source: &ufbx::Mesh,
    part: &ufbx::MeshPart,
    positions: Attribute<Vec3>,
) -> Result<[(Topology, Vec<u32>); 3]> {
    let mut triangulator = Triangulator::default();
    let mut triangles = Vec::with_capacity(3 * part.num_triangles);
    let (mut lines, mut points) = (Vec::new(), Vec::new());
    let is_hole = |face: u32| source.face_hole.get(face as usize) == Some(&true);
    for &face in part.face_indices.iter().filter(|&&face| !is_hole(face)) {
        let ufbx::Face { index_begin: first, num_indices: count } = source.faces[face as usize];
        match count {
            0 => {}
            1 => points.push(first),
            2 => lines.extend([first, first + 1]),
            _ => triangulator
                .cut(positions, first, count, &mut triangles)
                .map_err(polygons::explain)?,
        }
    }
    Ok([(Topology::Triangles, triangles), (Topology::Lines, lines), (Topology::Points, points)])
}

/// A mesh's values, in the graph's types.
struct Lists {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    /// One for each corner, and the numbers of the corners.
    tangents: Option<(Vec<Vec4>, Vec<u32>)>,
    uv_sets: Vec<Vec<Vec2>>,
    color_sets: Vec<Vec<Vec4>>,
}

impl Lists {
    fn new(source: &ufbx::Mesh, placement: Mat4) -> Self {
        let linear = Mat3::from_mat4(placement);
        let directions = |list: &ufbx::VertexVec3, matrix: Mat3| -> Vec<Vec3> {
            list.values.iter().map(|&it| (matrix * values::vec3(it)).normalize_or_zero()).collect()
        };
        let normals = directions(&source.vertex_normal, linear.inverse().transpose());

        let frame = [&source.vertex_normal, &source.vertex_tangent, &source.vertex_bitangent];
        let tangents = frame.iter().all(|list| list.exists).then(|| {
            let lists = [&normals, &directions(frame[1], linear), &directions(frame[2], linear)];
            let corners: Vec<u32> = (0..source.num_indices as u32).collect();
            let tangent = |&corner| {
                let [normal, tangent, bitangent] = [0, 1, 2].map(|it| {
                    Attribute { values: lists[it], indices: &frame[it].indices }.at(corner)
                });
                tangent.extend(if normal.cross(tangent).dot(bitangent) < 0.0 { -1.0 } else { 1.0 })
            };
            (corners.iter().map(tangent).collect(), corners)
        });

        let position = |&it| placement.transform_point3(values::vec3(it));
        let uv = |&it| polygons::uv_from_top(values::vec2(it));
        let color = |&it| polygons::linear_from_srgb(values::vec4(it));
        let uv_sets =
            source.uv_sets.iter().map(|set| set.vertex_uv.values.iter().map(uv).collect());
        let color_sets = source.color_sets.iter().map(|set| &set.vertex_color.values);
        Self {
            positions: source.vertices.iter().map(position).collect(),
            normals,
            tangents,
            uv_sets: uv_sets.collect(),
            color_sets: color_sets.map(|set| set.iter().map(color).collect()).collect(),
        }
    }

    fn corners<'a>(&'a self, source: &'a ufbx::Mesh) -> Corners<'a> {
        let uv_sets = self.uv_sets.iter().zip(&source.uv_sets);
        let color_sets = self.color_sets.iter().zip(&source.color_sets);
        Corners {
            positions: Attribute { values: &self.positions, indices: &source.vertex_indices },
            normals: Some(Attribute {
                values: &self.normals,
                indices: &source.vertex_normal.indices,
            }),
            tangents: self.tangents.as_ref().map(|(values, indices)| Attribute { values, indices }),
            uv_sets: uv_sets
                .map(|(values, set)| Attribute { values, indices: &set.vertex_uv.indices })
                .collect(),
            color_sets: color_sets
                .map(|(values, set)| Attribute { values, indices: &set.vertex_color.indices })
                .collect(),
        }
    }
}
