//! A material as FBX and MTL state it, with one image for each property, and its form in the graph.

use glam::{Vec2, Vec3};

use super::packing::{Layer, Packer};
use crate::diagnostic::Result;
use crate::import::Inputs;
use crate::import::scene::graph::{
    AlphaMode, Material, MaterialExtension, Props, TextureUse, UvTransform,
};
use crate::import::slot::Role;

/// As in art tools, a map takes the place of its value. The role of each is set here.
#[derive(Clone, Default)]
pub(super) struct Surface {
    pub name: String,
    pub color: Mapped<Vec3>,
    /// Multiplies the colour or its map.
    pub color_factor: f32,
    pub opacity: Mapped<f32>,
    /// Whether white in the opacity's map is clear.
    pub map_is_transparency: bool,
    pub roughness: Mapped<f32>,
    /// Whether white in the roughness's map is smooth.
    pub map_is_gloss: bool,
    pub metallic: Mapped<f32>,
    pub emission: Mapped<Vec3>,
    /// Multiplies the emission or its map.
    pub emission_factor: f32,
    pub normal_map: Option<TextureUse>,
    /// Either heights or normals: exporters use the one slot for both.
    pub bump_map: Option<TextureUse>,
    pub normal_scale: f32,
    pub occlusion_map: Option<TextureUse>,
    pub double_sided: bool,
    pub props: Props,
}

#[derive(Clone, Default)]
pub(super) struct Mapped<T> {
    pub value: T,
    pub map: Option<TextureUse>,
}

impl Surface {
    /// Opaque, light grey and dull.
    pub fn plain(name: String) -> Self {
        Self {
            name,
            color: Mapped { value: Vec3::splat(0.8), map: None },
            color_factor: 1.0,
            opacity: Mapped { value: 1.0, map: None },
            roughness: Mapped { value: 1.0, map: None },
            emission_factor: 1.0,
            normal_scale: 1.0,
            ..Self::default()
        }
    }
}

pub(super) fn material(surface: Surface, packer: &mut Packer, inputs: &dyn Inputs) -> Material {
    let layer = |map, inverted| Option::map(map, |map| Layer { map, inverted });
    let opacity = layer(surface.opacity.map.as_ref(), surface.map_is_transparency);
    let roughness = layer(surface.roughness.map.as_ref(), surface.map_is_gloss);
    let metallic = layer(surface.metallic.map.as_ref(), false);
    let or_warn = |maps: &str, texture: Result<TextureUse>| {
        let context = format!("material `{}` ships without its {maps}", surface.name);
        texture.map_err(|error| inputs.warn(error.context(context))).ok()
    };

    let with_opacity = opacity.and_then(|opacity| match &surface.color.map {
        Some(color) if color.image == opacity.map.image => Some(color.clone()),
        color => or_warn("opacity map", packer.color_with_alpha(inputs, color.as_ref(), opacity)),
    });
    let packed = roughness.or(metallic).and_then(|_| {
        or_warn(
            "roughness and metalness maps",
            packer.metallic_roughness(inputs, roughness, metallic),
        )
    });
    let normal_map = surface.normal_map.or_else(|| {
        surface.bump_map.and_then(|map| or_warn("bump map", packer.holding_normals(inputs, map)))
    });

    let color = if surface.color.map.is_some() { Vec3::ONE } else { surface.color.value };
    let alpha = if with_opacity.is_some() { 1.0 } else { unit(surface.opacity.value) };
    let factor = |layer: Option<Layer>, value| match layer.and(packed.as_ref()) {
        Some(_) => 1.0,
        None => unit(value),
    };
    let emission = surface.emission.map.as_ref().map_or(surface.emission.value, |_| Vec3::ONE);
    let emission = (emission * surface.emission_factor).map(|it| finite_or(it, 0.0).max(0.0));
    let strength = emission.max_element().max(1.0);
    let is_blended = alpha < 1.0 || with_opacity.is_some();
    let with_role = |map: Option<TextureUse>, role| map.map(|map| TextureUse { role, ..map });
    Material {
        base_color: (color * surface.color_factor).map(unit).extend(alpha),
        base_color_texture: with_role(with_opacity.or(surface.color.map), Role::Color),
        metallic: factor(metallic, surface.metallic.value),
        roughness: factor(roughness, surface.roughness.value),
        metallic_roughness_texture: with_role(packed, Role::Data),
        normal_texture: with_role(normal_map, Role::Normal),
        normal_scale: finite_or(surface.normal_scale, 1.0),
        occlusion_texture: with_role(surface.occlusion_map, Role::Data),
        occlusion_strength: 1.0,
        emissive: emission / strength,
        emissive_texture: with_role(surface.emission.map, Role::Color),
        alpha_mode: if is_blended { AlphaMode::Blend } else { AlphaMode::Opaque },
        double_sided: surface.double_sided,
        extensions: (strength > 1.0).then(|| emissive_strength(strength)).into_iter().collect(),
        name: surface.name,
        props: surface.props,
    }
}

fn emissive_strength(strength: f32) -> (String, MaterialExtension) {
    let values = Props::from_iter([("emissiveStrength".into(), strength.into())]);
    ("KHR_materials_emissive_strength".into(), MaterialExtension { values, ..Default::default() })
}

/// Restates a transform of UVs whose origin is at the bottom left for ones at the top left.
pub(super) fn uv_transform(offset: Vec2, rotation: f32, scale: Vec2) -> UvTransform {
    let top_left = offset + Vec2::from_angle(rotation).rotate(Vec2::Y * scale);
    let offset = Vec2::new(top_left.x, 1.0 - top_left.y);
    if offset.is_finite() { UvTransform { offset, rotation, scale } } else { UvTransform::IDENTITY }
}

pub(super) fn finite_or(value: f32, otherwise: f32) -> f32 {
    if value.is_finite() { value } else { otherwise }
}

fn unit(value: f32) -> f32 {
    finite_or(value, 1.0).clamp(0.0, 1.0)
}
