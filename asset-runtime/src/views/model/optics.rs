//! Lights and cameras. Both face their node's -Z axis, and a camera's top is towards +Y.

use super::Props;
use super::tables::Row;
use crate::layout::model as layout;
use crate::views::parts::debug_by;

/// A light, as in glTF's `KHR_lights_punctual`. It faces its node's -Z axis.
#[derive(Clone, Copy)]
pub struct Light<'a>(pub(super) Row<'a, layout::Light>);

debug_by!(Light: name, kind, color, intensity, range);

/// How a [`Light`] spreads.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LightKind {
    /// In parallel rays, like the sun's.
    Directional,
    /// In all directions.
    Point,
    /// In a cone.
    Spot {
        /// Where it starts to fade, in radians from the axis.
        inner_angle: f32,
        /// Where it ends, in radians from the axis.
        outer_angle: f32,
    },
}

impl<'a> Light<'a> {
    /// The artist's name for it, which may be empty.
    pub fn name(self) -> &'a str {
        self.0.tables.text(self.0.record.name)
    }

    /// Its user-defined properties.
    pub fn props(self) -> Props<'a> {
        self.0.tables.props(self.0.record.props)
    }

    /// How it spreads.
    pub fn kind(self) -> LightKind {
        let [inner_angle, outer_angle] = self.0.record.cone;
        match self.0.record.kind {
            layout::Light::DIRECTIONAL => LightKind::Directional,
            layout::Light::POINT => LightKind::Point,
            _ => LightKind::Spot { inner_angle, outer_angle },
        }
    }

    /// Linear RGB.
    pub fn color(self) -> [f32; 3] {
        self.0.record.color
    }

    /// In lux for a directional light, and otherwise in candela.
    pub fn intensity(self) -> f32 {
        self.0.record.intensity
    }

    /// How far it reaches, in metres. `None` is without limit.
    pub fn range(self) -> Option<f32> {
        stated(self.0.record.range)
    }
}

/// A camera. It faces its node's -Z axis, with its top towards +Y.
#[derive(Clone, Copy)]
pub struct Camera<'a>(pub(super) Row<'a, layout::Camera>);

debug_by!(Camera: name, projection);

/// What a [`Camera`] sees. Distances are in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// The whole vertical field of view, in radians.
        y_fov: f32,
        /// Width over height. `None` follows the viewport.
        aspect_ratio: Option<f32>,
        /// The distance to the near plane.
        near: f32,
        /// The distance to the far plane. `None` is without limit.
        far: Option<f32>,
    },
    /// Things keep their size.
    Orthographic {
        /// From the middle of the view to its side.
        half_width: f32,
        /// From the middle of the view to its top.
        half_height: f32,
        /// The distance to the near plane.
        near: f32,
        /// The distance to the far plane.
        far: f32,
    },
}

impl<'a> Camera<'a> {
    /// The artist's name for it, which may be empty.
    pub fn name(self) -> &'a str {
        self.0.tables.text(self.0.record.name)
    }

    /// Its user-defined properties.
    pub fn props(self) -> Props<'a> {
        self.0.tables.props(self.0.record.props)
    }

    /// What it sees.
    pub fn projection(self) -> Projection {
        let &layout::Camera { kind, shape: [a, b], near, far, .. } = self.0.record;
        if kind == layout::Camera::PERSPECTIVE {
            Projection::Perspective { y_fov: a, aspect_ratio: stated(b), near, far: stated(far) }
        } else {
            Projection::Orthographic { half_width: a, half_height: b, near, far }
        }
    }
}

fn stated(value: f32) -> Option<f32> {
    (value != 0.0).then_some(value)
}
