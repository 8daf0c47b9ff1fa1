//! The header of a shader product: a [`Header`], then the tables and the text that it points to.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

use crate::{SampleType, ScalarType, ShaderLanguage, ShaderStage, ViewDimension};

/// Stands for a number that does not apply.
pub const ABSENT: u32 = u32::MAX;

/// A range of the header's bytes.
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

#[derive(Debug, Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Header {
    pub language: ShaderLanguage,
    pub immediate_size: u32,
    /// Empty if the product's own bytes are WGSL, or if WGSL cannot express the shader.
    pub wgsl: Span,
    pub entry_points: Span,
    pub bindings: Span,
}

#[derive(Debug, Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct EntryPoint {
    pub name: Span,
    pub name_in_code: Span,
    /// Empty unless the entry point needs a text of its own.
    pub code: Span,
    pub stage: ShaderStage,
    pub workgroup_size: [u32; 3],
    pub vertex_inputs: Span,
}

#[derive(Debug, Clone, Copy, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct VertexInput {
    pub name: Span,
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
    pub name: Span,
    pub group: u32,
    pub binding: u32,
    pub slot: u32,
    pub count: u32,
    /// One bit for each [`ShaderStage`], by its discriminant.
    pub stages: u32,
    pub resource: Resource,
    pub size: u32,
    pub dimension: ViewDimension,
    pub sample_type: SampleType,
    pub format: Span,
    pub read: bool,
    pub write: bool,
    pub multisampled: bool,
    pub comparison: bool,
}
