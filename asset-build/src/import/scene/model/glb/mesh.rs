//! Meshes: first all of their indices, then all of their vertices, and then what ties them up.
//!
//! In that order, a large scene's indices are freed before its vertices take room.

use std::mem;

use asset_kernels::mesh::{CookedMesh, Draw, Vertices};
use asset_runtime::Bounds;
use asset_runtime::layout::model::{self as layout, Header, Optional};
use asset_runtime::layout::{Span, Writer};
use bytemuck::Pod;
use glam::Vec3;
use serde_json::{Value, json};

use super::json::{Component, Document, Object, Target};
use super::{Output, props};
use crate::import::scene::graph::{Mesh, MorphDeltas, Topology};
use crate::import::scene::model::bounds::union;
use crate::import::scene::model::contents::Contents;

pub(super) struct Meshes {
    pub vertex_bytes: Span<u8>,
    pub index_bytes: Span<u8>,
    pub meshes: Span<layout::Mesh>,
}

/// A primitive in both forms. Its indices are filled in for each level that draws it.
struct Written {
    record: layout::Primitive,
    object: Object,
}

/// The indices of one draw, in both forms.
struct Indices {
    bytes: Span<u8>,
    size: u32,
    accessor: usize,
}

pub(super) fn all(out: &mut Output, contents: &Contents, mut cooked: Vec<CookedMesh>) -> Meshes {
    let Output { tables, json } = out;
    let (index_bytes, indices) = tables.section(|tables| {
        let meshes = cooked.iter_mut().map(|CookedMesh { vertices, levels }| {
            let mut write = |it: &mut Draw| {
                Indices::write(tables, json, mem::take(&mut it.indices), &vertices[it.vertices])
            };
            levels.iter_mut().map(|it| it.draws.iter_mut().map(&mut write).collect()).collect()
        });
        meshes.collect::<Vec<Vec<Vec<_>>>>()
    });
    let (vertex_bytes, shared) = tables.section(|tables| {
        let mut write = |vertices| VertexWriter { tables, json, vertices }.primitive();
        let lists = cooked.iter().map(|mesh| mesh.vertices.iter().map(&mut write).collect());
        lists.collect::<Vec<Vec<_>>>()
    });

    // Nodes know a mesh by one number in both forms, so the coarser levels go after all meshes.
    let (mut records, mut coarser) = (Vec::new(), Vec::new());
    for (at, (cooked, indices)) in cooked.iter().zip(indices).enumerate() {
        let mesh = &contents.scene[contents.meshes[at]];
        let drawn = |(draw, indices): (&Draw, Indices)| indices.of(&shared[at][draw.vertices]);
        let levels: Vec<Vec<_>> = (cooked.levels.iter().zip(indices))
            .map(|(level, indices)| level.draws.iter().zip(indices).map(drawn).collect())
            .collect();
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

impl Indices {
    fn write(
        tables: &mut Writer<Header>,
        json: &mut Document,
        indices: Vec<u32>,
        vertices: &Vertices,
    ) -> Self {
        match vertices.narrow(&indices) {
            Some(narrow) => Self::at(tables.push(&narrow), json),
            None => Self::at(tables.push(&indices), json),
        }
    }

    fn at<T: Component>(span: Span<T>, json: &mut Document) -> Self {
        let view = json.view(span, Some(Target::Indices));
        let accessor = json.accessor(view, span, 1);
        Self { bytes: span.cast(), size: size_of::<T>() as u32, accessor }
    }

    fn of(self, shared: &Written) -> Written {
        Written {
            record: layout::Primitive {
                indices: self.bytes,
                index_size: self.size,
                ..shared.record
            },
            object: shared.object.clone().with("indices", self.accessor),
        }
    }
}

/// Writes the chosen items of each list of one primitive.
struct VertexWriter<'a> {
    tables: &'a mut Writer<Header>,
    json: &'a mut Document,
    vertices: &'a Vertices<'a>,
}

impl VertexWriter<'_> {
    fn primitive(&mut self) -> Written {
        let &Vertices { ref source, material, .. } = self.vertices;
        let mut attributes = Object::default();
        let (deltas, targets): (Vec<_>, Vec<_>) =
            source.morph_deltas.iter().map(|deltas| self.target(deltas)).unzip();
        let record = layout::Primitive {
            corners: source.topology.corners() as u32,
            material: Optional::new(material),
            index_size: 0,
            indices: Span::default(),
            vertices: self.attributes(&mut attributes, &deltas),
        };
        let mode = match source.topology {
            Topology::Points => 0,
            Topology::Lines => 1,
            Topology::Triangles => 4,
        };
        let object = Object::default().with("attributes", attributes).with("targets", targets);
        Written { record, object: object.with("material", material).with("mode", mode) }
    }

    fn attributes(
        &mut self,
        names: &mut Object,
        deltas: &[layout::MorphDeltas],
    ) -> layout::Vertices {
        let Vertices { source, bounds, .. } = self.vertices;
        let custom = source.custom.iter().map(|it| {
            let values = self.vertices.write(self.tables, &it.values, it.width);
            layout::Numbers {
                values: self.attribute(names, &it.name, values, it.width),
                name: self.tables.text(&it.name),
            }
        });
        let custom: Vec<_> = custom.collect();
        let positions = self.positions(names, &source.positions, *bounds);
        let normals = self.floats(names, "NORMAL", source.normals.as_deref());
        let tangents = self.floats(names, "TANGENT", source.tangents.as_deref());
        let uv_sets = self.sets(names, "TEXCOORD", &source.uv_sets);
        let color_sets = self.sets(names, "COLOR", &source.color_sets);
        let (joints, weights) = self.vertices.write_influences(self.tables);
        layout::Vertices {
            bounds: *bounds,
            positions,
            normals,
            tangents,
            uv_sets,
            color_sets,
            joints: self.attribute(names, "JOINTS_0", joints, 4).cast(),
            weights: self.attribute(names, "WEIGHTS_0", weights, 4).cast(),
            custom: self.tables.push(&custom),
            morph_deltas: self.tables.push(deltas),
        }
    }

    /// Every target moves positions, if only by nothing, so that a shader need not ask.
    fn target(&mut self, deltas: &MorphDeltas) -> (layout::MorphDeltas, Object) {
        let positions = match &deltas.positions {
            Some(positions) => positions,
            None => &vec![Vec3::ZERO; self.vertices.source.positions.len()],
        };
        let mut names = Object::default();
        let record = layout::MorphDeltas {
            positions: self.positions(&mut names, positions, self.vertices.bounds_in(positions)),
            normals: self.floats(&mut names, "NORMAL", deltas.normals.as_deref()),
            tangents: self.floats(&mut names, "TANGENT", deltas.tangents.as_deref()),
        };
        (record, names)
    }

    fn positions(&mut self, names: &mut Object, list: &[Vec3], bounds: Bounds) -> Span<[f32; 3]> {
        let span = self.floats(names, "POSITION", Some(list));
        self.json.set_last_range(&bounds.min, &bounds.max);
        span
    }

    fn sets<T: Pod, U: Pod>(
        &mut self,
        names: &mut Object,
        prefix: &str,
        sets: &[Vec<T>],
    ) -> Span<Span<U>> {
        let spans: Vec<_> = (sets.iter().enumerate())
            .map(|(set, list)| self.floats(names, &format!("{prefix}_{set}"), Some(list)))
            .collect();
        self.tables.push(&spans)
    }

    /// Takes vectors of `f32`, and gives them as the arrays `U`.
    fn floats<T: Pod, U: Pod>(
        &mut self,
        names: &mut Object,
        name: &str,
        list: Option<&[T]>,
    ) -> Span<U> {
        let Some(list) = list else { return Span::default() };
        let width = size_of::<T>() / size_of::<f32>();
        let numbers = self.vertices.write(self.tables, bytemuck::cast_slice(list), width);
        self.attribute(names, name, numbers, width).cast()
    }

    /// Lists in `names` the accessor of `numbers`, with `width` for each vertex, unless it is empty.
    fn attribute<C: Component>(
        &mut self,
        names: &mut Object,
        name: &str,
        numbers: Span<C>,
        width: usize,
    ) -> Span<C> {
        if !numbers.is_empty() {
            let view = self.json.view(numbers, Some(Target::Vertices));
            names.0.insert(name.into(), self.json.accessor(view, numbers, width).into());
        }
        numbers
    }
}
