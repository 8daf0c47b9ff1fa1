//! The products of an atlas.

use bytemuck::{Pod, Zeroable};

/// A whole atlas product. It refers to its pages, and then to its sprites.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct AtlasRecord {
    pub pages: u32,
}

/// A whole sprite product, in pixels. It refers to its page.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SpriteRecord {
    pub page: u32,
    pub page_size: [u32; 2],
    pub position: [u32; 2],
    pub size: [u32; 2],
    /// Where the trimmed picture lay in its source.
    pub offset: [u32; 2],
    pub source_size: [u32; 2],
}
