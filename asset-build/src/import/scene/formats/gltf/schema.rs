//! The parts of glTF's JSON that we read, named as in the specification.
//!
//! A value of the wrong form fails here, where the parser knows its line. Indices are checked
//! where they are followed.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::super::check_name;
use crate::import::scene::graph::Props;

/// An index, a count or a size. glTF lets `100` be written as `100.0` or `1e2`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Whole(pub usize);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let convert = |number| (number as usize as f64 == number).then_some(Self(number as usize));
        parser.deserialize_f64(Number("an index, a count or a size", convert))
    }
}

/// A finite number.
#[derive(Clone, Copy, Default)]
pub(super) struct Real(pub f32);

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let convert = |number| (number as f32).is_finite().then_some(Self(number as f32));
        parser.deserialize_f64(Number("a number that fits in 32 bits", convert))
    }
}

/// What a number should be, and its conversion. Unlike `try_from`, this fails while the parser is
/// still on the number's line.
struct Number<T>(&'static str, fn(f64) -> Option<T>);

impl<T> Visitor<'_> for Number<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        self.1(number).ok_or_else(|| E::custom(format_args!("{number:?} is not {}", self.0)))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
        self.visit_f64(number as f64)
    }
}

/// A number, or the default for one left out.
pub(super) fn real(number: Option<Real>, default: f32) -> f32 {
    number.map_or(default, |Real(number)| number)
}

/// A vector or a matrix, or the default for one left out.
pub(super) fn reals<T: From<[f32; N]>, const N: usize>(array: Option<[Real; N]>, default: T) -> T {
    array.map_or(default, |array| array.map(|Real(number)| number).into())
}

/// A name, which is empty if it is left out or null.
#[derive(Clone, Default)]
pub(super) struct Name(String);

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        let name = Option::<String>::deserialize(parser)?.unwrap_or_default();
        check_name(&name).map_err(|error| D::Error::custom(error.message()))?;
        Ok(Self(name))
    }
}

impl Name {
    pub fn text(&self) -> String {
        self.0.clone()
    }
}

#[derive(Clone, Default, Deserialize)]
pub(super) struct Extras(Value);

impl Extras {
    /// Anything but an object goes under the key `extras`.
    pub fn props(&self) -> Props {
        match &self.0 {
            Value::Null => Props::new(),
            Value::Object(props) => props.clone(),
            other => Props::from_iter([("extras".to_owned(), other.clone())]),
        }
    }
}

/// Accessors, by the name of the attribute that each holds.
pub(super) type Attributes = BTreeMap<String, Whole>;

/// Declares a choice that the JSON spells with OpenGL's constants.
macro_rules! constants {
    ($name:ident, $what:literal { $($variant:ident = $code:literal),* $(,)? }) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(super) enum $name { $($variant),* }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
                parser.deserialize_f64(Number($what, |number| {
                    let codes = [$((f64::from($code), Self::$variant)),*];
                    codes.into_iter().find_map(|(code, choice)| (code == number).then_some(choice))
                }))
            }
        }
    };
}

constants!(Component, "a component type" {
    I8 = 5120, U8 = 5121, I16 = 5122, U16 = 5123, U32 = 5125, F32 = 5126,
});
constants!(Mode, "a primitive mode" {
    Points = 0, Lines = 1, LineLoop = 2, LineStrip = 3,
    Triangles = 4, TriangleStrip = 5, TriangleFan = 6,
});
constants!(WrapMode, "a wrapping mode" { Clamp = 33071, Mirror = 33648, Repeat = 10497 });

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a glTF document")]
pub(super) struct Document {
    pub asset: Asset,
    pub scene: Option<Whole>,
    #[serde(default)]
    pub extensions_required: Vec<String>,
    #[serde(default)]
    pub accessors: Vec<Accessor>,
    #[serde(default)]
    pub animations: Vec<Animation>,
    #[serde(default)]
    pub buffers: Vec<Buffer>,
    #[serde(default)]
    pub buffer_views: Vec<BufferView>,
    #[serde(default)]
    pub cameras: Vec<Camera>,
    #[serde(default)]
    pub images: Vec<Image>,
    #[serde(default)]
    pub materials: Vec<Material>,
    #[serde(default)]
    pub meshes: Vec<Mesh>,
    #[serde(default)]
    pub nodes: Vec<Node>,
    #[serde(default)]
    pub samplers: Vec<Sampler>,
    #[serde(default)]
    pub scenes: Vec<Scene>,
    #[serde(default)]
    pub skins: Vec<Skin>,
    #[serde(default)]
    pub textures: Vec<Texture>,
    #[serde(default)]
    pub extensions: DocumentExtensions,
    #[serde(default)]
    pub extras: Extras,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Asset {
    pub version: String,
    pub min_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct DocumentExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Lights,
}

// Binary data.

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub uri: Option<String>,
    #[serde(default)]
    pub extensions: Meshopt<MeshoptBuffer>,
}

