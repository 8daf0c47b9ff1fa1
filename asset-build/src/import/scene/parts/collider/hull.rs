//! Convex hulls, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996).
//!
//! Game art is full of coplanar points, on which parry's hull in `f32` can turn faces inside out.
//! Here the points are stretched to fill a cube and put on a grid, so every test of a side is exact.
//! Taking the furthest point first also gives a good hull of a limited number of vertices.

use std::collections::BTreeSet;

use glam::{I64Vec3, Mat3, Vec3};

use super::MIN_THICKNESS;
use super::surface::Surface;
use crate::import::scene::parts::bounds;

/// A point nearer to the hull than this share of the shape's size is left out.
const TOLERANCE: f32 = 5e-4;

/// The steps along the cube. The product of three such lengths fits in `i64`, with room for sums.
const GRID: f32 = (1 << 20) as f32;

pub(super) fn hull(points: &[Vec3], max_vertices: u32) -> Surface {
    let (mut points, mut stretched) = solid(points);
    loop {
        // A closed surface of triangles has two faces for each vertex, less four.
        let triangles = grow(&stretched, 2 * max_vertices as usize - 4);
        let needless: BTreeSet<_> =
            triangles.iter().filter_map(|&triangle| on_an_edge(&stretched, triangle)).collect();
        if needless.is_empty() {
            let triangles = triangles.iter().map(|it| it.map(|corner| corner as u32)).collect();
            return Surface { points, triangles }.without_loose_points();
        }
        let corners = BTreeSet::from_iter(triangles.into_iter().flatten());
        (points, stretched) =
            corners.difference(&needless).map(|&at| (points[at], stretched[at])).unzip();
    }
}

struct Face {
    /// Counter-clockwise from outside.
    corners: [usize; 3],
    origin: I64Vec3,
    normal: I64Vec3,
    /// Turns a [`Self::side`] into a share of the cube.
    scale: f32,
    /// Each point outside the hull waits at one face that it lies above.
    waiting: Vec<usize>,
    /// The height and the index of the furthest of those.
    furthest: (f32, usize),
}

impl Face {
    fn new(grid: &[I64Vec3], corners: [usize; 3]) -> Self {
        let [origin, b, c] = corners.map(|corner| grid[corner]);
        let normal = (b - origin).cross(c - origin);
        let scale = (normal.as_vec3().length() * GRID).recip();
        Self { corners, origin, normal, scale, waiting: Vec::new(), furthest: (0.0, 0) }
    }

    /// Above zero for a point above the face.
    fn side(&self, point: I64Vec3) -> i64 {
        self.normal.dot(point - self.origin)
    }
}

fn grow(points: &[Vec3], max_faces: usize) -> Vec<[usize; 3]> {
    let grid: Vec<_> = points.iter().map(|&point| (point * GRID).round().as_i64vec3()).collect();
    let [a, mut b, mut c, d] = tetrahedron(points);
    if Face::new(&grid, [a, b, c]).side(grid[d]) > 0 {
        (b, c) = (c, b);
    }
    let mut faces = new_faces(&grid, [[a, b, c], [a, d, b], [b, d, c], [c, d, a]], 0..grid.len());
    while faces.len() < max_faces
        && let furthest = faces.iter().map(|face| face.furthest)
        && let Some((height, apex)) = furthest.max_by(|a, b| a.0.total_cmp(&b.0))
        && height > TOLERANCE
    {
        let seen: Vec<_> = faces.extract_if(.., |face| face.side(grid[apex]) > 0).collect();
        let edges =
            seen.iter().flat_map(|&Face { corners: [a, b, c], .. }| [(a, b), (b, c), (c, a)]);
        let edges = BTreeSet::from_iter(edges);
        let horizon = edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from)));
        let cone = horizon.map(|&(from, to)| [from, to, apex]);
        faces.extend(new_faces(&grid, cone, seen.into_iter().flat_map(|face| face.waiting)));
    }
    faces.into_iter().map(|face| face.corners).collect()
}

/// New faces, with each of `points` at the one that it lies highest above, if any.
fn new_faces(
    grid: &[I64Vec3],
    triangles: impl IntoIterator<Item = [usize; 3]>,
    points: impl Iterator<Item = usize>,
) -> Vec<Face> {
    let mut faces: Vec<_> = triangles.into_iter().map(|corners| Face::new(grid, corners)).collect();
    for point in points {
        let heights =
            faces.iter_mut().map(|face| (face.side(grid[point]) as f32 * face.scale, face));
        let highest =
            heights.filter(|(height, _)| *height > 0.0).max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((height, face)) = highest {
            face.waiting.push(point);
            if height > face.furthest.0 {
                face.furthest = (height, point);
            }
        }
    }
    faces
}

/// The corner that lies between the other two. Such a triangle has no normal for a physics engine.
fn on_an_edge(points: &[Vec3], [a, b, c]: [usize; 3]) -> Option<usize> {
    let is_between = |&[from, corner, to]: &[usize; 3]| {
        let (back, ahead) = (points[from] - points[corner], points[to] - points[corner]);
        let height = back.cross(ahead).length() / back.distance(ahead);
        back.dot(ahead) < 0.0 && height < TOLERANCE / 10.0
    };
    [[a, b, c], [b, c, a], [c, a, b]].into_iter().find(is_between).map(|[_, corner, _]| corner)
}

/// The points, thickened where they are flat, and the same points stretched to fill a unit cube.
fn solid(points: &[Vec3]) -> (Vec<Vec3>, Vec<Vec3>) {
    let [a, b, c, _] = tetrahedron(points).map(|index| points[index]);
    let along = (b - a).normalize_or(Vec3::X);
    let normal = along.cross(c - a).reject_from_normalized(along);
    let normal = normal.normalize_or(along.any_orthonormal_vector());
    let axes = Mat3::from_cols(along, normal.cross(along), normal);
    let turned = |points: &[Vec3]| -> Vec<Vec3> {
        points.iter().map(|&point| axes.transpose() * (point - a)).collect()
    };

    // Far from the origin, `f32` cannot tell two sides of a millimetre apart.
    let reach = a.abs().max(b.abs()).max_element();
    let thickness = MIN_THICKNESS.max(reach * 1e-5);
    let (min, max) = bounds(turned(points));
    let mut points = points.to_vec();
    for axis in (0..3).filter(|&axis| max[axis] - min[axis] < thickness / 2.0) {
        let offset = axes.col(axis) * thickness / 2.0;
        points = points.iter().flat_map(|&point| [point - offset, point + offset]).collect();
    }

    let turned = turned(&points);
    let (min, max) = bounds(turned.iter().copied());
    (points, turned.into_iter().map(|point| (point - min) / (max - min)).collect())
}

/// Four points that lie far apart, each the furthest from the span of those before it.
fn tetrahedron(points: &[Vec3]) -> [usize; 4] {
    let furthest = |distance: &dyn Fn(Vec3) -> f32| {
        let distances = points.iter().map(|&point| distance(point)).enumerate();
        distances.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
    };
    let a = furthest(&|point| point.distance_squared(points[0]));
    let b = furthest(&|point| point.distance_squared(points[a]));
    let along = (points[b] - points[a]).normalize_or_zero();
    let c = furthest(&|point| along.cross(point - points[a]).length_squared());
    let normal = along.cross(points[c] - points[a]);
    [a, b, c, furthest(&|point| normal.dot(point - points[a]).abs())]
}
