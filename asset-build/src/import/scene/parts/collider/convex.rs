//! Convex hulls and decompositions, by parry's Quickhull and V-HACD.
//!
//! Quickhull in `f32` goes wrong on thin shapes and on the nearly coplanar points that game art is
//! full of. So the points are first stretched to fill a cube, and only those that stand clear of
//! the hull so far are handed over, a round at a time. That also bounds the number of vertices.

use glam::{Mat3, Vec3};
use parry3d::math::Vector;
use parry3d::transformation::try_convex_hull;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

use super::surface::Surface;
use super::{Fit, MIN_THICKNESS, Shape};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::parts::bounds;

/// A point nearer to the hull than this share of the shape's size is left out.
const TOLERANCE: f32 = 5e-4;

pub(super) fn hulls(surface: &Surface, fit: &Fit) -> Result<Vec<Surface>> {
    let max_vertices = fit.max_vertices as usize;
    if fit.shape == Shape::ConvexHull || surface.triangles.is_empty() {
        return Ok(vec![hull(&surface.points, max_vertices)?]);
    }
    let parameters = VHACDParameters {
        resolution: fit.resolution,
        concavity: fit.concavity,
        // parry rounds this up to a power of two, and then splits each part once more.
        max_convex_hulls: 1 << (fit.max_hulls.ilog2() - 1),
        ..VHACDParameters::default()
    };
    // Its tolerances suit shapes of about a metre, near the origin.
    let (min, max) = bounds(surface.points.iter().copied());
    let size = (max - min).max_element();
    let points: Vec<_> = surface.points.iter().map(|&it| to_parry((it - min) / size)).collect();
    let parts = VHACD::decompose(&parameters, &points, &surface.triangles, true);
    let parts = parts.compute_exact_convex_hulls(&points, &surface.triangles).into_iter();
    let parts = parts.filter(|(corners, _)| !corners.is_empty()).map(|(corners, _)| {
        let corners: Vec<_> = corners.into_iter().map(|it| from_parry(it) * size + min).collect();
        hull(&corners, max_vertices)
    });
    parts.collect()
}

fn hull(points: &[Vec3], max_vertices: usize) -> Result<Surface> {
    let (points, stretched) = solid(points);
    let mut chosen = tetrahedron(&stretched).to_vec();
    let mut outside: Vec<usize> = (0..points.len()).collect();
    // Each round adds at least one vertex, though a later one may hide it again.
    let mut rounds_left = 2 * max_vertices;
    loop {
        let triangles = triangulate(&stretched, &mut chosen)?;
        let mut added = furthest(&stretched, &triangles, &mut outside);
        added.truncate(max_vertices - chosen.len());
        if added.is_empty() || rounds_left == 0 {
            let triangles = triangles.iter().map(|it| it.map(|corner| corner as u32)).collect();
            return Ok(Surface { points, triangles }.without_loose_points());
        }
        chosen.extend(added);
        rounds_left -= 1;
    }
}

/// The hull of the `chosen` points, of which only its corners remain.
fn triangulate(points: &[Vec3], chosen: &mut Vec<usize>) -> Result<Vec<[usize; 3]>> {
    let failed = || {
        Diagnostic::new("the convex hull cannot be computed").hint("use the shape `box` or `mesh`")
    };
    loop {
        let given: Vec<_> = chosen.iter().map(|&index| to_parry(points[index])).collect();
        let (corners, triangles) = try_convex_hull(&given).map_err(|_| failed())?;
        let indices =
            corners.iter().map(|corner| Some(chosen[given.iter().position(|it| it == corner)?]));
        *chosen = indices.collect::<Option<_>>().ok_or_else(failed)?;
        let triangles = triangles.iter().map(|it| it.map(|corner| chosen[corner as usize]));
        let triangles: Vec<_> = triangles.collect();
        let needless: Vec<_> = triangles.iter().filter_map(|&it| on_an_edge(points, it)).collect();
        if needless.is_empty() {
            return Ok(triangles);
        }
        chosen.retain(|index| !needless.contains(index));
    }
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

/// The point that lies furthest above each triangle, furthest first. Points that lie above none
/// leave `outside`.
fn furthest(points: &[Vec3], triangles: &[[usize; 3]], outside: &mut Vec<usize>) -> Vec<usize> {
    let planes = triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|corner| points[corner]);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        (normal, normal.dot(a))
    });
    let planes: Vec<_> = planes.collect();
    let mut best = vec![None; planes.len()];
    outside.retain(|&index| {
        let heights = planes.iter().map(|(normal, offset)| normal.dot(points[index]) - offset);
        let highest = heights.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((plane, height)) = highest.filter(|&(_, height)| height > TOLERANCE) else {
            return false;
        };
        if best[plane].is_none_or(|(record, _)| height > record) {
            best[plane] = Some((height, index));
        }
        true
    });
    let mut best: Vec<(f32, usize)> = best.into_iter().flatten().collect();
    best.sort_by(|a, b| b.0.total_cmp(&a.0));
    best.into_iter().map(|(_, index)| index).collect()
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

// parry has a version of glam of its own.

fn to_parry(point: Vec3) -> Vector {
    point.to_array().into()
}

fn from_parry(point: Vector) -> Vec3 {
    point.to_array().into()
}
