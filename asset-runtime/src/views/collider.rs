//! The view of a collider product.

use crate::Parts;
use crate::layout::collider::{Header, Part};
use crate::layout::header;
use crate::product::Product;

/// Shapes for a physics engine, in metres.
///
/// Each [`Shape`] holds the arguments of one constructor of rapier's and parry's `SharedShape`.
#[derive(Debug, Clone)]
pub struct Collider(pub(crate) Product);

impl Collider {
    /// The shapes that together make the collider. Attach each one to the same body.
    pub fn parts(&self) -> impl Parts<ColliderPart<'_>> {
        let bytes = self.0.bytes();
        header::<Header>(bytes).read(bytes).iter().map(move |part| {
            let [radius, half_height, _] = part.half_size;
            let (points, triangles) = (part.points.read(bytes), part.triangles.read(bytes));
            let shape = match part.shape {
                Part::BOX => Shape::Box { half_extents: part.half_size },
                Part::SPHERE => Shape::Sphere { radius },
                Part::CAPSULE => Shape::Capsule { half_height, radius },
                Part::CONVEX_HULL => Shape::ConvexHull { points, triangles },
                _ => Shape::Mesh { points, triangles },
            };
            ColliderPart { translation: part.translation, rotation: part.rotation, shape }
        })
    }
}

/// One shape of a [`Collider`], and its place in the collider's space.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ColliderPart<'a> {
    /// The shape's centre. It is zero for a convex hull or a mesh.
    pub translation: [f32; 3],
    /// A unit quaternion, as X, Y, Z and W. It is the identity for a convex hull or a mesh.
    pub rotation: [f32; 4],
    /// The shape, before it is rotated and then translated.
    pub shape: Shape<'a>,
}

/// A shape to collide with. All but a mesh have a volume, even if their source was flat.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape<'a> {
    /// For `SharedShape::cuboid`.
    Box {
        /// Half the size along each axis.
        half_extents: [f32; 3],
    },
    /// For `SharedShape::ball`.
    Sphere {
        /// Above zero.
        radius: f32,
    },
    /// For `SharedShape::capsule_y`: it stands along Y.
    Capsule {
        /// Half the distance between the centres of the two caps.
        half_height: f32,
        /// Above zero.
        radius: f32,
    },
    /// For `SharedShape::convex_mesh`. A convex decomposition is several of these.
    ConvexHull {
        /// The corners.
        points: &'a [[f32; 3]],
        /// A closed surface, counter-clockwise from outside.
        triangles: &'a [[u32; 3]],
    },
    /// For `SharedShape::trimesh`.
    Mesh {
        /// No two are equal.
        points: &'a [[f32; 3]],
        /// At least one. Each has an area, and is counter-clockwise from the front.
        triangles: &'a [[u32; 3]],
    },
}
