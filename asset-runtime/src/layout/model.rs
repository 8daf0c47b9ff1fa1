//! Models and meshes: a GLB whose binary chunk is a block of tables, which starts with [`Header`].
//!
//! The GLB's JSON describes the same bytes for other tools. A game never reads it.

#![allow(missing_docs, reason = "the views document what each field means")]

use bytemuck::{Pod, Zeroable};

use super::clip::Clip;
use super::{Span, Str};
use crate::{Bounds, Matrix, Transform, UvTransform};

/// The bytes of a GLB before its JSON: the file's header, and the first chunk's.
pub const BEFORE_JSON: usize = 20;
/// The bytes between a GLB's JSON and its tables: the second chunk's header.
pub const AFTER_JSON: usize = 8;

/// The block of tables within a GLB. The JSON is padded so that the block is aligned.
#[inline]
pub fn block(glb: &[u8]) -> &[u8] {
    let json_length = u32::from_le_bytes([glb[12], glb[13], glb[14], glb[15]]);
    &glb[BEFORE_JSON + json_length as usize + AFTER_JSON..]
}

/// An index or a count, or none.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Optional(u32);

impl Optional {
    pub fn new(index: Option<u32>) -> Self {
        Self(index.unwrap_or(u32::MAX))
    }

    #[inline]
    pub fn get(self) -> Option<usize> {
        (self.0 != u32::MAX).then_some(self.0 as usize)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub name: Str,
    pub props: Str,
    pub bounds: Bounds,
    /// Holds every span of vertex data.
    pub vertex_bytes: Span<u8>,
    /// Holds every span of indices.
    pub index_bytes: Span<u8>,
    /// Depth first, so each comes after its parent.
    pub nodes: Span<Node>,
    /// The index of each node, sorted by name and then by index.
    pub nodes_by_name: Span<u32>,
    pub roots: Span<u32>,
    /// The morph weights of all nodes, at rest.
    pub morph_weights: Span<f32>,
    pub meshes: Span<Mesh>,
    pub materials: Span<Material>,
    pub skins: Span<Skin>,
    pub clips: Span<Clip>,
    pub lights: Span<Light>,
    pub cameras: Span<Camera>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    pub name: Str,
    pub props: Str,
    pub parent: Optional,
    pub children: Span<u32>,
    pub local: Transform,
    pub world: Matrix,
    pub mesh: Optional,
    pub skin: Optional,
    pub light: Optional,
    pub camera: Optional,
    /// The start and the end of its part of [`Header::morph_weights`].
    pub morph_weights: [u32; 2],
}

impl Node {
    #[inline]
    pub(crate) fn weight_range(&self) -> std::ops::Range<usize> {
        self.morph_weights[0] as usize..self.morph_weights[1] as usize
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Mesh {
    pub name: Str,
    pub props: Str,
    pub bounds: Bounds,
    /// Never empty. The full detail comes first.
    pub lods: Span<Lod>,
    pub morph_targets: Span<MorphTarget>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MorphTarget {
    pub name: Str,
    pub weight: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Lod {
    pub error: f32,
    pub primitives: Span<Primitive>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Primitive {
    /// The indices in one point, line or triangle.
    pub corners: u32,
    pub material: Optional,
    /// The bytes in one index: 2 or 4.
    pub index_size: u32,
    pub indices: Span<u8>,
    pub vertices: Vertices,
}

/// An empty span is an absent attribute.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertices {
    pub bounds: Bounds,
    pub positions: Span<[f32; 3]>,
    pub normals: Span<[f32; 3]>,
    pub tangents: Span<[f32; 4]>,
    pub uv_sets: Span<Span<[f32; 2]>>,
    pub color_sets: Span<Span<[f32; 4]>>,
    pub joints: Span<[u16; 4]>,
    pub weights: Span<[f32; 4]>,
    pub custom: Span<Numbers>,
    pub morph_deltas: Span<MorphDeltas>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MorphDeltas {
    pub positions: Span<[f32; 3]>,
    pub normals: Span<[f32; 3]>,
    pub tangents: Span<[f32; 3]>,
}

/// A custom vertex attribute, or a value of a material's extension.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Numbers {
    pub name: Str,
    pub values: Span<f32>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Material {
    pub name: Str,
    pub props: Str,
    pub base_color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: [f32; 3],
    pub alpha_mode: u16,
    pub double_sided: u16,
    pub alpha_cutoff: f32,
    /// The core slots and then those of the extensions, by their names in glTF.
    pub textures: Span<TextureSlot>,
    pub extensions: Span<MaterialExtension>,
}

impl Material {
    pub const OPAQUE: u16 = 0;
    pub const MASK: u16 = 1;
    pub const BLEND: u16 = 2;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TextureSlot {
    pub name: Str,
    /// An index into the product's references.
    pub reference: u32,
    pub uv_set: u32,
    pub transform: UvTransform,
    pub strength: f32,
}

impl TextureSlot {
    pub const BASE_COLOR: &str = "baseColorTexture";
    pub const METALLIC_ROUGHNESS: &str = "metallicRoughnessTexture";
    pub const NORMAL: &str = "normalTexture";
    pub const OCCLUSION: &str = "occlusionTexture";
    pub const EMISSIVE: &str = "emissiveTexture";
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MaterialExtension {
    pub name: Str,
    pub values: Span<Numbers>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Skin {
    pub name: Str,
    pub joints: Span<u32>,
    pub inverse_binds: Span<Matrix>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Light {
    pub name: Str,
    pub props: Str,
    pub kind: u32,
    pub color: [f32; 3],
    pub intensity: f32,
    /// Zero is unlimited.
    pub range: f32,
    /// A spot's inner and outer angles.
    pub cone: [f32; 2],
}

impl Light {
    pub const DIRECTIONAL: u32 = 0;
    pub const POINT: u32 = 1;
    pub const SPOT: u32 = 2;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Camera {
    pub name: Str,
    pub props: Str,
    pub kind: u32,
    /// The field of view and the aspect ratio (zero for none), or half the width and the height.
    pub shape: [f32; 2],
    pub near: f32,
    /// Zero is a perspective without end.
    pub far: f32,
}

impl Camera {
    pub const PERSPECTIVE: u32 = 0;
    pub const ORTHOGRAPHIC: u32 = 1;
}
