//! The arrays of the views as the types of a maths library, with glam as the judge.

use asset_runtime::{Convert, Transform};
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

#[test]
fn a_placement_means_the_same_on_both_sides() {
    let (translation, scale) = (Vec3::new(1.0, 2.0, 3.0), Vec3::new(4.0, 5.0, 6.0));
    let rotation = Quat::from_scaled_axis(Vec3::new(0.3, -0.5, 0.9));
    let expected = Mat4::from_scale_rotation_translation(scale, rotation, translation);

    let transform = Transform::from_mint(translation, rotation, scale);
    assert!(transform.to::<Mat4>().abs_diff_eq(expected, 1e-5));
    assert!(transform.matrix().to::<Mat4>().abs_diff_eq(expected, 1e-5));
    assert_eq!(transform.translation.to::<Vec3>(), translation);
    assert_eq!(transform.rotation.to::<Quat>(), rotation);
}

#[test]
fn colours_and_texture_coordinates_keep_their_order() {
    assert_eq!([0.1, 0.2, 0.3, 0.4].to::<Vec4>(), Vec4::new(0.1, 0.2, 0.3, 0.4));
    assert_eq!([0.1, 0.2].to::<Vec2>(), Vec2::new(0.1, 0.2));
}
