//! Meshes: first all of their vertices, then all of their indices, and then what ties them up.
//!
//! Each array is freed once it is written, so that a large scene is not in memory once more.

use std::mem;

use asset_runtime::Bounds;
use asset_runtime::layout::model::{self as layout, Header, Optional};
use asset_runtime::layout::{Span, Writer};
use bytemuck::{Pod, cast_slice};
use glam::Vec3;
use serde_json::{Value, json};

use super::json::{Component, Document, Object, Target};
use super::{Output, props};
use crate::import::scene::graph::{Geometry, Mesh, MorphDeltas, Topology};
use crate::import::scene::model::bounds::{bounds_of, union};
use crate::import::scene::model::contents::Contents;
use crate::import::scene::model::cook::{CookedMesh, Draw, Vertices};

pub(super) struct Meshes {
    pub vertex_bytes: Span<u8>,
    pub index_bytes: Span<u8>,
    pub meshes: Span<layout::Mesh>,
}

/// A primitive in both forms. Its indices are filled in for each level that draws it.
#[derive(Clone)]
struct Written {
    record: layout::Primitive,
    object: Object,
}

pub(super) fn all(out: &mut Output, contents: &Contents, mut cooked: Vec<CookedMesh>) -> Meshes {
    let Output { tables, json } = out;
    let (vertex_bytes, shared) = tables.section(|tables| {
        let mut writer = VertexWriter { tables, json };
        let mut write = |vertices| writer.primitive(vertices, contents);
        let lists =
            cooked.iter_mut().map(|mesh| mesh.vertices.iter_mut().map(&mut write).collect());
        lists.collect::<Vec<Vec<_>>>()
    });
    let (index_bytes, levels) = tables.section(|tables| {
        let meshes = cooked.iter_mut().zip(shared).map(|(mesh, shared)| {
            let mut write = |it: &mut Draw| {
                indexed(tables, json, &shared[it.vertices], mem::take(&mut it.indices))
            };
            mesh.levels
                .iter_mut()
                .map(|level| level.draws.iter_mut().map(&mut write).collect())
                .collect()
        });
        meshes.collect::<Vec<Vec<Vec<_>>>>()
    });

    // Nodes know a mesh by one number in both forms, so the coarser levels go after all meshes.
    let (mut records, mut coarser) = (Vec::new(), Vec::new());
    for ((&mesh, cooked), levels) in contents.meshes.iter().zip(&cooked).zip(levels) {
        let mesh = &contents.scene[mesh];
        records.push(record(tables, mesh, cooked, &levels));
        let mut objects = describe(mesh, cooked, levels, contents.meshes.len() + coarser.len());
        json.meshes.extend(objects.next());
        coarser.extend(objects);
    }
    json.meshes.extend(coarser);
    Meshes { vertex_bytes, index_bytes, meshes: tables.push(&records) }
}

fn record(
    tables: &mut Writer<Header>,
    mesh: &Mesh,
    cooked: &CookedMesh,
    levels: &[Vec<Written>],
) -> layout::Mesh {
    let lods = cooked.levels.iter().zip(levels).map(|(level, primitives)| {
        let primitives: Vec<_> = primitives.iter().map(|it| it.record).collect();
        layout::Lod { error: level.error, primitives: tables.push(&primitives) }
    });
    let lods: Vec<_> = lods.collect();
    let targets: Vec<_> = (mesh.morph_targets.iter())
        .map(|it| layout::MorphTarget { name: tables.text(&it.name), weight: it.weight })
        .collect();
    layout::Mesh {
        name: tables.text(&mesh.name),
        props: props(tables, &mesh.props),
        bounds: union(cooked.full_detail().map(|vertices| vertices.bounds)),
        lods: tables.push(&lods),
        morph_targets: tables.push(&targets),
    }
}

/// One of glTF's meshes for each level. The second will have the index `first_coarser`.
fn describe(
    mesh: &Mesh,
    cooked: &CookedMesh,
    levels: Vec<Vec<Written>>,
    first_coarser: usize,
) -> impl Iterator<Item = Object> {
    levels.into_iter().enumerate().map(move |(level, primitives)| {
        let (name, extras) = if level == 0 {
            let coarser = cooked.levels[1..].iter().zip(first_coarser..);
            let lods = coarser.map(|(level, mesh)| json!({ "mesh": mesh, "error": level.error }));
            (mesh.name.clone(), Object(mesh.props.clone()).with("lods", Value::from_iter(lods)))
        } else {
            (format!("{}_LOD{level}", mesh.name), Object::default())
        };
        let targets = mesh.morph_targets.iter();
        let names = Value::from_iter(targets.clone().map(|target| &*target.name));
        Object::named(&name, &extras.with("targetNames", names).0)
            .with("primitives", Value::from_iter(primitives.into_iter().map(|it| it.object)))
            .with("weights", Value::from_iter(targets.map(|target| target.weight)))
    })
}

