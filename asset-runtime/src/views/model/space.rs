//! Placements and extents, as plain arrays that any maths library converts from.
//!
//! Space is in metres, with Y up, and right-handed.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};

/// A 4x4 matrix as four columns. The last column holds the translation.
pub type Matrix = [[f32; 4]; 4];

/// A placement: scales, then rotates, then translates.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Transform {
    /// In metres.
    pub translation: [f32; 3],
    /// A unit quaternion, as `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// Along each axis. A negative product mirrors, which turns triangles over.
    pub scale: [f32; 3],
}

impl Transform {
    /// Leaves everything in place.
    pub const IDENTITY: Self =
        Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

    /// The same placement as a matrix.
    pub fn matrix(&self) -> Matrix {
        let [x, y, z, w] = self.rotation;
        let axes = [
            [1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)],
            [2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)],
            [2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)],
        ];
        let column = |[x, y, z]: [f32; 3], w| [x, y, z, w];
        let axis = |i: usize| column(axes[i].map(|value| value * self.scale[i]), 0.0);
        [axis(0), axis(1), axis(2), column(self.translation, 1.0)]
    }

    /// The placement that lies `share` of the way to `other`, turning the shorter way.
    #[must_use]
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        Self {
            translation: from_fn(|i| lerp(self.translation[i], other.translation[i], share)),
            rotation: slerp(self.rotation, other.rotation, share),
            scale: from_fn(|i| lerp(self.scale[i], other.scale[i], share)),
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// A box along the axes. The default is the point at the origin.
#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: [f32; 3],
    /// The corner with the greatest coordinates.
    pub max: [f32; 3],
}

impl Bounds {
    /// The middle of the box.
    pub fn center(&self) -> [f32; 3] {
        from_fn(|i| self.min[i].midpoint(self.max[i]))
    }

    /// The width, height and depth.
    pub fn size(&self) -> [f32; 3] {
        from_fn(|i| self.max[i] - self.min[i])
    }

    /// The radius of the sphere about [`Self::center`] that holds the box.
    pub fn radius(&self) -> f32 {
        dot(self.size(), self.size()).sqrt() / 2.0
    }

    /// The smallest box that holds both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min: from_fn(|i| self.min[i].min(other.min[i])),
            max: from_fn(|i| self.max[i].max(other.max[i])),
        }
    }

    /// The smallest box that holds this one after `matrix` has placed it.
    #[must_use]
    pub fn transformed(&self, matrix: &Matrix) -> Self {
        let corner = |pick: fn(f32, f32) -> f32| {
            from_fn(|row| {
                let reach =
                    |i: usize| pick(matrix[i][row] * self.min[i], matrix[i][row] * self.max[i]);
                matrix[3][row] + reach(0) + reach(1) + reach(2)
            })
        };
        Self { min: corner(f32::min), max: corner(f32::max) }
    }
}

/// The matrix that applies `inner`, and then `outer`.
pub(crate) fn multiply(outer: &Matrix, inner: &Matrix) -> Matrix {
    inner.map(|[x, y, z, w]| {
        from_fn(|row| outer[0][row] * x + outer[1][row] * y + outer[2][row] * z + outer[3][row] * w)
    })
}

#[inline]
pub(crate) fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from * (1.0 - share) + to * share
}

/// Turns at a steady rate, the shorter way round.
pub(crate) fn slerp(from: [f32; 4], to: [f32; 4], share: f32) -> [f32; 4] {
    /// Above this cosine the arc is as good as straight, and its sine is too small to divide by.
    const NEARLY_EQUAL: f32 = 0.9995;

    let cosine = dot(from, to);
    let mut weights = [1.0 - share, share];
    if cosine.abs() < NEARLY_EQUAL {
        let angle = cosine.abs().acos();
        weights = weights.map(|weight| (weight * angle).sin());
    }
    normalize(from_fn(|i| from[i] * weights[0] + to[i] * weights[1] * cosine.signum()))
}

/// A quaternion of no length becomes no rotation.
pub(crate) fn normalize(rotation: [f32; 4]) -> [f32; 4] {
    let length = dot(rotation, rotation).sqrt();
    if length > 0.0 { rotation.map(|value| value / length) } else { Transform::IDENTITY.rotation }
}

fn dot<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    (0..N).map(|i| a[i] * b[i]).sum()
}
