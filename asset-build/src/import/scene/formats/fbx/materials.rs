//! Materials and their images. ufbx maps each art tool's own shaders to one set of properties.

use std::collections::HashMap;

use glam::Vec3;
use ufbx::{MaterialMap, ShaderType, WrapMode};

use super::super::embedded::ImageNames;
use super::super::packing::Packer;
use super::super::search;
use super::super::surface::{self, Mapped, Surface};
use super::{is_from_blender, props, values};
use crate::import::Inputs;
use crate::import::scene::graph::{
    Id, ImageSource, Material, Scene, TextureUse, Transform, UvTransform,
};
use crate::import::slot::{Role, Wrap};
use crate::source_path::SourcePath;

pub(super) struct Materials<'a> {
    path: &'a SourcePath,
    inputs: &'a dyn Inputs,
    packer: Packer,
    /// By ufbx's number, and the UV set that each texture reads: FBX names those, and meshes may
    /// order them differently.
    made: HashMap<(u32, Vec<u32>), Id<Material>>,
    /// By the path that the file gives.
    images: HashMap<String, Option<ImageSource>>,
    embedded_names: ImageNames,
}

impl<'a> Materials<'a> {
    pub fn new(path: &'a SourcePath, inputs: &'a dyn Inputs) -> Self {
        Self {
            path,
            inputs,
            packer: Packer::default(),
            made: HashMap::new(),
            images: HashMap::new(),
            embedded_names: ImageNames::default(),
        }
    }

    /// The material as `mesh` wears it.
    pub fn get(
        &mut self,
        scene: &mut Scene,
        source: &ufbx::Material,
        mesh: &ufbx::Mesh,
    ) -> Id<Material> {
        let files = source.textures.iter().filter_map(|slot| file_of(&slot.texture));
        let key = (source.element.typed_id, files.map(|file| uv_set(file, mesh)).collect());
        if let Some(&id) = self.made.get(&key) {
            return id;
        }
        let surface = self.surface(source, mesh);
        let material = surface::material(surface, &mut self.packer, self.inputs);
        *self.made.entry(key).or_insert(Id::push(&mut scene.materials, material))
    }

    fn surface(&mut self, source: &ufbx::Material, mesh: &ufbx::Mesh) -> Surface {
        let ufbx::Material { pbr, fbx, features, shader_type, .. } = source;
        let is_blender = *shader_type == ShaderType::BlenderPhong;
        let is_classic = !features.pbr.enabled && !is_blender;
        let mut texture = |maps: &[&MaterialMap]| {
            let mut used = maps.iter().filter(|map| map.texture_enabled && !map.feature_disabled);
            self.texture(used.find_map(|map| file_of(map.texture.as_ref()?))?, mesh)
        };
        let plain = Surface::plain(source.element.name.to_string());
        // These shaders have no maps of the kind, so exporters borrow the nearest classic slots.
        let (opacity_maps, roughness_maps): (&[_], &[_]) = match is_classic || is_blender {
            true => (
                &[&pbr.opacity, &fbx.transparency_factor, &fbx.transparency_color],
                &[&pbr.roughness],
            ),
            false => (&[&pbr.opacity], &[&pbr.roughness, &pbr.glossiness]),
        };
        let normal_map = texture(&[&pbr.normal_map]);
        // Other shaders put a bump map and a normal map in one slot.
        let (normal_map, bump_map) = match normal_map {
            None => (None, texture(&[&fbx.bump])),
            map if is_classic || is_blender => (map, None),
            map => (None, map),
        };
        Surface {
            color: Mapped {
                value: color(&pbr.base_color).unwrap_or(plain.color.value),
                map: texture(&[&pbr.base_color]),
            },
            color_factor: number(&pbr.base_factor).unwrap_or(1.0),
            opacity: Mapped {
                value: if is_classic {
                    classic_opacity(source)
                } else {
                    number(&pbr.opacity).unwrap_or(1.0)
                },
                map: texture(opacity_maps),
            },
            map_is_transparency: is_classic && !is_from_max(source),
            roughness: Mapped {
                value: number(&pbr.roughness).unwrap_or(plain.roughness.value),
                map: texture(roughness_maps),
            },
            map_is_gloss: is_classic || features.roughness_as_glossiness.enabled,
            metallic: Mapped {
                value: number(&pbr.metalness).unwrap_or(0.0),
                map: texture(&[&pbr.metalness]),
            },
            emission: Mapped {
                value: color(&pbr.emission_color).unwrap_or(Vec3::ZERO),
                map: texture(&[&pbr.emission_color]),
            },
            emission_factor: number(&pbr.emission_factor).unwrap_or(1.0),
            normal_map,
            bump_map,
            normal_scale: number(&fbx.bump_factor).filter(|&it| it != 0.0).unwrap_or(1.0),
            occlusion_map: texture(&[&pbr.ambient_occlusion]),
            double_sided: features.double_sided.enabled,
            props: props::of(&source.element.props),
            ..plain
        }
    }

