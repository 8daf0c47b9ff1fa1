//! Primitives as meshes.

use asset_runtime::{MeshRef, Primitive, Topology};
use bevy::mesh::morph::MorphAttributes;
use bevy::mesh::{Indices, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;

use super::material::second_uv_set;
use crate::LoadsAs;
use crate::conversion::{Conversion, Result};

/// All primitives as one rigid mesh, with the attributes that they all have.
impl LoadsAs<Mesh> for asset_runtime::Mesh {
    fn convert(asset: asset_runtime::Handle<Self>, conversion: &mut Conversion) -> Result<Mesh> {
        let source = conversion.view(asset)?;
        let mut primitives = source.primitives().map(|primitive| rigid(primitive, 1));
        let mut whole = primitives.next().ok_or("the mesh is empty")?;
        for primitive in primitives {
            let attributes: Vec<_> =
                whole.attributes().map(|(attribute, _)| attribute.id).collect();
            for lacking in attributes.into_iter().filter(|&id| !primitive.contains_attribute(id)) {
                whole.remove_attribute(lacking);
            }
            whole.merge(&primitive).map_err(
                |_| "one `Mesh` cannot mix triangles, lines and points; load it as a `WorldAsset`",
            )?;
        }
        Ok(whole)
    }
}

/// One primitive of `source` with its morph targets, and its joints if it is `skinned`.
pub(super) fn deformable(source: MeshRef, primitive: Primitive, skinned: bool) -> Mesh {
    let mut mesh = rigid(primitive, primitive.material().map_or(1, second_uv_set));
    if skinned && let (Some(joints), Some(weights)) = (primitive.joints(), primitive.weights()) {
        let joints = VertexAttributeValues::Uint16x4(joints.to_vec());
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints);
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights.to_vec());
        mesh.generate_skinned_mesh_bounds().expect("it has positions, joints and weights");
    }
    if primitive.morph_deltas().len() > 0 {
        let deltas = primitive.morph_deltas().flat_map(|target| {
            (0..primitive.vertex_count()).map(move |vertex| {
                let kinds = [Some(target.positions), target.normals, target.tangents];
                MorphAttributes::from(kinds.map(|it| it.map_or(Vec3::ZERO, |it| it[vertex].into())))
            })
        });
        mesh.set_morph_targets(deltas.collect());
        mesh.set_morph_target_names(source.morph_targets().map(|it| it.name.into()).collect());
    }
    mesh
}

fn rigid(primitive: Primitive, second_uv_set: usize) -> Mesh {
    let topology = match primitive.topology() {
        Topology::Points => PrimitiveTopology::PointList,
        Topology::Lines => PrimitiveTopology::LineList,
        Topology::Triangles => PrimitiveTopology::TriangleList,
    };
    let mut mesh =
        Mesh::new(topology, default()).with_inserted_indices(match primitive.indices() {
            asset_runtime::Indices::U16(indices) => Indices::U16(indices.to_vec()),
            asset_runtime::Indices::U32(indices) => Indices::U32(indices.to_vec()),
        });
    for (attribute, values) in [
        (Mesh::ATTRIBUTE_POSITION, owned(Some(primitive.positions()))),
        (Mesh::ATTRIBUTE_NORMAL, owned(primitive.normals())),
        (Mesh::ATTRIBUTE_TANGENT, owned(primitive.tangents())),
        (Mesh::ATTRIBUTE_UV_0, owned(primitive.uvs(0))),
        (Mesh::ATTRIBUTE_UV_1, owned(primitive.uvs(second_uv_set))),
        (Mesh::ATTRIBUTE_COLOR, owned(primitive.colors(0))),
    ] {
        if let Some(values) = values {
            mesh.insert_attribute(attribute, values);
        }
    }
    mesh
}

fn owned<T: Clone>(values: Option<&[T]>) -> Option<VertexAttributeValues>
where
    Vec<T>: Into<VertexAttributeValues>,
{
    values.map(|values| values.to_vec().into())
}
