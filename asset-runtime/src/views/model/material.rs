//! Materials, and the textures that they hold.

use bytemuck::{Pod, Zeroable};

use super::tables::{Row, Tables};
use super::{Parts, Props};
use crate::layout::model as layout;
use crate::views::parts::debug_by;
use crate::{Handle, Texture};

/// How a surface is shaded, in glTF's metallic-roughness model. Colours are linear, and each
/// factor multiplies its texture.
#[derive(Clone, Copy)]
pub struct Material<'a>(pub(super) Row<'a, layout::Material>);

debug_by!(Material: index, name);

/// What a [`Material`] does with its base colour's alpha.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AlphaMode {
    /// Ignores it.
    Opaque,
    /// Draws a texel whole or not at all.
    Mask {
        /// The least alpha that is drawn.
        cutoff: f32,
    },
    /// Blends with what lies behind.
    Blend,
}

impl<'a> Material<'a> {
    pub(super) fn all(tables: Tables<'a>) -> impl Parts<Self> {
        tables.rows(tables.header().materials).map(Self)
    }

    /// Its position in the product's `materials`.
    pub fn index(self) -> usize {
        self.0.index
    }

    /// The artist's name for it, which may be empty.
    pub fn name(self) -> &'a str {
        self.0.tables.text(self.0.record.name)
    }

    /// Its user-defined properties.
    pub fn props(self) -> Props<'a> {
        self.0.tables.props(self.0.record.props)
    }

    /// RGB and alpha.
    pub fn base_color(self) -> [f32; 4] {
        self.0.record.base_color
    }

    /// From 0 to 1.
    pub fn metallic(self) -> f32 {
        self.0.record.metallic
    }

    /// From 0 to 1.
    pub fn roughness(self) -> f32 {
        self.0.record.roughness
    }

    /// The light that it gives off. `KHR_materials_emissive_strength` is multiplied in, so this
    /// may pass 1.
    pub fn emissive(self) -> [f32; 3] {
        let extension = self.extension("KHR_materials_emissive_strength");
        let strength = extension.and_then(|extension| extension.number("emissiveStrength"));
        self.0.record.emissive.map(|channel| channel * strength.unwrap_or(1.0))
    }

    /// What it does with alpha.
    pub fn alpha_mode(self) -> AlphaMode {
        match self.0.record.alpha_mode {
            layout::Material::OPAQUE => AlphaMode::Opaque,
            layout::Material::MASK => AlphaMode::Mask { cutoff: self.0.record.alpha_cutoff },
            _ => AlphaMode::Blend,
        }
    }

    /// Whether the backs of triangles are drawn too.
    pub fn is_double_sided(self) -> bool {
        self.0.record.double_sided != 0
    }

    /// Whether it shows its base colour, whatever the light.
    pub fn is_unlit(self) -> bool {
        self.extension("KHR_materials_unlit").is_some()
    }

    /// Colour and alpha.
    pub fn base_color_texture(self) -> Option<TextureSlot<'a>> {
        self.texture(layout::TextureSlot::BASE_COLOR)
    }

    /// Roughness in green, and metalness in blue.
    pub fn metallic_roughness_texture(self) -> Option<TextureSlot<'a>> {
        self.texture(layout::TextureSlot::METALLIC_ROUGHNESS)
    }

    /// Directions in tangent space, with green pointing up the image.
    pub fn normal_texture(self) -> Option<TextureSlot<'a>> {
        self.texture(layout::TextureSlot::NORMAL)
    }

    /// The share of ambient light that arrives, in red.
    pub fn occlusion_texture(self) -> Option<TextureSlot<'a>> {
        self.texture(layout::TextureSlot::OCCLUSION)
    }

    /// The colour of the light that it gives off.
    pub fn emissive_texture(self) -> Option<TextureSlot<'a>> {
        self.texture(layout::TextureSlot::EMISSIVE)
    }

    /// The texture in a slot of the core or of an extension, such as `clearcoatTexture`.
    pub fn texture(self, slot: &str) -> Option<TextureSlot<'a>> {
        self.textures().find(|texture| texture.name == slot)
    }

    /// Every slot that holds a texture, with those of extensions last.
    pub fn textures(self) -> impl Parts<TextureSlot<'a>> {
        self.0.tables.rows(self.0.record.textures).map(|Row { tables, record, .. }| TextureSlot {
            name: tables.text(record.name),
            texture: tables.product.dependency(record.reference as usize),
            uv_set: record.uv_set as usize,
            transform: record.transform,
            strength: record.strength,
        })
    }

    /// One of glTF's `KHR_materials_*` extensions, by its full name.
    pub fn extension(self, name: &str) -> Option<MaterialExtension<'a>> {
        self.extensions().find(|extension| extension.name() == name)
    }

    /// Every extension that it uses, sorted by name.
    pub fn extensions(self) -> impl Parts<MaterialExtension<'a>> {
        self.0.tables.rows(self.0.record.extensions).map(MaterialExtension)
    }
}

/// A texture, as a [`Material`] uses it. Its sampler is part of the [`Texture`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TextureSlot<'a> {
    /// The slot's name in glTF, such as `baseColorTexture`.
    pub name: &'a str,
    /// The image, cooked for this use.
    pub texture: Handle<Texture>,
    /// Which of [`Primitive::uvs`](crate::Primitive::uvs) it is sampled by.
    pub uv_set: usize,
    /// What to do to those coordinates first.
    pub transform: UvTransform,
    /// The scale of a normal map, or the strength of an occlusion map. Otherwise 1.
    pub strength: f32,
}

/// A change to texture coordinates, as in `KHR_texture_transform`: scales, rotates, then offsets.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct UvTransform {
    /// Added last.
    pub offset: [f32; 2],
    /// In radians, counter-clockwise as the image is seen.
    pub rotation: f32,
    /// Multiplied first.
    pub scale: [f32; 2],
}

impl UvTransform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self { offset: [0.0; 2], rotation: 0.0, scale: [1.0; 2] };

    /// The three columns of the matrix that multiplies `[u, v, 1.0]`.
    pub fn matrix(&self) -> [[f32; 2]; 3] {
        let ((sin, cos), [u, v]) = (self.rotation.sin_cos(), self.scale);
        [[cos * u, -sin * u], [sin * v, cos * v], self.offset]
    }
}

/// The values that the source states for one of glTF's `KHR_materials_*` extensions, by their
/// keys in glTF. Its textures are among [`Material::textures`].
#[derive(Clone, Copy)]
pub struct MaterialExtension<'a>(Row<'a, layout::MaterialExtension>);

debug_by!(MaterialExtension: name);

impl<'a> MaterialExtension<'a> {
    /// Such as `KHR_materials_clearcoat`.
    pub fn name(self) -> &'a str {
        self.0.tables.text(self.0.record.name)
    }

    /// A single number, such as `clearcoatFactor`.
    pub fn number(self, key: &str) -> Option<f32> {
        self.numbers(key).map(|[number]| number)
    }

    /// A list of `N` numbers, such as `sheenColorFactor`.
    pub fn numbers<const N: usize>(self, key: &str) -> Option<[f32; N]> {
        self.0.tables.numbers(self.0.record.values, key)?.try_into().ok()
    }
}