/// The two meshopt extensions have one schema.
#[derive(Deserialize)]
pub(super) struct Meshopt<T> {
    #[serde(rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")]
    pub meshopt: Option<T>,
}

impl<T> Default for Meshopt<T> {
    fn default() -> Self {
        Self { meshopt: None }
    }
}

#[derive(Deserialize)]
pub(super) struct MeshoptBuffer {
    #[serde(default)]
    pub fallback: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    /// Zero for elements that are tightly packed.
    #[serde(default)]
    pub byte_stride: Whole,
    #[serde(default)]
    pub extensions: Meshopt<MeshoptView>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct MeshoptView {
    pub buffer: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    pub byte_length: Whole,
    pub byte_stride: Whole,
    pub count: Whole,
    pub mode: MeshoptMode,
    pub filter: Option<MeshoptFilter>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum MeshoptMode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum MeshoptFilter {
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: Option<Whole>,
    #[serde(default)]
    pub byte_offset: Whole,
    pub component_type: Component,
    #[serde(default)]
    pub normalized: bool,
    pub count: Whole,
    #[serde(rename = "type")]
    pub shape: Shape,
    pub sparse: Option<Sparse>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Shape {
    Scalar,
    Vec2,
    Vec3,
    Vec4,
    Mat2,
    Mat3,
    Mat4,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    pub count: Whole,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub buffer_view: Whole,
    #[serde(default)]
    pub byte_offset: Whole,
    /// Only the indices have one of their own.
    pub component_type: Option<Component>,
}

// Meshes.

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub name: Name,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<Real>,
    pub extras: Extras,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Whole>,
    pub material: Option<Whole>,
    pub mode: Option<Mode>,
    pub targets: Vec<Attributes>,
    pub extensions: PrimitiveExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Draco>,
}

#[cfg_attr(not(feature = "draco"), expect(dead_code))]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Draco {
    pub buffer_view: Whole,
    /// The unique id of each attribute within the stream.
    pub attributes: Attributes,
}

// Materials.

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Material {
    pub name: Name,
    pub pbr_metallic_roughness: Option<MetallicRoughness>,
    pub normal_texture: Option<TextureInfo>,
    pub occlusion_texture: Option<TextureInfo>,
    pub emissive_texture: Option<TextureInfo>,
    pub emissive_factor: Option<[Real; 3]>,
    pub alpha_mode: Option<AlphaMode>,
    pub alpha_cutoff: Option<Real>,
    pub double_sided: bool,
    pub extensions: Props,
    pub extras: Extras,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct MetallicRoughness {
    pub base_color_factor: Option<[Real; 4]>,
    pub base_color_texture: Option<TextureInfo>,
    pub metallic_factor: Option<Real>,
    pub roughness_factor: Option<Real>,
    pub metallic_roughness_texture: Option<TextureInfo>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SpecularGlossiness {
    pub diffuse_factor: Option<[Real; 4]>,
    pub diffuse_texture: Option<TextureInfo>,
    pub glossiness_factor: Option<Real>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum AlphaMode {
    Opaque,
    Mask,
    Blend,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TextureInfo {
    pub index: Whole,
    #[serde(default)]
    pub tex_coord: Whole,
    /// Of a normal map.
    pub scale: Option<Real>,
    /// Of an occlusion map.
    pub strength: Option<Real>,
    #[serde(default)]
    pub extensions: TextureInfoExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: TextureTransform,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TextureTransform {
    pub offset: Option<[Real; 2]>,
    pub rotation: Option<Real>,
    pub scale: Option<[Real; 2]>,
    pub tex_coord: Option<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Texture {
    pub sampler: Option<Whole>,
    pub source: Option<Whole>,
    pub extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TextureExtensions {
    #[serde(rename = "EXT_texture_webp")]
    pub webp: OtherEncoding,
    #[serde(rename = "KHR_texture_basisu")]
    pub ktx2: OtherEncoding,
}

#[derive(Default, Deserialize)]
pub(super) struct OtherEncoding {
    pub source: Option<Whole>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Sampler {
    pub mag_filter: Option<Whole>,
    pub wrap_s: Option<WrapMode>,
    pub wrap_t: Option<WrapMode>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Image {
    pub name: Name,
    pub uri: Option<String>,
    pub buffer_view: Option<Whole>,
}

// The hierarchy.

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub name: Name,
    pub nodes: Vec<Whole>,
    pub extras: Extras,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Name,
    pub children: Vec<Whole>,
    pub matrix: Option<[Real; 16]>,
    pub translation: Option<[Real; 3]>,
    pub rotation: Option<[Real; 4]>,
    pub scale: Option<[Real; 3]>,
    pub mesh: Option<Whole>,
    pub skin: Option<Whole>,
    pub camera: Option<Whole>,
    pub weights: Vec<Real>,
    pub extensions: NodeExtensions,
    pub extras: Extras,
}

#[derive(Clone, Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "KHR_lights_punctual")]
    pub punctual: Option<NodeLight>,
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Clone, Deserialize)]
pub(super) struct NodeLight {
    pub light: Whole,
}

#[derive(Clone, Deserialize)]
pub(super) struct Instancing {
    pub attributes: Attributes,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Skin {
    pub name: Name,
    pub joints: Vec<Whole>,
    pub inverse_bind_matrices: Option<Whole>,
}

// Lights and cameras.

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Lights {
    pub lights: Vec<Light>,
}

#[derive(Deserialize)]
pub(super) struct Light {
    #[serde(default)]
    pub name: Name,
    #[serde(rename = "type")]
    pub kind: LightKind,
    pub color: Option<[Real; 3]>,
    pub intensity: Option<Real>,
    pub range: Option<Real>,
    #[serde(default)]
    pub spot: Spot,
    #[serde(default)]
    pub extras: Extras,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum LightKind {
    Directional,
    Point,
    Spot,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Spot {
    pub inner_cone_angle: Option<Real>,
    pub outer_cone_angle: Option<Real>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Camera {
    pub name: Name,
    pub perspective: Option<Perspective>,
    pub orthographic: Option<Orthographic>,
    pub extras: Extras,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Perspective {
    pub aspect_ratio: Option<Real>,
    pub yfov: Real,
    pub znear: Real,
    pub zfar: Option<Real>,
}

#[derive(Deserialize)]
pub(super) struct Orthographic {
    pub xmag: Real,
    pub ymag: Real,
    pub znear: Real,
    pub zfar: Real,
}

// Animation.

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Animation {
    pub name: Name,
    pub channels: Vec<Channel>,
    pub samplers: Vec<AnimationSampler>,
    pub extras: Extras,
}

#[derive(Deserialize)]
pub(super) struct Channel {
    pub sampler: Whole,
    pub target: Target,
}

#[derive(Deserialize)]
pub(super) struct Target {
    pub node: Option<Whole>,
    pub path: Property,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
    /// One that an extension defines.
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub(super) struct AnimationSampler {
    pub input: Whole,
    pub output: Whole,
    pub interpolation: Option<Interpolation>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Interpolation {
    Step,
    Linear,
    CubicSpline,
}
