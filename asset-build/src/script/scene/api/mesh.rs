//! The meshes of nodes, and their primitives.

use std::collections::BTreeSet;

use rhai::Module;

use super::class::Class;
use super::material::check_uv_sets;
use super::props::Owner;
use crate::diagnostic::Result;
use crate::import::scene::graph::{Geometry, Id, Material, Mesh, Topology};
use crate::import::scene::parts::value::{PrimitiveId, Value};
use crate::script::budget::check_memory;
use crate::script::scene::session::Session;

pub(super) fn register(module: &mut Module) {
    Class::<Id<Mesh>>::new(module, "Mesh")
        .named(|scene, id| &mut scene[id].name, Owner::Mesh)
        .get("vertex_count", |it, id| geometries(it, id).map(vertices).sum::<usize>().into())
        .get("triangle_count", |it, id| geometries(it, id).map(triangles).sum::<usize>().into())
        .get("bounds", |it, id| {
            Value::bounds(geometries(it, id).flat_map(|it| &it.positions).copied())
        })
        .get("primitives", |it, id| {
            (0..it.stage.scene[id].primitives.len()).map(|at| (id, at)).collect()
        })
        .get("materials", |it, id| {
            let materials = it.stage.scene[id].primitives.iter().filter_map(|it| it.material);
            BTreeSet::from_iter(materials).into_iter().collect()
        })
        .get("morph_targets", |it, id| {
            it.stage.scene[id].morph_targets.iter().map(|target| target.name.as_str()).collect()
        })
        .get("key", |it, id| it.mesh_key(id).into())
        .method("copy", &[0], |it, id, _| it.copy_mesh(id).map(Value::from))
        .finish();

    Class::<PrimitiveId>::new(module, "Primitive")
        .shown_as(|it, (mesh, at)| format!("{}[{at}]", it.stage.scene[mesh].name))
        .field(
            "material",
            |it, (mesh, at)| it.stage.scene[mesh].primitives[at].material.into(),
            set_material,
        )
        .get("topology", |it, id| match geometry(it, id).topology {
            Topology::Points => "points".into(),
            Topology::Lines => "lines".into(),
            Topology::Triangles => "triangles".into(),
        })
        .get("vertex_count", |it, id| vertices(geometry(it, id)).into())
        .get("triangle_count", |it, id| triangles(geometry(it, id)).into())
        .method("positions", &[0], |it, id, _| list(&geometry(it, id).positions, 4, Value::from))
        .method("indices", &[0], |it, id, _| {
            list(&geometry(it, id).indices, 1, |index| Value::Int(index.into()))
        })
        .finish();
}

fn geometry(session: &Session, (mesh, at): PrimitiveId) -> &Geometry {
    &session.stage.scene[mesh].primitives[at].geometry
}

fn geometries(session: &Session, mesh: Id<Mesh>) -> impl Iterator<Item = &Geometry> {
    session.stage.scene[mesh].primitives.iter().map(|primitive| &*primitive.geometry)
}

fn vertices(geometry: &Geometry) -> usize {
    geometry.positions.len()
}

fn triangles(geometry: &Geometry) -> usize {
    if geometry.topology == Topology::Triangles { geometry.indices.len() / 3 } else { 0 }
}

/// Converts items that each take `width` values, if the script can afford them.
fn list<T: Copy>(items: &[T], width: usize, convert: fn(T) -> Value) -> Result<Value> {
    check_memory((items.len() * width * size_of::<Value>()) as u64)?;
    Ok(items.iter().copied().map(convert).collect())
}

fn set_material(session: &mut Session, (mesh, at): PrimitiveId, value: Value) -> Result<()> {
    let (scene, material) = (&mut session.edit()?.scene, value.optional::<Id<Material>>()?);
    if let Some(material) = material {
        check_uv_sets(&scene[material], &scene[mesh], &scene[mesh].primitives[at])?;
    }
    scene[mesh].primitives[at].material = material;
    Ok(())
}
