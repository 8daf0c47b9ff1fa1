//! Polygons whose corners index each attribute separately, as FBX and OBJ store them.

use glam::{Vec2, Vec3, Vec4};

use super::{Geometry, Topology};

/// Cutting a polygon into triangles takes more than linear time. Text from CAD has a few thousand.
pub const MAX_CORNERS: usize = 16_384;

/// How many vertices at one position a corner is compared with. The tip of a cone can have any
/// number, and cooking welds whatever this misses.
const MAX_COMPARED: usize = 16;

const NONE: u32 = u32::MAX;

/// Values, and which of them each corner takes. An index that is out of range gives zero.
#[derive(Clone, Copy)]
pub struct Attribute<'a, T> {
    /// In any order.
    pub values: &'a [T],
    /// One for each corner.
    pub indices: &'a [u32],
}

impl<T: Copy + Default + PartialEq> Attribute<'_, T> {
    /// The value that a corner takes.
    pub fn at(&self, corner: u32) -> T {
        let index = self.indices.get(corner as usize);
        index.and_then(|&index| self.values.get(index as usize)).copied().unwrap_or_default()
    }

    fn agrees(&self, a: u32, b: u32) -> bool {
        self.at(a) == self.at(b)
    }

    fn gather(&self, corners: &[u32]) -> Vec<T> {
        corners.iter().map(|&corner| self.at(corner)).collect()
    }
}

/// The attributes of all corners, in the form that [`Geometry`] asks for, except that a normal may
/// be zero. Each corner's position must be in range.
#[derive(Clone)]
pub struct Corners<'a> {
    /// In metres.
    pub positions: Attribute<'a, Vec3>,
    /// Of unit length, or zero.
    pub normals: Option<Attribute<'a, Vec3>>,
    /// Only beside normals.
    pub tangents: Option<Attribute<'a, Vec4>>,
    /// From the top left.
    pub uv_sets: Vec<Attribute<'a, Vec2>>,
    /// Linear.
    pub color_sets: Vec<Attribute<'a, Vec4>>,
}

impl Corners<'_> {
    fn agree(&self, a: u32, b: u32) -> bool {
        self.normals.iter().all(|it| it.agrees(a, b))
            && self.uv_sets.iter().all(|it| it.agrees(a, b))
            && self.tangents.iter().all(|it| it.agrees(a, b))
            && self.color_sets.iter().all(|it| it.agrees(a, b))
    }
}

/// Makes one vertex of the corners that share a position and agree in all else.
pub struct Indexer {
    /// The newest vertex at each position. Between calls, there is none.
    newest: Vec<u32>,
}

impl Indexer {
    /// For polygons over this many positions.
    pub fn new(positions: usize) -> Self {
        Self { newest: vec![NONE; positions] }
    }

    /// The geometry that draws these corners, and the index of each vertex's position.
    pub fn geometry(
        &mut self,
        corners: &Corners,
        topology: Topology,
        drawn: &[u32],
    ) -> (Geometry, Vec<u32>) {
        // For each vertex: its first corner, its position, and the last vertex made there before.
        let (mut firsts, mut places, mut older) = (Vec::new(), Vec::new(), Vec::new());
        let indices = drawn.iter().map(|&corner| {
            let place = corners.positions.indices[corner as usize];
            let newest = &mut self.newest[place as usize];
            let mut vertex = *newest;
            for _ in 0..MAX_COMPARED {
                let Some(&first) = firsts.get(vertex as usize) else { break };
                if corners.agree(first, corner) {
                    return vertex;
                }
                vertex = older[vertex as usize];
            }
            older.push(std::mem::replace(newest, firsts.len() as u32));
            firsts.push(corner);
            places.push(place);
            *newest
        });
        let indices = indices.collect();
        places.iter().for_each(|&place| self.newest[place as usize] = NONE);

        let has_surface = topology == Topology::Triangles;
        let mut geometry = Geometry {
            topology,
            indices,
            positions: corners.positions.gather(&firsts),
            normals: corners.normals.map(|it| it.gather(&firsts)),
            tangents: corners.tangents.filter(|_| has_surface).map(|it| it.gather(&firsts)),
            uv_sets: corners.uv_sets.iter().map(|it| it.gather(&firsts)).collect(),
            color_sets: corners.color_sets.iter().map(|it| it.gather(&firsts)).collect(),
            ..Geometry::default()
        };
        mend_directions(&mut geometry);
        (geometry, places)
    }
}

