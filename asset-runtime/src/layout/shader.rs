//! The header of a shader product: a [`Header`], then the tables and the text that it points to.
//!
//! The tables hold enums, which are checked when read, so their spans are of bytes.

use bytemuck::{CheckedBitPattern, NoUninit};

use super::model::Optional;
use super::{Span, Str};
use crate::{SampleType, ScalarType, ShaderLanguage, ShaderStage, ViewDimension};

#[derive(Debug, Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Header {
    pub language: ShaderLanguage,
    pub immediate_size: u32,
    /// Empty if the product's own bytes are WGSL, or if WGSL cannot express the shader.
    pub wgsl: Str,
    pub entry_points: Span<u8>,
    pub bindings: Span<u8>,
}

#[derive(Debug, Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct EntryPoint {
    pub name: Str,
    pub name_in_code: Str,
    /// Empty unless the entry point needs a text of its own.
    pub code: Str,
    pub stage: ShaderStage,
    pub workgroup_size: [u32; 3],
    pub vertex_inputs: Span<u8>,
}

#[derive(Debug, Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct VertexInput {
    pub name: Str,
    pub location: u32,
    pub scalar: ScalarType,
    pub components: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u32)]
pub enum Resource {
    Uniform,
    Storage,
    Sampler,
    Texture,
    StorageTexture,
    ExternalTexture,
    AccelerationStructure,
}

/// Each [`Resource`] uses the fields that its [`BindingKind`](crate::BindingKind) has.
#[derive(Debug, Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Binding {
    pub name: Str,
    pub group: u32,
    pub binding: u32,
    pub slot: Optional,
    pub count: Optional,
    /// One bit for each [`ShaderStage`], by its discriminant.
    pub stages: u32,
    pub resource: Resource,
    pub size: u32,
    pub dimension: ViewDimension,
    pub sample_type: SampleType,
    pub format: Str,
    pub read: bool,
    pub write: bool,
    pub multisampled: bool,
    pub comparison: bool,
}
