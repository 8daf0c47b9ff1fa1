//! Cameras, and the lights of `KHR_lights_punctual`.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec3;

use super::Source;
use super::schema::{self, Document, Orthographic, Perspective, Real, real, reals};
use crate::diagnostic::Diagnostic;
use crate::import::scene::graph::{Camera, Id, Light, LightKind, Projection, Scene};

pub(super) fn lights(document: &Document) -> Vec<Light> {
    document.extensions.punctual.lights.iter().map(light).collect()
}

fn light(light: &schema::Light) -> Light {
    let kind = match light.kind {
        schema::LightKind::Directional => LightKind::Directional,
        schema::LightKind::Point => LightKind::Point,
        schema::LightKind::Spot => {
            let outer = real(light.spot.outer_cone_angle, FRAC_PI_4).clamp(f32::EPSILON, FRAC_PI_2);
            // Exporters write equal angles for a hard edge.
            let inner = real(light.spot.inner_cone_angle, 0.0).clamp(0.0, outer.next_down());
            LightKind::Spot { inner_angle: inner, outer_angle: outer }
        }
    };
    Light {
        name: light.name.text(),
        kind,
        color: reals(light.color, Vec3::ONE).clamp(Vec3::ZERO, Vec3::ONE),
        intensity: real(light.intensity, 1.0).max(0.0),
        range: light.range.filter(|_| kind != LightKind::Directional).and_then(positive),
        props: light.extras.props(),
    }
}

/// Adds the cameras to a scene. One that can see nothing has no id.
pub(super) fn cameras(source: Source, scene: &mut Scene) -> Vec<Option<Id<Camera>>> {
    let add = |camera: &schema::Camera| {
        let name = camera.name.text();
        let Some(projection) = projection(camera) else {
            let cause = format!("the camera `{name}` is left out, as its view has no volume");
            source.warn(Diagnostic::new(cause).hint("check its field of view and clipping planes"));
            return None;
        };
        Some(Id::push(
            &mut scene.cameras,
            Camera { name, projection, props: camera.extras.props() },
        ))
    };
    source.document.cameras.iter().map(add).collect()
}

fn projection(camera: &schema::Camera) -> Option<Projection> {
    if let Some(Perspective { aspect_ratio, yfov, znear, zfar }) = camera.perspective {
        let (y_fov, near, far) = (positive(yfov)?, positive(znear)?, zfar.and_then(positive));
        let aspect_ratio = aspect_ratio.and_then(positive);
        let projection = Projection::Perspective { y_fov, aspect_ratio, near, far };
        return far.is_none_or(|far| far > near).then_some(projection);
    }
    let &Orthographic { xmag, ymag, znear: Real(near), zfar: Real(far) } =
        camera.orthographic.as_ref()?;
    let projection =
        Projection::Orthographic { half_width: xmag.0, half_height: ymag.0, near, far };
    (xmag.0 != 0.0 && ymag.0 != 0.0 && (0.0..far).contains(&near)).then_some(projection)
}

fn positive(Real(number): Real) -> Option<f32> {
    (number > 0.0).then_some(number)
}
