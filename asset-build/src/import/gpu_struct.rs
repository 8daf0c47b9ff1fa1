//! The layout of a struct that a shader reads, for declaring in Rust.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct GpuStruct {
    pub name: String,
}
