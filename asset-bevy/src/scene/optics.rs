//! Lights and cameras.

use std::f32::consts::PI;

use asset_runtime::{Camera, Light, LightKind};
use bevy::camera::ScalingMode;
use bevy::prelude::*;

pub(super) fn insert_light(entity: &mut EntityWorldMut, light: Light) {
    let color = LinearRgba::from_f32_array_no_alpha(light.color()).into();
    // Bevy takes the lumens of a whole sphere, even for a spot.
    let intensity = light.intensity() * 4.0 * PI;
    // Bevy needs a limit. This one is where the light falls to one lux, if that is far off.
    let range = light.range().unwrap_or(light.intensity().sqrt().max(PointLight::default().range));
    match light.kind() {
        LightKind::Directional => {
            entity.insert(DirectionalLight { color, illuminance: light.intensity(), ..default() })
        }
        LightKind::Point => entity.insert(PointLight { color, intensity, range, ..default() }),
        LightKind::Spot { inner_angle, outer_angle } => entity.insert(SpotLight {
            color,
            intensity,
            range,
            inner_angle,
            outer_angle,
            ..default()
        }),
    };
}

pub(super) fn projection(camera: Camera) -> Projection {
    match camera.projection() {
        // Bevy takes the aspect ratio from the viewport.
        asset_runtime::Projection::Perspective { y_fov, aspect_ratio: _, near, far } => {
            let usual = PerspectiveProjection::default();
            Projection::Perspective(PerspectiveProjection {
                fov: y_fov,
                near,
                near_clip_plane: Vec3::NEG_Z.extend(-near),
                far: far.unwrap_or(usual.far),
                ..usual
            })
        }
        asset_runtime::Projection::Orthographic { half_width, half_height, near, far } => {
            let (min_width, min_height) = (2.0 * half_width, 2.0 * half_height);
            Projection::Orthographic(OrthographicProjection {
                near,
                far,
                scaling_mode: ScalingMode::AutoMin { min_width, min_height },
                ..OrthographicProjection::default_3d()
            })
        }
    }
}
