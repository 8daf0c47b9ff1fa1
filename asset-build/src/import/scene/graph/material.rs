//! Materials, in glTF's metallic-roughness model.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};

use super::Props;
use crate::import::Content;
use crate::import::slot::{Filter, Role, Wrap};
use crate::source_path::SourcePath;

/// Colours are linear. Each factor multiplies its texture.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Material {
    pub name: String,
    /// Each from 0 to 1, like `metallic`, `roughness` and `occlusion_strength`.
    pub base_color: Vec4,
    pub base_color_texture: Option<TextureUse>,
    pub metallic: f32,
    pub roughness: f32,
    /// Roughness in green, and metalness in blue.
    pub metallic_roughness_texture: Option<TextureUse>,
    pub normal_texture: Option<TextureUse>,
    pub normal_scale: f32,
    /// In red.
    pub occlusion_texture: Option<TextureUse>,
    pub occlusion_strength: f32,
    /// Each from 0 to 1. The extension `KHR_materials_emissive_strength` scales it.
    pub emissive: Vec3,
    pub emissive_texture: Option<TextureUse>,
    pub alpha_mode: AlphaMode,
    pub double_sided: bool,
    /// The `KHR_materials_*` family, by full name.
    pub extensions: BTreeMap<String, MaterialExtension>,
    pub props: Props,
}

/// The defaults of glTF.
impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec4::ONE,
            base_color_texture: None,
            metallic: 1.0,
            roughness: 1.0,
            metallic_roughness_texture: None,
            normal_texture: None,
            normal_scale: 1.0,
            occlusion_texture: None,
            occlusion_strength: 1.0,
            emissive: Vec3::ZERO,
            emissive_texture: None,
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            extensions: BTreeMap::new(),
            props: Props::new(),
        }
    }
}

impl Material {
    /// How many UV sets geometry needs to wear this.
    pub fn uv_sets(&self) -> usize {
        self.textures().map(|texture| texture.uv_set as usize + 1).max().unwrap_or(0)
    }

    /// Every texture, with those of the extensions last.
    pub fn textures(&self) -> impl Iterator<Item = &TextureUse> {
        let core = [
            &self.base_color_texture,
            &self.metallic_roughness_texture,
            &self.normal_texture,
            &self.occlusion_texture,
            &self.emissive_texture,
        ];
        let extended = self.extensions.values().flat_map(|extension| extension.textures.values());
        core.into_iter().flatten().chain(extended.map(|slot| &slot.texture))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum AlphaMode {
    Opaque,
    /// Drawn only where alpha reaches `cutoff`.
    Mask {
        cutoff: f32,
    },
    Blend,
}

/// One extension's object, split into its textures and the rest. Keys are spelled as in glTF.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct MaterialExtension {
    /// Such as `clearcoatFactor`.
    pub values: Props,
    /// Such as `clearcoatTexture`.
    pub textures: BTreeMap<String, ExtensionTexture>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ExtensionTexture {
    pub texture: TextureUse,
    /// The `scale` of a normal map.
    pub scale: Option<f32>,
}

/// An image in one of a material's slots.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct TextureUse {
    pub image: ImageSource,
    /// A position in [`Geometry::uv_sets`](super::Geometry::uv_sets).
    pub uv_set: u32,
    pub transform: UvTransform,
    pub role: Role,
    /// `None` unless the source states one.
    pub filter: Option<Filter>,
    /// `None` unless the source states one.
    pub wrap: Option<Wrap>,
}

impl TextureUse {
    pub fn new(image: ImageSource, role: Role) -> Self {
        Self { image, uv_set: 0, transform: UvTransform::IDENTITY, role, filter: None, wrap: None }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum ImageSource {
    /// A file that exists.
    File(SourcePath),
    /// An image file held within the source.
    Embedded {
        /// Never empty, and the same for two uses only if their bytes are. It holds no folder.
        name: String,
        bytes: Content,
    },
}

/// As in `KHR_texture_transform`: scales, then rotates, then offsets.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct UvTransform {
    pub offset: Vec2,
    /// In radians, turning the UVs counter-clockwise about the origin.
    pub rotation: f32,
    pub scale: Vec2,
}

impl UvTransform {
    pub const IDENTITY: Self = Self { offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE };
}
