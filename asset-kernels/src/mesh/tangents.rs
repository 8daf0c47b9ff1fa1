//! Tangents in the space that normal maps are baked in.
//!
//! Morten Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008, as meshoptimizer has it.

use bytemuck::cast_slice;
use glam::{Vec2, Vec3, Vec4};
use meshopt::TangentOptions;

use super::Geometry;
use super::vertices::Draft;
use super::weld::split;

/// Takes triangles that have normals.
pub(super) fn mikktspace(draft: &Draft, uv_set: usize) -> Geometry {
    let geometry = &*draft.vertices;
    let normals = geometry.normals.as_deref().expect("normals are made first");
    let uvs = match geometry.uv_sets.get(uv_set) {
        Some(uvs) => uvs,
        None => &vec![Vec2::ZERO; normals.len()],
    };
    let tangents = meshopt::generate_tangents(
        Some(&draft.indices),
        cast_slice(&geometry.positions),
        cast_slice(normals),
        cast_slice(uvs),
        TangentOptions::Compatible | TangentOptions::ZeroFallback,
    );

    let (mut result, corners) = split(draft, &[&tangents]);
    let tangent = |&corner: &u32| {
        let corner = corner as usize;
        finish(tangents[corner].into(), normals[draft.indices[corner] as usize])
    };
    result.tangents = Some(corners.iter().map(tangent).collect());
    result
}

fn finish(tangent: Vec4, normal: Vec3) -> Vec4 {
    match tangent.truncate().try_normalize() {
        // Bakers count V up the image, and glTF counts it down.
        Some(direction) => direction.extend(if tangent.w < 0.0 { 1.0 } else { -1.0 }),
        // Where the coordinates have no area, one direction is as good as another.
        None => normal.normalize_or(Vec3::Y).any_orthonormal_vector().extend(1.0),
    }
}
