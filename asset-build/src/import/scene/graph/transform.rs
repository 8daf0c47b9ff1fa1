//! A node's placement.

use glam::{Mat3, Mat4, Quat, Vec3};

/// Scales, then rotates, then translates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Transform {
    /// In metres.
    pub translation: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// May be negative or zero.
    pub scale: Vec3,
}

impl Transform {
    pub const IDENTITY: Self =
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    /// Splits a matrix, and loses any shear. A mirror becomes a negative scale along X.
    pub fn from_matrix(matrix: Mat4) -> Self {
        let linear = Mat3::from_mat4(matrix);
        let sign = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
        let axes = [linear.x_axis * sign, linear.y_axis, linear.z_axis];
        let scale = Vec3::from_array(axes.map(Vec3::length)) * Vec3::new(sign, 1.0, 1.0);
        let rotation = rotation_of(axes.map(Vec3::try_normalize));
        Self { translation: matrix.w_axis.truncate(), rotation, scale }
    }

    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The rotation onto three axes, any of which a scale of zero may have erased.
fn rotation_of(mut axes: [Option<Vec3>; 3]) -> Quat {
    let Some(first) = axes.iter().position(Option::is_some) else { return Quat::IDENTITY };
    axes.rotate_left(first);
    let a = axes[0].unwrap_or(Vec3::X);
    let b = (axes[1].and_then(|b| b.reject_from_normalized(a).try_normalize()))
        .or_else(|| axes[2]?.cross(a).try_normalize())
        .unwrap_or_else(|| a.any_orthonormal_vector());
    let mut basis = [a, b, a.cross(b)];
    basis.rotate_right(first);
    Quat::from_mat3(&Mat3::from_cols(basis[0], basis[1], basis[2])).normalize()
}