    fn texture(&mut self, file: &ufbx::Texture, mesh: &ufbx::Mesh) -> Option<TextureUse> {
        let wrap = match (file.wrap_u, file.wrap_v) {
            (WrapMode::Repeat, WrapMode::Repeat) => None,
            (WrapMode::Repeat, WrapMode::Clamp) => Some(Wrap::RepeatClamp),
            (WrapMode::Clamp, WrapMode::Repeat) => Some(Wrap::ClampRepeat),
            (WrapMode::Clamp, WrapMode::Clamp) => Some(Wrap::Clamp),
        };
        Some(TextureUse {
            uv_set: uv_set(file, mesh),
            transform: uv_transform(file),
            wrap,
            ..TextureUse::new(self.image(file)?, Role::Color)
        })
    }

    fn image(&mut self, file: &ufbx::Texture) -> Option<ImageSource> {
        let paths = [&*file.relative_filename, &*file.absolute_filename];
        let written = paths.into_iter().find(|path| !path.is_empty());
        let key = written.map_or_else(|| file.element.typed_id.to_string(), |_| paths.join("\n"));
        let image = self.images.entry(key).or_insert_with(|| {
            if file.content.is_empty() || written.and_then(search::working_stem).is_some() {
                return search::image(self.inputs, self.path, written?).map(ImageSource::File);
            }
            let name = self.embedded_names.claim(written.unwrap_or_default());
            Some(ImageSource::Embedded { name, bytes: file.content.to_vec().into() })
        });
        image.clone()
    }
}

/// The image itself, or the lowest one in a stack of layers or shader nodes.
fn file_of(texture: &ufbx::Texture) -> Option<&ufbx::Texture> {
    texture.file_textures.first().map(AsRef::as_ref)
}

/// ufbx calls this the way from the texture to the UVs. But a `Scaling` of 2 tiles an image twice
/// in the importers of Godot and Blender, so it is the way from the UVs to the texture.
fn uv_transform(file: &ufbx::Texture) -> UvTransform {
    let Transform { translation, rotation, scale } = values::transform(file.uv_transform);
    let (mut angle, mut scale) = ((rotation * Vec3::X).truncate().to_angle(), scale.truncate());
    if is_from_blender(&file.element.scene) {
        // It writes the inverse of both, and radians where degrees belong.
        (angle, scale) = (-angle.to_degrees(), scale.recip());
    }
    surface::uv_transform(translation.truncate(), angle, scale)
}

fn uv_set(file: &ufbx::Texture, mesh: &ufbx::Mesh) -> u32 {
    mesh.uv_sets.iter().position(|set| *set.name == *file.uv_set).unwrap_or_default() as u32
}

fn number(map: &MaterialMap) -> Option<f32> {
    map.has_value.then_some(map.value_vec4.x as f32)
}

fn color(map: &MaterialMap) -> Option<Vec3> {
    map.has_value.then(|| values::vec4(map.value_vec4).truncate())
}

/// Exporters disagree on which of the factor and the colour is the transparency, but the one that
/// they leave alone is 1. Most also write the result.
fn classic_opacity(source: &ufbx::Material) -> f32 {
    let stated = source.element.props.props.iter().find(|prop| prop.name == "Opacity");
    stated.map(|prop| prop.value_vec4.x as f32).unwrap_or_else(|| {
        let tint = color(&source.fbx.transparency_color).unwrap_or(Vec3::ZERO);
        1.0 - number(&source.fbx.transparency_factor).unwrap_or(0.0) * tint.element_sum() / 3.0
    })
}

/// 3ds Max puts its opacity maps in the slot where Maya puts transparency.
fn is_from_max(source: &ufbx::Material) -> bool {
    source.element.scene.metadata.original_application.name.contains("3ds Max")
}
