//! The vertices and indices of one primitive.

use std::collections::BTreeMap;

use asset_kernels::mesh::mend;
use glam::{Vec3, Vec4};

use super::accessors::Accessors;
use super::elements::Elements;
use super::schema::{Attributes, Mode, Primitive, Shape, Whole};
use super::{each, invalid};
use crate::diagnostic::Result;
use crate::import::scene::graph::{CustomAttribute, Geometry, Influences, MorphDeltas, Topology};

/// What a compressed primitive holds in place of its accessors' data.
#[derive(Default)]
pub(super) struct Unpacked<'a> {
    /// A list of triangles.
    pub indices: Option<Vec<u32>>,
    pub attributes: BTreeMap<&'a str, Elements<'a>>,
}

/// `None` for a primitive that draws nothing.
pub(super) fn read(primitive: &Primitive, accessors: &Accessors) -> Result<Option<Geometry>> {
    let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(None) };
    let unpacked = unpack(primitive, accessors)?;
    let count = match unpacked.attributes.get("POSITION") {
        Some(positions) => positions.count(),
        None => accessors.read(positions, |positions| Ok(positions.count()))?,
    };

    let mode = primitive.mode.unwrap_or(Mode::Triangles);
    let (topology, mut indices) = match (unpacked.indices, primitive.indices) {
        (Some(triangles), _) => as_list(Mode::Triangles, triangles),
        (None, Some(indices)) => as_list(mode, accessors.read(indices, |all| all.indices())?),
        (None, None) => {
            accessors.budget.spend(count, size_of::<u32>())?;
            as_list(mode, (0..u32::try_from(count)?).collect())
        }
    };
    let Some(highest) = mend::highest(&indices) else { return Ok(None) };
    if highest as usize >= count {
        return Err(invalid(format!("index {highest} is past its {count} vertices")));
    }

    // Many primitives may each draw a few of one array's vertices, and must not each copy them all.
    let used = (indices.len() < count).then(|| mend::renumber(&mut indices));
    let vertices = Vertices {
        attributes: &primitive.attributes,
        unpacked: unpacked.attributes,
        accessors,
        count,
        used,
    };
    vertices.geometry(topology, indices, &primitive.targets).map(Some)
}

#[cfg(feature = "draco")]
fn unpack<'a>(primitive: &'a Primitive, accessors: &Accessors<'a>) -> Result<Unpacked<'a>> {
    match &primitive.extensions.draco {
        Some(draco) => super::draco::decode(draco, &primitive.attributes, accessors),
        None => Ok(Unpacked::default()),
    }
}

/// A file that does not require Draco should hold plain data too, but some do not.
#[cfg(not(feature = "draco"))]
fn unpack<'a>(primitive: &'a Primitive, accessors: &Accessors<'a>) -> Result<Unpacked<'a>> {
    let positions = accessors.describe(primitive.attributes["POSITION"])?;
    if primitive.extensions.draco.is_some() && positions.buffer_view.is_none() {
        super::require(super::DRACO)?;
    }
    Ok(Unpacked::default())
}

/// Turns strips, fans and loops into lists, and drops a last point or two that complete nothing.
fn as_list(mode: Mode, mut indices: Vec<u32>) -> (Topology, Vec<u32>) {
    let topology = match mode {
        Mode::Points => Topology::Points,
        Mode::Lines | Mode::LineLoop | Mode::LineStrip => Topology::Lines,
        Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => Topology::Triangles,
    };
    if mode == Mode::LineLoop && indices.len() > 1 {
        indices.push(indices[0]);
    }
    let list = match mode {
        Mode::Points | Mode::Lines | Mode::Triangles => {
            indices.truncate(indices.len() - indices.len() % topology.corners());
            indices
        }
        Mode::LineLoop | Mode::LineStrip => indices.windows(2).flatten().copied().collect(),
        Mode::TriangleStrip => (indices.array_windows().enumerate())
            .flat_map(|(index, &[a, b, c])| if index % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        Mode::TriangleFan => {
            indices.array_windows().skip(1).flat_map(|&[a, b]| [a, b, indices[0]]).collect()
        }
    };
    (topology, list)
}

/// Reads a primitive's attributes.
struct Vertices<'a> {
    attributes: &'a Attributes,
    unpacked: BTreeMap<&'a str, Elements<'a>>,
    accessors: &'a Accessors<'a>,
    /// The number of elements in each attribute.
    count: usize,
    /// The ones to keep, unless that is all.
    used: Option<Vec<u32>>,
}

type Convert<T> = fn(&Elements) -> Result<T>;

