//! A material's textures, as references to other assets.

use std::collections::HashSet;

use asset_runtime::layout::model::TextureSlot as Names;

use crate::import::scene::graph::{AlphaMode, ImageSource, Material, Scene, TextureUse};
use crate::import::slot::Slot;
use crate::import::{EmbeddedImage, Image, Product, Reference};

/// A slot of a material that holds a texture.
pub(super) struct FilledSlot<'a> {
    /// The extension that defines the slot, if the core of glTF does not.
    pub extension: Option<&'a str>,
    /// As in glTF, such as `baseColorTexture`.
    pub name: &'a str,
    pub texture: &'a TextureUse,
    /// The scale of a normal map, or the strength of an occlusion map.
    pub strength: Option<f32>,
    alpha_cutoff: Option<f32>,
}

impl FilledSlot<'_> {
    pub fn reference(&self) -> Reference {
        let TextureUse { ref image, role, filter, wrap, .. } = *self.texture;
        let image = match image {
            ImageSource::File(path) => Image::File(path.clone()),
            ImageSource::Embedded { name, .. } => Image::Embedded(label(name)),
        };
        let alpha_cutoff = self.alpha_cutoff.map(f32::to_bits);
        Reference::Texture { image, slot: Slot { role, filter, wrap, alpha_cutoff } }
    }
}

/// The slots of the core, and then those of the extensions.
pub(super) fn slots(material: &Material) -> impl Iterator<Item = FilledSlot<'_>> {
    // The texture's own alpha must reach this for its product with the factor to pass.
    let alpha_cutoff = match material.alpha_mode {
        AlphaMode::Mask { cutoff } => Some(cutoff / material.base_color.w),
        AlphaMode::Opaque | AlphaMode::Blend => None,
    };
    let alpha_cutoff = alpha_cutoff.filter(|&cutoff| cutoff > 0.0 && cutoff <= 1.0);
    let core = [
        (Names::BASE_COLOR, &material.base_color_texture, None, alpha_cutoff),
        (Names::METALLIC_ROUGHNESS, &material.metallic_roughness_texture, None, None),
        (Names::NORMAL, &material.normal_texture, Some(material.normal_scale), None),
        (Names::OCCLUSION, &material.occlusion_texture, Some(material.occlusion_strength), None),
        (Names::EMISSIVE, &material.emissive_texture, None, None),
    ];
    let core = core.into_iter().filter_map(|(name, texture, strength, alpha_cutoff)| {
        let texture = texture.as_ref()?;
        Some(FilledSlot { extension: None, name, texture, strength, alpha_cutoff })
    });
    core.chain(material.extensions.iter().flat_map(|(extension, content)| {
        content.textures.iter().map(move |(name, slot)| FilledSlot {
            extension: Some(extension),
            name,
            texture: &slot.texture,
            strength: slot.scale,
            alpha_cutoff: None,
        })
    }))
}

/// The images within `scene` that `products` refer to, each once.
pub(super) fn embedded(scene: &Scene, products: &[Product]) -> Vec<EmbeddedImage> {
    let mut wanted: HashSet<&str> = (products.iter().flat_map(|product| &product.references))
        .filter_map(|reference| match reference {
            Reference::Texture { image: Image::Embedded(label), .. } => Some(label.as_str()),
            _ => None,
        })
        .collect();
    let images = scene.materials.iter().flat_map(Material::textures).filter_map(|texture| {
        let ImageSource::Embedded { name, bytes } = &texture.image else { return None };
        let label = label(name);
        wanted.remove(label.as_str()).then(|| EmbeddedImage { label, bytes: bytes.clone() })
    });
    images.collect()
}

/// A script's label holds no `/`, so none can clash with this.
fn label(name: &str) -> String {
    format!("images/{name}")
}
