//! Boxes around points.

use asset_runtime::Bounds;
use glam::{Vec3, Vec3A};

/// The smallest box that holds the points, or the origin if there are none.
pub fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> Bounds {
    let mut points = points.into_iter().map(Vec3A::from);
    let first = points.next().unwrap_or_default();
    let (min, max) = points.fold((first, first), |(min, max), it| (min.min(it), max.max(it)));
    Bounds { min: min.into(), max: max.into() }
}