fn indexed(
    tables: &mut Writer<Header>,
    json: &mut Document,
    shared: &Written,
    indices: Vec<u32>,
) -> Written {
    fn write<T: Component>(span: Span<T>, json: &mut Document, shared: &Written) -> Written {
        let Written { record, object } = shared.clone();
        let view = json.view(span, Some(Target::Indices));
        let (indices, index_size) = (span.cast(), size_of::<T>() as u32);
        Written {
            record: layout::Primitive { indices, index_size, ..record },
            object: object.with("indices", json.accessor(view, span, 1)),
        }
    }

    // The index 65,535 would restart the primitive, and takes one vertex more than this.
    if shared.record.vertices.positions.len() <= usize::from(u16::MAX) {
        let narrow: Vec<_> = indices.iter().map(|&index| index as u16).collect();
        write(tables.push(&narrow), json, shared)
    } else {
        write(tables.push_owned(indices), json, shared)
    }
}

struct VertexWriter<'a> {
    tables: &'a mut Writer<Header>,
    json: &'a mut Document,
}

impl VertexWriter<'_> {
    fn primitive(&mut self, vertices: &mut Vertices, contents: &Contents) -> Written {
        let mut geometry = mem::take(&mut vertices.geometry);
        let (topology, count) = (geometry.topology, geometry.positions.len());
        let material = vertices.material.map(|material| contents.materials.number(material));
        let mut attributes = Object::default();
        let (deltas, targets): (Vec<_>, Vec<_>) =
            geometry.morph_deltas.drain(..).map(|deltas| self.target(deltas, count)).unzip();
        let record = layout::Primitive {
            corners: topology.corners() as u32,
            material: Optional::new(material),
            index_size: 0,
            indices: Span::default(),
            vertices: self.vertices(&mut attributes, geometry, vertices.bounds, &deltas),
        };
        let mode = match topology {
            Topology::Points => 0,
            Topology::Lines => 1,
            Topology::Triangles => 4,
        };
        let object = Object::default().with("attributes", attributes).with("targets", targets);
        Written { record, object: object.with("material", material).with("mode", mode) }
    }

    fn vertices(
        &mut self,
        names: &mut Object,
        geometry: Geometry,
        bounds: Bounds,
        deltas: &[layout::MorphDeltas],
    ) -> layout::Vertices {
        let influences = geometry.influences.into_iter().flatten();
        let (joints, weights): (Vec<_>, Vec<_>) =
            influences.map(|it| (it.joints, it.weights)).unzip();
        let custom = geometry.custom.into_iter().map(|it| layout::Numbers {
            values: self.attribute(names, &it.name, &it.values, it.width),
            name: self.tables.text(&it.name),
        });
        let custom: Vec<_> = custom.collect();
        layout::Vertices {
            bounds,
            positions: self.positions(names, geometry.positions, bounds),
            normals: self.floats(names, "NORMAL", geometry.normals),
            tangents: self.floats(names, "TANGENT", geometry.tangents),
            uv_sets: self.sets(names, "TEXCOORD", geometry.uv_sets),
            color_sets: self.sets(names, "COLOR", geometry.color_sets),
            joints: self.attribute(names, "JOINTS_0", joints.as_flattened(), 4).cast(),
            weights: self.floats(names, "WEIGHTS_0", Some(weights)),
            custom: self.tables.push(&custom),
            morph_deltas: self.tables.push(deltas),
        }
    }

    /// Every target moves positions, if only by nothing, so that a shader need not ask.
    fn target(&mut self, deltas: MorphDeltas, vertices: usize) -> (layout::MorphDeltas, Object) {
        let positions = deltas.positions.unwrap_or_else(|| vec![Vec3::ZERO; vertices]);
        let bounds = bounds_of(positions.iter().copied());
        let mut names = Object::default();
        let record = layout::MorphDeltas {
            positions: self.positions(&mut names, positions, bounds),
            normals: self.floats(&mut names, "NORMAL", deltas.normals),
            tangents: self.floats(&mut names, "TANGENT", deltas.tangents),
        };
        (record, names)
    }

    fn positions(&mut self, names: &mut Object, list: Vec<Vec3>, bounds: Bounds) -> Span<[f32; 3]> {
        let span = self.floats(names, "POSITION", Some(list));
        self.json.set_last_range(&bounds.min, &bounds.max);
        span
    }

    fn sets<T: Pod, U: Pod>(
        &mut self,
        names: &mut Object,
        prefix: &str,
        sets: Vec<Vec<T>>,
    ) -> Span<Span<U>> {
        let spans: Vec<_> = (sets.into_iter().enumerate())
            .map(|(set, list)| self.floats(names, &format!("{prefix}_{set}"), Some(list)))
            .collect();
        self.tables.push(&spans)
    }

    /// Takes vectors of `f32`, and gives them as the arrays `U`.
    fn floats<T: Pod, U: Pod>(
        &mut self,
        names: &mut Object,
        name: &str,
        list: Option<Vec<T>>,
    ) -> Span<U> {
        let width = size_of::<T>() / size_of::<f32>();
        self.attribute::<f32>(names, name, cast_slice(&list.unwrap_or_default()), width).cast()
    }

    /// Lists the attribute's accessor in `names`, unless there are no numbers.
    fn attribute<T: Component>(
        &mut self,
        names: &mut Object,
        name: &str,
        numbers: &[T],
        width: usize,
    ) -> Span<T> {
        let span = self.tables.push(numbers);
        if !span.is_empty() {
            let view = self.json.view(span, Some(Target::Vertices));
            names.0.insert(name.into(), self.json.accessor(view, span, width).into());
        }
        span
    }
}
