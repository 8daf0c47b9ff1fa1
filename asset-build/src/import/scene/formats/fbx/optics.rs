//! Lights and cameras, with their distances still in the file's units.

use std::f32::consts::{FRAC_PI_2, PI};

use super::super::surface::finite_or;
use super::{is_from_blender, name_of_attached, props, space, values};
use crate::import::scene::graph::{Camera, Id, Light, LightKind, Node, Projection, Scene};

/// The figure by which Blender turns its watts into glTF's units.
const LUMENS_PER_WATT: f32 = 683.0;
/// In radians. Angles of view and of cones must be above zero.
const NARROWEST: f32 = 1e-4;

/// Gives a node the light and the camera of its source. A geometric transform, as a pivot leaves,
/// moves them but not the node's children, so then they get a child of their own.
pub(super) fn attach(scene: &mut Scene, mut id: Id<Node>, source: &ufbx::Node) {
    let light = source.light.as_ref().map(|it| Id::new(it.element.typed_id as usize));
    let camera = source.camera.as_ref().map(|it| Id::new(it.element.typed_id as usize));
    if source.has_geometry_transform && (light.is_some() || camera.is_some()) {
        let name = format!("offset of {}", scene[id].name);
        let transform = values::transform(source.geometry_transform);
        id = scene.add_node(Node { name, parent: Some(id), transform, ..Node::default() });
    }
    (scene[id].light, scene[id].camera) = (light, camera);
}

/// Area and volume lights become points.
pub(super) fn light(file: &ufbx::Scene, light: &ufbx::Light) -> Light {
    let from_axis = |cone: f64| finite_or(cone as f32, 0.0).to_radians() / 2.0;
    let kind = match light.type_ {
        ufbx::LightType::Directional => LightKind::Directional,
        ufbx::LightType::Spot => {
            let outer_angle = from_axis(light.outer_angle).clamp(NARROWEST, FRAC_PI_2);
            let inner_angle = from_axis(light.inner_angle).clamp(0.0, outer_angle - NARROWEST);
            LightKind::Spot { inner_angle, outer_angle }
        }
        _ => LightKind::Point,
    };
    // FBX has no unit of brightness.
    let unit = match kind {
        _ if !light.cast_light => 0.0,
        _ if !is_from_blender(file) => 1.0,
        LightKind::Directional => LUMENS_PER_WATT,
        _ => LUMENS_PER_WATT / (4.0 * PI),
    };
    let color = values::vec3(light.color).map(|it| finite_or(it, 1.0).max(0.0));
    let brightest = color.max_element().max(1.0);
    Light {
        name: name_of_attached(&light.element),
        kind,
        color: color / brightest,
        intensity: finite_or(light.intensity as f32 * unit * brightest, 0.0).max(0.0),
        range: None,
        props: props::of(&light.element.props),
    }
}

pub(super) fn camera(file: &ufbx::Scene, camera: &ufbx::Camera) -> Camera {
    let positive = |value: f64| Some(value as f32).filter(|it| (1e-9..1e18).contains(it));
    let metre = 1.0 / space::unit(file);
    let near = positive(camera.near_plane).unwrap_or(0.1 * metre);
    let far = positive(camera.far_plane).filter(|&far| far > near * 1.001);
    let projection = match camera.projection_mode {
        ufbx::ProjectionMode::Perspective => {
            let y_fov = positive(camera.field_of_view_deg.y).map_or(FRAC_PI_2, f32::to_radians);
            let tangents = camera.field_of_view_tan;
            Projection::Perspective {
                y_fov: y_fov.clamp(NARROWEST, PI - NARROWEST),
                aspect_ratio: positive(tangents.x / tangents.y),
                near,
                far,
            }
        }
        ufbx::ProjectionMode::Orthographic => {
            let unit = if is_from_blender(file) { metre } else { 1.0 };
            let half = |size| positive(size).unwrap_or(1.0) * unit / 2.0;
            Projection::Orthographic {
                half_width: half(camera.orthographic_size.x),
                half_height: half(camera.orthographic_size.y),
                near,
                far: far.unwrap_or(2.0 * near + 1000.0 * metre),
            }
        }
    };
    Camera {
        name: name_of_attached(&camera.element),
        projection,
        props: props::of(&camera.element.props),
    }
}
