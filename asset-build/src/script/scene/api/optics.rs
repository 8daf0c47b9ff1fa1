//! Lights and cameras.

use std::f32::consts::{FRAC_PI_2, PI};

use rhai::Module;

use super::class::Class;
use super::material::color;
use super::props::Owner;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::graph::{Camera, Id, Light, LightKind, Projection};
use crate::import::scene::parts::value::{Options, Value};

pub(super) fn register(module: &mut Module) {
    Class::<Id<Light>>::new(module, "Light")
        .named(|scene, id| &mut scene[id].name, Owner::Light)
        .get("kind", |it, id| match it.stage.scene[id].kind {
            LightKind::Directional => "directional".into(),
            LightKind::Point => "point".into(),
            LightKind::Spot { .. } => "spot".into(),
        })
        .plain("color", |scene, id| &mut scene[id].color, color)
        .plain("intensity", |scene, id| &mut scene[id].intensity, Value::magnitude)
        .plain("range", |scene, id| &mut scene[id].range, optional_positive)
        .field(
            "cone",
            |it, id| match it.stage.scene[id].kind {
                LightKind::Spot { inner_angle, outer_angle } => [inner_angle, outer_angle].into(),
                _ => Value::Unit,
            },
            |it, id, angles| {
                it.edit()?.scene[id].kind = spot(&angles)?;
                Ok(())
            },
        )
        .finish();

    Class::<Id<Camera>>::new(module, "Camera")
        .named(|scene, id| &mut scene[id].name, Owner::Camera)
        .get("kind", |it, id| match it.stage.scene[id].projection {
            Projection::Perspective { .. } => "perspective".into(),
            Projection::Orthographic { .. } => "orthographic".into(),
        })
        .plain("projection", |scene, id| &mut scene[id].projection, projection)
        .finish();
}

fn positive(value: &Value) -> Result<f32> {
    let number = value.number().ok().filter(|&number| number > 0.0);
    number.ok_or_else(|| value.expected("a number above zero"))
}

fn optional_positive(value: &Value) -> Result<Option<f32>> {
    (*value != Value::Unit).then(|| positive(value)).transpose()
}

fn spot(angles: &Value) -> Result<LightKind> {
    let [inner_angle, outer_angle] = angles.numbers(Value::magnitude)?;
    if inner_angle >= outer_angle || outer_angle > FRAC_PI_2 {
        return Err(Diagnostic::new("these are not the angles of a cone")
            .hint("give an inner angle, and a greater outer one of at most π/2, in radians"));
    }
    Ok(LightKind::Spot { inner_angle, outer_angle })
}

impl From<Projection> for Value {
    fn from(projection: Projection) -> Self {
        match projection {
            Projection::Perspective { y_fov, aspect_ratio, near, far } => Self::map([
                ("y_fov", y_fov.into()),
                ("aspect_ratio", aspect_ratio.into()),
                ("near", near.into()),
                ("far", far.into()),
            ]),
            Projection::Orthographic { half_width, half_height, near, far } => Self::map([
                ("half_width", half_width.into()),
                ("half_height", half_height.into()),
                ("near", near.into()),
                ("far", far.into()),
            ]),
        }
    }
}

fn projection(value: &Value) -> Result<Projection> {
    let mut keys = Options::new(value.clone())?;
    let projection = match keys.take("y_fov", |it| positive(&it))? {
        Some(y_fov) => Projection::Perspective {
            y_fov,
            aspect_ratio: keys.take("aspect_ratio", |it| optional_positive(&it))?.flatten(),
            near: keys.require("near", |it| positive(&it))?,
            far: keys.take("far", |it| optional_positive(&it))?.flatten(),
        },
        None => Projection::Orthographic {
            half_width: keys.require("half_width", |it| positive(&it))?,
            half_height: keys.require("half_height", |it| positive(&it))?,
            near: keys.require("near", |it| it.magnitude())?,
            far: keys.require("far", |it| positive(&it))?,
        },
    };
    keys.finish()?;
    match projection {
        Projection::Perspective { y_fov, .. } if y_fov >= PI => {
            Err(Diagnostic::new("`y_fov` must be below π").hint("give it in radians"))
        }
        Projection::Perspective { near, far: Some(far), .. }
        | Projection::Orthographic { near, far, .. }
            if far <= near =>
        {
            Err(Diagnostic::new("`far` must lie beyond `near`"))
        }
        _ => Ok(projection),
    }
}