/// Exporters write zero where they could not work out a normal or a tangent.
fn mend_directions(geometry: &mut Geometry) {
    let Geometry { topology, indices, positions, normals, tangents, .. } = geometry;
    tangents.take_if(|tangents| tangents.iter().any(|it| it.truncate() == Vec3::ZERO));
    let Some(given) = normals.as_mut().filter(|it| it.contains(&Vec3::ZERO)) else { return };
    if *topology != Topology::Triangles || given.iter().all(|&normal| normal == Vec3::ZERO) {
        (*normals, *tangents) = (None, None);
        return;
    }
    let mut sums = vec![Vec3::ZERO; given.len()];
    for triangle in indices.as_chunks::<3>().0 {
        let area = vector_area(&triangle.map(|vertex| positions[vertex as usize]));
        triangle.iter().for_each(|&vertex| sums[vertex as usize] += area);
    }
    for (normal, sum) in given.iter_mut().zip(sums).filter(|(it, _)| **it == Vec3::ZERO) {
        *normal = sum.normalize_or(Vec3::Y);
    }
}

/// A polygon's normal, times twice its area.
pub fn vector_area(points: &[Vec3]) -> Vec3 {
    points.windows(2).skip(1).map(|it| (it[0] - points[0]).cross(it[1] - points[0])).sum()
}

/// The corners of a polygon that has more than [`MAX_CORNERS`].
#[derive(Debug)]
pub struct TooManyCorners(pub u32);

/// Cuts polygons into triangles of the same winding.
#[derive(Default)]
pub struct Triangulator {
    earcut: earcut::Earcut<f64>,
    points: Vec<Vec3>,
    triangles: Vec<u32>,
}

impl Triangulator {
    /// Adds the triangles of the polygon of `count` corners, three or more, that starts at `first`.
    pub fn cut(
        &mut self,
        positions: Attribute<Vec3>,
        first: u32,
        count: u32,
        drawn: &mut Vec<u32>,
    ) -> Result<(), TooManyCorners> {
        match count as usize {
            3 => drawn.extend([first, first + 1, first + 2]),
            4 => {
                let [a, b, c, d] = [0, 1, 2, 3].map(|corner| positions.at(first + corner));
                // Art tools cut from the first corner, unless that diagonal lies outside.
                let is_inside = vector_area(&[a, b, c]).dot(vector_area(&[a, c, d])) >= 0.0;
                let order = if is_inside { [0, 1, 2, 0, 2, 3] } else { [0, 1, 3, 1, 2, 3] };
                drawn.extend(order.map(|corner| first + corner));
            }
            ..=MAX_CORNERS => {
                self.points.clear();
                self.points.extend((first..first + count).map(|corner| positions.at(corner)));
                self.cut_ears();
                drawn.extend(self.triangles.iter().map(|corner| first + corner));
            }
            _ => return Err(TooManyCorners(count)),
        }
        Ok(())
    }

    fn cut_ears(&mut self) {
        let Self { earcut, points, triangles } = self;
        triangles.clear();
        let normal = vector_area(points);
        if normal.is_finite() {
            // Dropping an axis is exact, so points in a line stay in a line.
            let axis = normal.abs().max_position();
            let flat = points.iter().map(|it| [1, 2].map(|next| it[(axis + next) % 3].into()));
            earcut.earcut(flat, &[], triangles);
        }
        let (triangles, _) = triangles.as_chunks_mut::<3>();
        let area = |triangle: &[u32; 3]| vector_area(&triangle.map(|it| points[it as usize]));
        if triangles.iter().map(area).sum::<Vec3>().dot(normal) < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
    }
}
