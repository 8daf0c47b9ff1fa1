//! Lights and cameras. Both face their node's -Z axis, and a camera's top is towards +Y.

use glam::Vec3;

use super::Props;

/// As in `KHR_lights_punctual`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Light {
    pub name: String,
    pub kind: LightKind,
    /// Linear RGB, each from 0 to 1.
    pub color: Vec3,
    /// In lux for a directional light, and otherwise in candela.
    pub intensity: f32,
    /// In metres, above zero. `None` is unlimited.
    pub range: Option<f32>,
    pub props: Props,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum LightKind {
    Directional,
    Point,
    /// Radians from the axis, with `0 <= inner_angle < outer_angle <= π/2`.
    Spot {
        inner_angle: f32,
        outer_angle: f32,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Camera {
    pub name: String,
    pub projection: Projection,
    pub props: Props,
}

/// Distances are in metres, and `far` is beyond `near`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Projection {
    Perspective {
        /// The whole vertical field of view, in radians.
        y_fov: f32,
        /// Width over height. `None` follows the viewport.
        aspect_ratio: Option<f32>,
        near: f32,
        /// `None` is infinitely far.
        far: Option<f32>,
    },
    Orthographic {
        half_width: f32,
        half_height: f32,
        near: f32,
        far: f32,
    },
}
