//! A collider is a block of tables that starts with its [`Header`].

use bytemuck::{Pod, Zeroable};

use super::Span;

/// The shapes.
pub type Header = Span<Part>;

/// One placed shape.
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Part {
    /// One of this type's constants.
    pub shape: u32,
    /// In metres.
    pub translation: [f32; 3],
    /// A quaternion.
    pub rotation: [f32; 4],
    /// Half the extent along each axis. For a sphere or a capsule, X is the radius. For a
    /// capsule, Y leaves out the caps.
    pub half_size: [f32; 3],
    /// Empty for a shape that has a size.
    pub points: Span<[f32; 3]>,
    /// Indices of the points.
    pub triangles: Span<[u32; 3]>,
}

impl Part {
    /// Has a size.
    pub const BOX: u32 = 0;
    /// Has a size.
    pub const SPHERE: u32 = 1;
    /// Has a size.
    pub const CAPSULE: u32 = 2;
    /// Has points and triangles.
    pub const CONVEX_HULL: u32 = 3;
    /// Has points and triangles.
    pub const MESH: u32 = 4;
}
