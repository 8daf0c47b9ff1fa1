//! Lights and cameras.

use asset_runtime::layout::{Span, model as layout};
use serde_json::json;

use super::json::Object;
use super::{Output, props};
use crate::import::scene::graph::{LightKind, Projection};
use crate::import::scene::model::contents::Contents;

pub(super) const LIGHTS: &str = "KHR_lights_punctual";

pub(super) fn lights(out: &mut Output, contents: &Contents) -> Span<layout::Light> {
    let (mut records, mut objects) = (Vec::new(), Vec::new());
    for light in contents.lights.iter().map(|&light| &contents.scene[light]) {
        let (kind, word, cone) = match light.kind {
            LightKind::Directional => (layout::Light::DIRECTIONAL, "directional", None),
            LightKind::Point => (layout::Light::POINT, "point", None),
            LightKind::Spot { inner_angle, outer_angle } => {
                (layout::Light::SPOT, "spot", Some([inner_angle, outer_angle]))
            }
        };
        records.push(layout::Light {
            name: out.tables.text(&light.name),
            props: props(&mut out.tables, &light.props),
            kind,
            color: light.color.into(),
            intensity: light.intensity,
            range: light.range.unwrap_or(0.0),
            cone: cone.unwrap_or_default(),
        });

        // As an `f32`, a right angle is a little more than glTF allows.
        let spot = cone.map(|[inner, outer]| {
            let outer = f64::from(outer).min(std::f64::consts::FRAC_PI_2);
            json!({ "innerConeAngle": inner, "outerConeAngle": outer })
        });
        let object = Object::named(&light.name, &light.props)
            .with("type", word)
            .with("color", light.color.to_array())
            .with("intensity", light.intensity)
            .with("range", light.range)
            .with("spot", spot);
        objects.push(object);
    }
    if !objects.is_empty() {
        out.json.extensions_used.insert(LIGHTS.into());
        out.json.extensions.insert(LIGHTS.into(), json!({ "lights": objects }));
    }
    out.tables.push(&records)
}

pub(super) fn cameras(out: &mut Output, contents: &Contents) -> Span<layout::Camera> {
    let mut records = Vec::new();
    for camera in contents.cameras.iter().map(|&camera| &contents.scene[camera]) {
        let (kind, word, shape, lens, near, far) = match camera.projection {
            Projection::Perspective { y_fov, aspect_ratio, near, far } => {
                let lens = Object::default().with("yfov", y_fov).with("aspectRatio", aspect_ratio);
                let shape = [y_fov, aspect_ratio.unwrap_or(0.0)];
                (layout::Camera::PERSPECTIVE, "perspective", shape, lens, near, far)
            }
            Projection::Orthographic { half_width, half_height, near, far } => {
                let lens = Object::default().with("xmag", half_width).with("ymag", half_height);
                let shape = [half_width, half_height];
                (layout::Camera::ORTHOGRAPHIC, "orthographic", shape, lens, near, Some(far))
            }
        };
        records.push(layout::Camera {
            name: out.tables.text(&camera.name),
            props: props(&mut out.tables, &camera.props),
            kind,
            shape,
            near,
            far: far.unwrap_or(0.0),
        });
        let object = Object::named(&camera.name, &camera.props).with("type", word);
        out.json.cameras.push(object.with(word, lens.with("znear", near).with("zfar", far)));
    }
    out.tables.push(&records)
}
