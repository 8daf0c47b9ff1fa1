//! Splits a surface into nearly convex parts, by parry's V-HACD.

use glam::Vec3;
use parry3d::math::Vector;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

use super::Fit;
use super::surface::Surface;
use crate::import::scene::parts::bounds;

/// The points of each part.
pub(super) fn decompose(surface: &Surface, fit: &Fit) -> Vec<Vec<Vec3>> {
    if surface.triangles.is_empty() {
        return vec![surface.points.clone()];
    }
    let parameters = VHACDParameters {
        resolution: fit.resolution,
        concavity: fit.concavity,
        // parry rounds this up to a power of two, and then splits each part once more.
        max_convex_hulls: 1 << (fit.max_hulls.ilog2() - 1),
        ..VHACDParameters::default()
    };
    // Its tolerances suit shapes of about a metre, near the origin. It has its own version of glam.
    let (min, max) = bounds(surface.points.iter().copied());
    let size = (max - min).max_element();
    let to_parry = |&point: &Vec3| Vector::from(((point - min) / size).to_array());
    let from_parry = |point: Vector| Vec3::from(point.to_array()) * size + min;

    let points: Vec<_> = surface.points.iter().map(to_parry).collect();
    let parts = VHACD::decompose(&parameters, &points, &surface.triangles, true);
    let parts = parts.compute_primitive_intersections(&points, &surface.triangles).into_iter();
    parts
        .filter(|part| !part.is_empty())
        .map(|it| it.into_iter().map(from_parry).collect())
        .collect()
}
