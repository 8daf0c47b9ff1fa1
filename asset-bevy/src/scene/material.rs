//! Materials as standard materials.

use asset_runtime::{Material, TextureSlot};
use bevy::math::Affine2;
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use wgpu_types::Face;

use crate::Cooked;

/// The textures that a [`StandardMaterial`] takes whatever Bevy's features are.
pub(super) fn slots(material: Material<'_>) -> [Option<TextureSlot<'_>>; 5] {
    [
        material.base_color_texture(),
        material.metallic_roughness_texture(),
        material.normal_texture(),
        material.occlusion_texture(),
        material.emissive_texture(),
    ]
}

/// Bevy has two sets of texture coordinates. This is the source's set that becomes the second.
pub(super) fn second_uv_set(material: Material) -> usize {
    slots(material).into_iter().flatten().map(|slot| slot.uv_set).find(|&set| set > 0).unwrap_or(1)
}

/// A mirror turns triangles over, and Bevy leaves it to the material to cull their other side.
pub(super) fn convert(
    source: Option<Material>,
    mirrored: bool,
    cooked: &Cooked,
) -> StandardMaterial {
    let mut material = source.map_or_else(default, |source| standard(source, cooked));
    material.cull_mode = match (material.double_sided, mirrored) {
        (true, _) => None,
        (false, true) => Some(Face::Front),
        (false, false) => Some(Face::Back),
    };
    material
}

fn standard(source: Material, cooked: &Cooked) -> StandardMaterial {
    let slots = slots(source);
    let [
        (base_color_texture, base_color_channel),
        (metallic_roughness_texture, metallic_roughness_channel),
        (normal_map_texture, normal_map_channel),
        (occlusion_texture, occlusion_channel),
        (emissive_texture, emissive_channel),
    ] = slots.map(|slot| {
        let is_second = slot.is_some_and(|slot| slot.uv_set > 0);
        let channel = if is_second { UvChannel::Uv1 } else { UvChannel::Uv0 };
        (slot.map(|slot| cooked.load(slot.texture)), channel)
    });
    // Bevy has one transform for all textures.
    let uv_transform = slots.into_iter().flatten().next().map(|slot| slot.transform.matrix());

    // An absent value has the default that glTF's extension gives it.
    let extension = |name| source.extension(&format!("KHR_materials_{name}"));
    let number =
        |name, key, absent| extension(name).and_then(|it| it.number(key)).unwrap_or(absent);
    let color = |name, key| {
        let rgb = extension(name).and_then(|it| it.numbers(key));
        LinearRgba::from_f32_array_no_alpha(rgb.unwrap_or([1.0; 3])).into()
    };

    StandardMaterial {
        base_color: LinearRgba::from_f32_array(source.base_color()).into(),
        base_color_texture,
        base_color_channel,
        metallic: source.metallic(),
        perceptual_roughness: source.roughness(),
        metallic_roughness_texture,
        metallic_roughness_channel,
        normal_map_texture,
        normal_map_channel,
        occlusion_texture,
        occlusion_channel,
        emissive: LinearRgba::from_f32_array_no_alpha(source.emissive()),
        emissive_texture,
        emissive_channel,
        uv_transform: uv_transform.as_ref().map_or(Affine2::IDENTITY, Affine2::from_cols_array_2d),
        alpha_mode: match source.alpha_mode() {
            asset_runtime::AlphaMode::Opaque => AlphaMode::Opaque,
            asset_runtime::AlphaMode::Mask { cutoff } => AlphaMode::Mask(cutoff),
            asset_runtime::AlphaMode::Blend => AlphaMode::Blend,
        },
        double_sided: source.is_double_sided(),
        unlit: source.is_unlit(),
        anisotropy_strength: number("anisotropy", "anisotropyStrength", 0.0),
        anisotropy_rotation: number("anisotropy", "anisotropyRotation", 0.0),
        clearcoat: number("clearcoat", "clearcoatFactor", 0.0),
        clearcoat_perceptual_roughness: number("clearcoat", "clearcoatRoughnessFactor", 0.0),
        ior: number("ior", "ior", 1.5),
        // Bevy's 0.5 reflects 4%, as glTF's 1 does.
        reflectance: number("specular", "specularFactor", 1.0) / 2.0,
        specular_tint: color("specular", "specularColorFactor"),
        specular_transmission: number("transmission", "transmissionFactor", 0.0),
        thickness: number("volume", "thicknessFactor", 0.0),
        attenuation_distance: number("volume", "attenuationDistance", f32::INFINITY),
        attenuation_color: color("volume", "attenuationColor"),
        ..default()
    }
}
