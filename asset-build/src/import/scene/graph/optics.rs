//! Lights and cameras. Both face their node's -Z axis, and a camera's top is towards +Y.

pub(crate) use asset_runtime::{LightKind, Projection};
use glam::Vec3;

use super::Props;

/// As in `KHR_lights_punctual`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Light {
    pub name: String,
    /// A spot has `0 <= inner_angle < outer_angle <= π/2`.
    pub kind: LightKind,
    /// Linear RGB, each from 0 to 1.
    pub color: Vec3,
    /// In lux for a directional light, and otherwise in candela.
    pub intensity: f32,
    /// In metres, above zero. `None` is unlimited.
    pub range: Option<f32>,
    pub props: Props,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Camera {
    pub name: String,
    /// Its `far` is beyond its `near`.
    pub projection: Projection,
    pub props: Props,
}
