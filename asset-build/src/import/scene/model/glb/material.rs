//! Materials, with their texture slots and extensions.

use asset_runtime::layout::Span;
use asset_runtime::layout::model::{self as layout, TextureSlot};
use serde_json::{Value, json};

use super::json::Object;
use super::{Output, props, stand_in};
use crate::import::scene::graph::{AlphaMode, Material, MaterialExtension, Props, UvTransform};
use crate::import::scene::model::contents::Contents;
use crate::import::scene::model::textures::{self, FilledSlot};

const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

pub(super) fn all(out: &mut Output, contents: &Contents) -> Span<layout::Material> {
    let mut records = Vec::new();
    for material in contents.materials.iter().map(|&material| &contents.scene[material]) {
        let slots: Vec<_> = textures::slots(material)
            .map(|slot| (contents.references.number(slot.reference()), slot))
            .collect();
        records.push(record(out, material, &slots));
        describe(out, material, &slots);
    }
    out.tables.push(&records)
}

/// Each of `slots` comes with the number of its reference.
fn record(out: &mut Output, material: &Material, slots: &[(u32, FilledSlot)]) -> layout::Material {
    let slots = slots.iter().map(|(reference, slot)| {
        let UvTransform { offset, rotation, scale } = slot.texture.transform;
        let (offset, scale) = (offset.into(), scale.into());
        TextureSlot {
            name: out.tables.text(slot.name),
            reference: *reference,
            uv_set: slot.texture.uv_set,
            transform: asset_runtime::UvTransform { offset, rotation, scale },
            strength: slot.strength.unwrap_or(1.0),
        }
    });
    let slots: Vec<_> = slots.collect();
    let extensions = material.extensions.iter();
    let extensions: Vec<_> = extensions.map(|(name, it)| extension_record(out, name, it)).collect();
    let (alpha_mode, alpha_cutoff) = match material.alpha_mode {
        AlphaMode::Opaque => (layout::Material::OPAQUE, 0.0),
        AlphaMode::Mask { cutoff } => (layout::Material::MASK, cutoff),
        AlphaMode::Blend => (layout::Material::BLEND, 0.0),
    };
    layout::Material {
        name: out.tables.text(&material.name),
        props: props(&mut out.tables, &material.props),
        base_color: material.base_color.into(),
        metallic: material.metallic,
        roughness: material.roughness,
        emissive: material.emissive.into(),
        alpha_mode,
        double_sided: material.double_sided.into(),
        alpha_cutoff,
        textures: out.tables.push(&slots),
        extensions: out.tables.push(&extensions),
    }
}

fn extension_record(
    out: &mut Output,
    name: &str,
    extension: &MaterialExtension,
) -> layout::MaterialExtension {
    let values = extension.values.iter().filter_map(|(key, value)| {
        let list = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let numbers: Vec<_> =
            list.iter().map(|it| Some(it.as_f64()? as f32)).collect::<Option<_>>()?;
        Some(layout::Numbers { name: out.tables.text(key), values: out.tables.push(&numbers) })
    });
    let values: Vec<_> = values.collect();
    layout::MaterialExtension { name: out.tables.text(name), values: out.tables.push(&values) }
}

fn describe(out: &mut Output, material: &Material, slots: &[(u32, FilledSlot)]) {
    let (alpha_mode, alpha_cutoff) = match material.alpha_mode {
        AlphaMode::Opaque => (None, None),
        AlphaMode::Mask { cutoff } => (Some("MASK"), Some(cutoff)),
        AlphaMode::Blend => (Some("BLEND"), None),
    };
    let mut object = Object::named(&material.name, &material.props)
        .unless("emissiveFactor", material.emissive.to_array(), [0.0; 3])
        .unless("doubleSided", material.double_sided, false)
        .with("alphaMode", alpha_mode)
        .with("alphaCutoff", alpha_cutoff);
    let mut pbr = Object::default()
        .with("baseColorFactor", material.base_color.to_array())
        .with("metallicFactor", material.metallic)
        .with("roughnessFactor", material.roughness);
    let mut extensions: Props = (material.extensions.iter())
        .map(|(name, extension)| (name.clone(), extension.values.clone().into()))
        .collect();

    for (reference, slot) in slots {
        let info = texture_info(out, slot, *reference);
        match (slot.extension, slot.name) {
            (Some(extension), name) => extensions[extension][name] = info,
            (None, name @ (TextureSlot::BASE_COLOR | TextureSlot::METALLIC_ROUGHNESS)) => {
                pbr = pbr.with(name, info);
            }
            (None, name) => object = object.with(name, info),
        }
    }
    out.json.extensions_used.extend(extensions.keys().cloned());
    out.json
        .materials
        .push(object.with("pbrMetallicRoughness", pbr).with("extensions", extensions));
}

fn texture_info(out: &mut Output, slot: &FilledSlot, reference: u32) -> Value {
    let strength = if slot.name == TextureSlot::OCCLUSION { "strength" } else { "scale" };
    let transform = Some(slot.texture.transform).filter(|&it| it != UvTransform::IDENTITY);
    let extensions = transform.map(|UvTransform { offset, rotation, scale }| {
        out.json.extensions_used.insert(TEXTURE_TRANSFORM.into());
        let (offset, scale) = (offset.to_array(), scale.to_array());
        json!({ TEXTURE_TRANSFORM: { "offset": offset, "rotation": rotation, "scale": scale } })
    });
    Object::default()
        .with("index", stand_in::texture(out, slot, reference))
        .unless("texCoord", slot.texture.uv_set, 0)
        .with(strength, slot.strength)
        .with("extensions", extensions)
        .into()
}
