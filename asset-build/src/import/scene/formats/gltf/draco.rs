//! `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex,
};

use super::Budget;
use super::accessors::Accessors;
use super::elements::{Elements, Format};
use super::geometry::Unpacked;
use super::invalid;
use super::schema::{Attributes, Component, Draco};
use crate::diagnostic::Result;

/// Decompresses a primitive's triangles, and those of its `attributes` that the stream holds.
pub(super) fn decode<'a>(
    draco: &'a Draco,
    attributes: &Attributes,
    accessors: &Accessors<'a>,
) -> Result<Unpacked<'a>> {
    const TRIANGLE_SIZE: usize = size_of::<[u32; 3]>();
    let budget = accessors.budget;
    let limits = DecodeLimits::default()
        .with_max_faces((budget.left() / TRIANGLE_SIZE) as u64)
        .with_max_decoded_bytes(budget.left() as u64);
    let mut stream =
        DecoderBuffer::new(&accessors.view(draco.buffer_view)?.bytes).with_limits(limits);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut stream, &mut mesh)
        .map_err(|error| invalid(format!("its Draco data cannot be decompressed: {error}")))?;
    budget.spend(mesh.num_faces(), TRIANGLE_SIZE)?;

    let mut unpacked = BTreeMap::new();
    for (name, id) in &draco.attributes {
        let Some(&accessor) = attributes.get(name) else { continue };
        let attribute = (u32::try_from(id.0).ok())
            .and_then(|id| mesh.attribute_by_unique_id(id))
            .ok_or_else(|| invalid(format!("its Draco data has no {name}")))?;
        let normalized = accessors.describe(accessor)?.normalized;
        let elements = elements(attribute, mesh.num_points(), normalized, budget);
        unpacked.insert(name.as_str(), elements.map_err(|error| error.context(name))?);
    }
    let indices = mesh.faces().as_flattened().iter().map(|point| point.0).collect();
    Ok(Unpacked { indices: Some(indices), attributes: unpacked })
}

/// An attribute's value at each point. Draco stores a value that points share only once.
fn elements<'a>(
    attribute: &PointAttribute,
    points: usize,
    normalized: bool,
    budget: &'a Budget,
) -> Result<Elements<'a>> {
    let width = usize::from(attribute.num_components());
    let component = match (attribute.data_type(), width) {
        (DataType::Int8, 1..) => Component::I8,
        (DataType::Uint8, 1..) => Component::U8,
        (DataType::Int16, 1..) => Component::I16,
        (DataType::Uint16, 1..) => Component::U16,
        (DataType::Uint32, 1..) => Component::U32,
        (DataType::Float32, 1..) => Component::F32,
        _ => return Err(invalid("its Draco data has a type that glTF lacks")),
    };
    let format = Format { component, normalized, width };
    let stride = usize::try_from(attribute.byte_stride())?;
    let values =
        Elements::new(attribute.buffer().data(), stride, attribute.size(), format, budget)?;

    budget.spend(points, size_of::<u32>())?;
    let value_of = |point| attribute.mapped_index(PointIndex(point)).0;
    values.select(&(0..u32::try_from(points)?).map(value_of).collect::<Vec<_>>(), budget)
}
