//! Colliders as parry's shapes, and how they push each other.

use asset_runtime::{Collider, ColliderPart, Handle, Shape};
use glam::{Mat4, Quat, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::shape::SharedShape;

/// One shape of a collider, in its place.
#[derive(Clone)]
pub struct Solid {
    pub collider: Handle<Collider>,
    pose: Pose,
    shape: SharedShape,
}

impl Solid {
    /// `place` may scale, but only evenly.
    pub fn all(collider: Handle<Collider>, place: Mat4) -> Vec<Self> {
        let (scale, turn, _) = place.to_scale_rotation_translation();
        let solid = |part: ColliderPart| {
            let centre = place.transform_point3(part.translation.into());
            let pose = Pose::from_parts(centre, turn * Quat::from_array(part.rotation));
            Some(Self { collider, pose, shape: shape(part.shape, scale.y)? })
        };
        collider.get().parts().filter_map(solid).collect()
    }

    pub fn moved(&self, pose: Pose) -> Self {
        Self { pose: pose * self.pose, ..self.clone() }
    }

    /// The move along the ground that takes this out of `other`, if they overlap.
    pub fn escape(&self, other: &Self) -> Option<Vec3> {
        let (own, theirs) = (&*self.shape, &*other.shape);
        let contact = parry3d::query::contact(&self.pose, own, &other.pose, theirs, 0.0).ok()??;
        Some(contact.normal1.with_y(0.0) * contact.dist)
    }

    fn bounds(&self) -> Aabb {
        self.shape.compute_aabb(&self.pose)
    }
}

fn shape(shape: Shape, scale: f32) -> Option<SharedShape> {
    let scaled = |points: &[[f32; 3]]| points.iter().map(|&it| Vec3::from(it) * scale).collect();
    Some(match shape {
        Shape::Box { half_extents: [x, y, z] } => {
            SharedShape::cuboid(x * scale, y * scale, z * scale)
        }
        Shape::Sphere { radius } => SharedShape::ball(radius * scale),
        Shape::Capsule { half_height, radius } => {
            SharedShape::capsule_y(half_height * scale, radius * scale)
        }
        Shape::ConvexHull { points, triangles } => {
            SharedShape::convex_mesh(scaled(points), triangles)?
        }
        Shape::Mesh { points, triangles } => {
            SharedShape::trimesh(scaled(points), triangles.into()).ok()?
        }
    })
}

/// Solids that never move.
pub struct Solids {
    all: Vec<Solid>,
    tree: Bvh,
}

impl Solids {
    pub fn new(all: Vec<Solid>) -> Self {
        let bounds = Vec::from_iter(all.iter().map(Solid::bounds));
        Self { all, tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds) }
    }

    pub fn near(&self, solid: &Solid) -> Vec<&Solid> {
        self.tree.intersect_aabb(&solid.bounds()).map(|index| &self.all[index as usize]).collect()
    }
}