impl Vertices<'_> {
    fn geometry(
        &self,
        topology: Topology,
        indices: Vec<u32>,
        targets: &[Attributes],
    ) -> Result<Geometry> {
        let mut geometry = Geometry {
            topology,
            indices,
            positions: self.attribute("POSITION", |all| all.vectors())?.unwrap_or_default(),
            normals: self.attribute("NORMAL", |all| all.mended_vectors())?,
            uv_sets: self.sets("TEXCOORD", |all| all.mended_vectors())?,
            color_sets: self.sets("COLOR", colors)?,
            influences: self.influences()?,
            custom: self.custom()?,
            ..Geometry::default()
        };
        // Any further set may hold other numbers than colours.
        for color in geometry.color_sets.iter_mut().take(1).flatten() {
            *color = color.clamp(Vec4::ZERO, Vec4::ONE);
        }
        mend::normals(&mut geometry);
        if geometry.normals.is_some() {
            geometry.tangents = self.attribute("TANGENT", tangents)?.flatten();
        }
        geometry.morph_deltas = each("targets", targets, |target| self.deltas(target, &geometry))?;
        Ok(geometry)
    }

    fn attribute<T>(&self, name: &str, convert: Convert<T>) -> Result<Option<T>> {
        let values = match (self.unpacked.get(name), self.attributes.get(name)) {
            (Some(elements), _) => self.convert(elements, convert),
            (None, Some(&accessor)) => self.accessor(accessor, convert),
            (None, None) => return Ok(None),
        };
        values.map(Some).map_err(|error| error.context(name))
    }

    fn accessor<T>(&self, accessor: Whole, convert: Convert<T>) -> Result<T> {
        self.accessors.read(accessor, |elements| self.convert(elements, convert))
    }

    fn convert<T>(&self, elements: &Elements, convert: Convert<T>) -> Result<T> {
        if elements.count() != self.count {
            let (values, vertices) = (elements.count(), self.count);
            return Err(invalid(format!("it has {values} values for {vertices} vertices")));
        }
        match &self.used {
            Some(used) => convert(&elements.select(used, self.accessors.budget)?),
            None => convert(elements),
        }
    }

    /// The attributes `PREFIX_0`, `PREFIX_1` and so on, up to the first that is absent.
    fn sets<T>(&self, prefix: &str, convert: Convert<T>) -> Result<Vec<T>> {
        (0..)
            .map_while(|set| self.attribute(&format!("{prefix}_{set}"), convert).transpose())
            .collect()
    }

    fn influences(&self) -> Result<Option<Vec<Influences>>> {
        // An `f32` holds every joint's number exactly.
        let joints: Vec<Vec<[f32; 4]>> = self.sets("JOINTS", |all| all.vectors())?;
        let weights: Vec<Vec<[f32; 4]>> = self.sets("WEIGHTS", |all| all.mended_vectors())?;
        Ok(mend::influences(&joints, &weights))
    }

    fn custom(&self) -> Result<Vec<CustomAttribute>> {
        let mut custom = Vec::new();
        for (name, &accessor) in self.attributes.iter().filter(|(name, _)| name.starts_with('_')) {
            if let Shape::Mat2 | Shape::Mat3 | Shape::Mat4 =
                self.accessors.describe(accessor)?.shape
            {
                continue;
            }
            let read = self.attribute(name, |all| Ok((all.width(), all.components()?)))?;
            if let Some((width @ ..=4, values)) = read {
                custom.push(CustomAttribute { name: name.clone(), width, values });
            }
        }
        Ok(custom)
    }

    fn deltas(&self, target: &Attributes, base: &Geometry) -> Result<MorphDeltas> {
        let deltas = |name: &str, wanted: bool| {
            let accessor = target.get(name).filter(|_| wanted);
            let read = |&accessor| self.accessor(accessor, |all| all.mended_vectors());
            accessor.map(read).transpose().map_err(|error| error.context(name))
        };
        Ok(MorphDeltas {
            positions: deltas("POSITION", true)?,
            normals: deltas("NORMAL", base.normals.is_some())?,
            tangents: deltas("TANGENT", base.tangents.is_some())?,
        })
    }
}

fn colors(elements: &Elements) -> Result<Vec<Vec4>> {
    match elements.width() {
        3 => Ok(elements.mended_vectors::<Vec3>()?.iter().map(|it| it.extend(1.0)).collect()),
        _ => elements.mended_vectors(),
    }
}

/// `None` if any has no direction, so that all are made again.
fn tangents(elements: &Elements) -> Result<Option<Vec<Vec4>>> {
    Ok(mend::tangents(elements.mended_vectors()?))
}
