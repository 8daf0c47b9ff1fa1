//! Declares the structs of a shader in Rust.

use crate::import::gpu_struct::GpuStruct;

pub(crate) fn declare(_structs: &[GpuStruct]) -> String {
    String::new()
}
