//! A material's textures, as references to other assets.

use std::collections::HashSet;

use asset_runtime::layout::model::TextureSlot as Names;

use crate::import::scene::graph::{AlphaMode, ImageSource, Material, Scene, TextureUse};
use crate::import::slot::{Role, Slot};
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
    alpha: Alpha,
}

/// What a slot makes of its texture's alpha.
#[derive(Clone, Copy)]
enum Alpha {
    Opacity {
        cutoff: Option<f32>,
    },
    /// Nothing, or some other number such as a roughness.
    Other,
}

impl Alpha {
    fn of_base_color(material: &Material) -> Self {
        match material.alpha_mode {
            AlphaMode::Blend => Self::Opacity { cutoff: None },
            AlphaMode::Mask { cutoff } if cutoff > 0.0 => {
                // The texture's own alpha must reach this for its product with the factor to pass.
                let cutoff = cutoff / material.base_color.w;
                Self::Opacity { cutoff: (cutoff <= 1.0).then_some(cutoff) }
            }
            AlphaMode::Mask { .. } | AlphaMode::Opaque => Self::Other,
        }
    }
}

impl FilledSlot<'_> {
    pub fn reference(&self) -> Reference {
        let TextureUse { ref image, role, filter, wrap, .. } = *self.texture;
        let image = match image {
            ImageSource::File(path) => Image::File(path.clone()),
            ImageSource::Embedded { name, .. } => Image::Embedded(label(name)),
        };
        let (role, alpha_cutoff) = match self.alpha {
            Alpha::Opacity { cutoff } => (role, cutoff.map(f32::to_bits)),
            Alpha::Other if role == Role::Color => (Role::ColorData, None),
            Alpha::Other => (role, None),
        };
        Reference::Texture { image, slot: Slot { role, filter, wrap, alpha_cutoff } }
    }
}

/// The slots of the core, and then those of the extensions.
pub(super) fn slots(material: &Material) -> impl Iterator<Item = FilledSlot<'_>> {
    // Specular-glossiness has its own name for the base colour.
    let alpha = |name: &str| match name {
        Names::BASE_COLOR | "diffuseTexture" => Alpha::of_base_color(material),
        _ => Alpha::Other,
    };
    let core = [
        (Names::BASE_COLOR, &material.base_color_texture, None),
        (Names::METALLIC_ROUGHNESS, &material.metallic_roughness_texture, None),
        (Names::NORMAL, &material.normal_texture, Some(material.normal_scale)),
        (Names::OCCLUSION, &material.occlusion_texture, Some(material.occlusion_strength)),
        (Names::EMISSIVE, &material.emissive_texture, None),
    ];
    let core = core.into_iter().filter_map(move |(name, texture, strength)| {
        let texture = texture.as_ref()?;
        Some(FilledSlot { extension: None, name, texture, strength, alpha: alpha(name) })
    });
    core.chain(material.extensions.iter().flat_map(move |(extension, content)| {
        content.textures.iter().map(move |(name, slot)| FilledSlot {
            extension: Some(extension),
            name,
            texture: &slot.texture,
            strength: slot.scale,
            alpha: alpha(name),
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
