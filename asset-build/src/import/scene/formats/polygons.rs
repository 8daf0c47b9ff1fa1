//! What FBX and OBJ have in common: polygons, and their conventions.

pub(super) use asset_kernels::mesh::polygons::{
    Attribute, Corners, Indexer, Triangulator, vector_area,
};
use asset_kernels::mesh::polygons::{MAX_CORNERS, TooManyCorners};
use glam::{Vec2, Vec4};

use crate::diagnostic::Diagnostic;

/// Both formats put (0, 0) at an image's bottom left corner.
pub(super) fn uv_from_top(uv: Vec2) -> Vec2 {
    if uv.is_finite() { Vec2::new(uv.x, 1.0 - uv.y) } else { Vec2::ZERO }
}

/// Both formats hold vertex colours as they look on screen.
pub(super) fn linear_from_srgb(color: Vec4) -> Vec4 {
    let color = color.map(|it| if it.is_nan() { 1.0 } else { it.clamp(0.0, 1.0) });
    let linear = |it| asset_runtime::layout::texture::linear_from_srgb(it).min(1.0);
    color.truncate().map(linear).extend(color.w)
}

pub(super) fn explain(TooManyCorners(count): TooManyCorners) -> Diagnostic {
    Diagnostic::new(format!("a face has {count} corners, and the limit is {MAX_CORNERS}"))
        .hint("triangulate it, and export again")
}
