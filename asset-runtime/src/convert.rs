//! The way between the plain arrays of the views and the types of a maths library.

use mint::{ColumnMatrix4, IntoMint, Point2, Point3, Quaternion, Vector2, Vector3, Vector4};

use crate::{Matrix, Transform};

/// Turns a vector, a rotation or a matrix of a view into the type of a library that supports
/// [`mint`], such as glam or nalgebra. `M` is the mint type between the two, and is inferred.
///
/// ```ignore
/// use asset_runtime::Convert;
///
/// let world = entity.world().to::<glam::Mat4>();
/// let turn = entity.local().rotation.to::<glam::Quat>();
/// ```
pub trait Convert<M>: Into<M> {
    /// The same value as a `T`.
    fn to<T: IntoMint<MintType = M> + From<M>>(self) -> T {
        T::from(self.into())
    }
}

impl Convert<Vector2<f32>> for [f32; 2] {}
impl Convert<Point2<f32>> for [f32; 2] {}
impl Convert<Vector3<f32>> for [f32; 3] {}
impl Convert<Point3<f32>> for [f32; 3] {}
impl Convert<Vector4<f32>> for [f32; 4] {}
impl Convert<Quaternion<f32>> for [f32; 4] {}
// Not `RowMatrix4`, which would take the columns for rows.
impl Convert<ColumnMatrix4<f32>> for Matrix {}
impl Convert<ColumnMatrix4<f32>> for Transform {}

impl From<Transform> for ColumnMatrix4<f32> {
    fn from(transform: Transform) -> Self {
        transform.matrix().into()
    }
}

impl Transform {
    /// A placement from the types of a maths library, as for a [`Pose`](crate::Pose).
    pub fn from_mint(
        translation: impl Into<Vector3<f32>>,
        rotation: impl Into<Quaternion<f32>>,
        scale: impl Into<Vector3<f32>>,
    ) -> Self {
        Self {
            translation: translation.into().into(),
            rotation: rotation.into().into(),
            scale: scale.into().into(),
        }
    }
}
