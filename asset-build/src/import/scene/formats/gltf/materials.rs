//! Materials, with the `KHR_materials_*` family.

use std::collections::BTreeMap;

use glam::{Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value;

use super::schema::{
    self, Document, MetallicRoughness, Real, SpecularGlossiness, TextureInfo, real, reals,
};
use super::textures::Textures;
use super::{MATERIAL_EXTENSIONS, each, invalid};
use crate::diagnostic::Result;
use crate::import::scene::graph::{AlphaMode, ExtensionTexture, Material, MaterialExtension};
use crate::import::slot::Role;

/// All ratified extensions together define about twenty.
const MAX_TEXTURES: usize = 64;

pub(super) fn read(document: &Document, textures: &Textures) -> Result<Vec<Material>> {
    each("materials", &document.materials, |material| {
        let material = convert(material, textures)?;
        if material.textures().count() > MAX_TEXTURES {
            return Err(invalid(format!("it has more than {MAX_TEXTURES} textures")));
        }
        Ok(material)
    })
}

fn convert(material: &schema::Material, textures: &Textures) -> Result<Material> {
    let pbr = match &material.pbr_metallic_roughness {
        Some(pbr) => pbr,
        None => &approximate(material)?,
    };
    let (normal, occlusion) =
        (material.normal_texture.as_ref(), material.occlusion_texture.as_ref());
    let share = |factor| real(factor, 1.0).clamp(0.0, 1.0);

    let mut extensions = BTreeMap::new();
    for (name, value) in &material.extensions {
        if name.starts_with(MATERIAL_EXTENSIONS) {
            let extension = extension(value, textures).map_err(|error| error.context(name))?;
            extensions.insert(name.clone(), extension);
        }
    }

    Ok(Material {
        name: material.name.text(),
        base_color: reals(pbr.base_color_factor, Vec4::ONE).clamp(Vec4::ZERO, Vec4::ONE),
        base_color_texture: textures.slot(pbr.base_color_texture.as_ref(), Role::Color)?,
        metallic: share(pbr.metallic_factor),
        roughness: share(pbr.roughness_factor),
        metallic_roughness_texture: textures
            .slot(pbr.metallic_roughness_texture.as_ref(), Role::Data)?,
        normal_texture: textures.slot(normal, Role::Normal)?,
        normal_scale: real(normal.and_then(|info| info.scale), 1.0),
        occlusion_texture: textures.slot(occlusion, Role::Data)?,
        occlusion_strength: share(occlusion.and_then(|info| info.strength)),
        emissive: emissive(reals(material.emissive_factor, Vec3::ZERO), &mut extensions),
        emissive_texture: textures.slot(material.emissive_texture.as_ref(), Role::Color)?,
        alpha_mode: match material.alpha_mode {
            None | Some(schema::AlphaMode::Opaque) => AlphaMode::Opaque,
            Some(schema::AlphaMode::Mask) => {
                AlphaMode::Mask { cutoff: real(material.alpha_cutoff, 0.5).max(0.0) }
            }
            Some(schema::AlphaMode::Blend) => AlphaMode::Blend,
        },
        double_sided: material.double_sided,
        extensions,
        props: material.extras.props(),
    })
}

/// Stands in for absent core values. The defaults are a white metal, which would hide the colours
/// of a specular-glossiness material from a game that knows only the core.
fn approximate(material: &schema::Material) -> Result<MetallicRoughness> {
    let Some(value) = material.extensions.get("KHR_materials_pbrSpecularGlossiness") else {
        return Ok(MetallicRoughness::default());
    };
    let glossy = SpecularGlossiness::deserialize(value).map_err(invalid)?;
    Ok(MetallicRoughness {
        base_color_factor: glossy.diffuse_factor,
        base_color_texture: glossy.diffuse_texture,
        metallic_factor: Some(Real(0.0)),
        roughness_factor: Some(Real(1.0 - real(glossy.glossiness_factor, 1.0))),
        metallic_roughness_texture: None,
    })
}

/// Moves any brightness above 1, which older exporters wrote, into the extension that allows it.
fn emissive(color: Vec3, extensions: &mut BTreeMap<String, MaterialExtension>) -> Vec3 {
    let peak = color.max_element().max(1.0);
    if peak > 1.0 {
        let extension = extensions.entry("KHR_materials_emissive_strength".into()).or_default();
        let strength = extension.values.entry("emissiveStrength").or_insert(Value::Null);
        *strength = (strength.as_f64().unwrap_or(1.0) * f64::from(peak)).into();
    }
    color.max(Vec3::ZERO) / peak
}

/// The whole family names its slots alike, so this also serves members that are newer than it.
fn extension(value: &Value, textures: &Textures) -> Result<MaterialExtension> {
    let mut extension = MaterialExtension::default();
    for (key, value) in value.as_object().ok_or_else(|| invalid("it is not an object"))? {
        if key.ends_with("Texture") {
            let info =
                TextureInfo::deserialize(value).map_err(|error| invalid(error).context(key))?;
            if let Some(texture) = textures.slot(Some(&info), role_of(key))? {
                let scale = info.scale.map(|Real(scale)| scale);
                extension.textures.insert(key.clone(), ExtensionTexture { texture, scale });
            }
        } else if key != "extensions" {
            // A nested extension might hold indices, which mean nothing in the product.
            extension.values.extend(in_range(key, value).map(|value| (key.clone(), value)));
        }
    }
    Ok(extension)
}

/// Brings a value into the range that its extension allows. `None` leaves it at its default.
fn in_range(key: &str, value: &Value) -> Option<Value> {
    let (least, most) = match key {
        // Zero has a meaning of its own.
        "ior" if value.as_f64() == Some(0.0) => return Some(value.clone()),
        "ior" | "iridescenceIor" => (1.0, f64::MAX),
        "attenuationDistance" => return (value.as_f64()? > 0.0).then(|| value.clone()),
        "specularColorFactor" | "thicknessFactor" | "emissiveStrength" | "dispersion" => {
            (0.0, f64::MAX)
        }
        "iridescenceThicknessMinimum" | "iridescenceThicknessMaximum" => (0.0, f64::MAX),
        "anisotropyStrength"
        | "attenuationColor"
        | "clearcoatFactor"
        | "clearcoatRoughnessFactor" => (0.0, 1.0),
        "diffuseFactor" | "diffuseTransmissionColorFactor" | "diffuseTransmissionFactor" => {
            (0.0, 1.0)
        }
        "glossinessFactor" | "iridescenceFactor" | "sheenColorFactor" => (0.0, 1.0),
        "sheenRoughnessFactor" | "specularFactor" | "transmissionFactor" => (0.0, 1.0),
        _ => return Some(value.clone()),
    };
    let clamp = |number: &Value| Some(Value::from(number.as_f64()?.clamp(least, most)));
    match value {
        Value::Array(numbers) => numbers.iter().map(clamp).collect(),
        number => clamp(number),
    }
}

fn role_of(slot: &str) -> Role {
    match slot {
        "diffuseTexture" | "specularGlossinessTexture" => Role::Color,
        _ if slot.ends_with("ColorTexture") => Role::Color,
        _ if slot.ends_with("NormalTexture") => Role::Normal,
        _ => Role::Data,
    }
}
