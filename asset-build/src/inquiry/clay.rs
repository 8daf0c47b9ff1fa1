//! Draws a model in grey, from above its front right corner.

use asset_kernels::image::Image;
use glam::{Mat4, UVec3, Vec2, Vec3, Vec3Swizzles};

use super::thumbnail::SIDE;
use crate::cook::measure::Geometry;

/// Drawn larger, so that shrinking smooths the edges.
const CANVAS: u32 = 2 * SIDE;

pub(super) fn draw(glb: &[u8]) -> Image {
    let triangles = triangles(&Geometry::new(glb));
    let corners = triangles.iter().flatten();
    let low = corners.clone().fold(Vec3::MAX, |low, it| low.min(*it));
    let high = corners.fold(Vec3::MIN, |high, it| high.max(*it));
    let scale = (CANVAS - 4) as f32 / (high - low).xy().max_element();

    let mut texels = vec![[0; 4]; (CANVAS * CANVAS) as usize];
    let mut depths = vec![f32::MIN; texels.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|it| (it - low.midpoint(high)) * scale + CANVAS as f32 / 2.0);
        let normal = (b - a).cross(c - a);
        let lit = (normal.normalize() * normal.z.signum()).dot(Vec3::new(-0.36, 0.8, 0.48));
        let grey = (140.0 + 100.0 * lit) as u8;
        let [from, to] = [a.min(b).min(c), a.max(b).max(c)]
            .map(|it| it.as_uvec3().min(UVec3::splat(CANVAS - 1)));
        for (x, y) in (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| (x, y))) {
            let centre = Vec2::new(x as f32, y as f32) + 0.5;
            let share = |p: Vec3, q: Vec3| (p.xy() - centre).perp_dot(q.xy() - centre) / normal.z;
            let shares = Vec3::new(share(b, c), share(c, a), share(a, b));
            let depth = shares.dot(Vec3::new(a.z, b.z, c.z));
            let texel = ((CANVAS - 1 - y) * CANVAS + x) as usize;
            if shares.min_element() >= 0.0 && depth > depths[texel] {
                (depths[texel], texels[texel]) = (depth, [grey, grey, grey, 255]);
            }
        }
    }
    Image::from_rgba8([CANVAS; 2], texels)
}

/// In the viewer's space.
fn triangles(geometry: &Geometry) -> Vec<[Vec3; 3]> {
    let view = Mat4::from_rotation_x(0.45) * Mat4::from_rotation_y(-0.6);
    let mut corners = Vec::new();
    for (node, primitive) in geometry.triangle_lists() {
        let to_view = match node.skin.get() {
            Some(_) => view,
            None => view * Mat4::from_cols_array_2d(&node.world),
        };
        let positions = geometry.rows(primitive.vertices.positions);
        let positions: Vec<Vec3> =
            positions.map(|it| to_view.transform_point3(it.into())).collect();
        match primitive.index_size {
            2 => corners.extend(
                geometry.rows(primitive.indices.cast::<u16>()).map(|it| positions[it as usize]),
            ),
            _ => corners.extend(
                geometry.rows(primitive.indices.cast::<u32>()).map(|it| positions[it as usize]),
            ),
        }
    }
    corners.as_chunks().0.to_vec()
}
