//! The layout of a struct that a shader reads, for declaring in Rust.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct GpuStruct {
    /// As the shader spells it. Two structs may share a name.
    pub name: String,
    /// In bytes, up to the start of a last member that has no fixed size.
    pub size: u32,
    /// In the order of their offsets. The gaps between them are padding.
    pub fields: Vec<GpuField>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct GpuField {
    pub name: String,
    pub offset: u32,
    pub size: u32,
    pub ty: GpuType,
}

/// Vectors and matrices are arrays. A gap between elements widens each element.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum GpuType {
    Float {
        bits: u8,
    },
    Signed {
        bits: u8,
    },
    Unsigned {
        bits: u8,
    },
    Array(Box<GpuType>, u32),
    /// An earlier struct of the same product, by its index.
    Struct(usize),
}
