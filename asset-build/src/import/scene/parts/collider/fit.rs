//! Boxes, spheres and capsules that hold some points. Each is centred on the points' bounds along
//! the given axes.

use std::f32::consts::FRAC_PI_2;

use asset_runtime::layout::collider::Part;
use glam::{Quat, Vec3};

use super::MIN_THICKNESS;
use crate::import::scene::parts::bounds;

const MIN_HALF_SIZE: f32 = MIN_THICKNESS / 2.0;

pub(super) fn cuboid(points: &[Vec3], axes: Quat) -> Part {
    let (centre, half_size) = oriented_bounds(points, axes);
    part(Part::BOX, centre, axes, half_size.max(Vec3::splat(MIN_HALF_SIZE)))
}

pub(super) fn sphere(points: &[Vec3], axes: Quat) -> Part {
    let (centre, _) = oriented_bounds(points, axes);
    let radius = points.iter().map(|point| point.distance(centre)).fold(MIN_HALF_SIZE, f32::max);
    part(Part::SPHERE, centre, Quat::IDENTITY, Vec3::splat(radius))
}

/// Lies along the longest axis, as thin as it can be and then as short.
pub(super) fn capsule(points: &[Vec3], axes: Quat) -> Part {
    let (centre, half_size) = oriented_bounds(points, axes);
    let rotation = match half_size.max_position() {
        _ if half_size.y == half_size.max_element() => axes,
        0 => axes * Quat::from_rotation_z(-FRAC_PI_2),
        _ => axes * Quat::from_rotation_x(FRAC_PI_2),
    };
    let offsets = points.iter().map(|&point| rotation.inverse() * (point - centre));
    let radial = |offset: Vec3| offset.with_y(0.0).length();
    let radius = offsets.clone().map(radial).fold(MIN_HALF_SIZE, f32::max);
    let cap_depth = |offset| (radius * radius - radial(offset) * radial(offset)).max(0.0).sqrt();
    let half_height = offsets.map(|offset| offset.y.abs() - cap_depth(offset)).fold(0.0, f32::max);
    part(Part::CAPSULE, centre, rotation, Vec3::new(radius, half_height, radius))
}

/// The centre of the points' bounds, and half their size along each axis.
fn oriented_bounds(points: &[Vec3], axes: Quat) -> (Vec3, Vec3) {
    let (min, max) = bounds(points.iter().map(|&point| axes.inverse() * point));
    (axes * min.midpoint(max), (max - min) / 2.0)
}

fn part(shape: u32, centre: Vec3, rotation: Quat, half_size: Vec3) -> Part {
    let (translation, rotation, half_size) = (centre.into(), rotation.into(), half_size.into());
    Part { shape, translation, rotation, half_size, ..Part::default() }
}
