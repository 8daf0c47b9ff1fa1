//! A model of a GPU's cache of transformed vertices.

use std::collections::VecDeque;

use serde_json::Value;

/// The size that meshoptimizer's and gltfpack's own reports assume.
const ENTRIES: usize = 16;

/// How many vertices a first-in, first-out cache transforms for one draw call.
pub fn cache_misses(indices: impl IntoIterator<Item = u32>) -> usize {
    let (mut cache, mut misses) = (VecDeque::new(), 0);
    for index in indices {
        if !cache.contains(&index) {
            misses += 1;
            cache.push_front(index);
            cache.truncate(ENTRIES);
        }
    }
    misses
}

/// Counts over all draw calls of some GLB files.
#[derive(Debug, Clone, Copy, Default)]
pub struct CacheUse {
    /// See [`cache_misses`].
    pub misses: usize,
    /// The triangles drawn.
    pub triangles: usize,
}

impl CacheUse {
    /// Reads a GLB of indexed triangles by its JSON, whoever wrote it.
    pub fn add(&mut self, glb: &[u8]) {
        let (json, binary) = glb_chunks(glb);
        let number = |value: &Value| value.as_u64().unwrap_or(0) as usize;
        let meshes = json["meshes"].as_array().unwrap();
        for primitive in meshes.iter().flat_map(|mesh| mesh["primitives"].as_array().unwrap()) {
            let accessor = &json["accessors"][number(&primitive["indices"])];
            let view = &json["bufferViews"][number(&accessor["bufferView"])];
            let bytes = &binary[number(&view["byteOffset"]) + number(&accessor["byteOffset"])..];
            let size = match number(&accessor["componentType"]) {
                5121 => 1,
                5123 => 2,
                _ => 4,
            };
            let little_endian =
                |it: &[u8]| it.iter().rfold(0, |sum, &byte| sum << 8 | u32::from(byte));
            let count = number(&accessor["count"]);
            self.misses += cache_misses(bytes.chunks(size).take(count).map(little_endian));
            self.triangles += count / 3;
        }
    }

    /// The average cache miss ratio: vertices transformed for each triangle.
    pub fn ratio(self) -> f64 {
        self.misses as f64 / self.triangles as f64
    }
}

/// The JSON and the binary chunk of a GLB.
pub fn glb_chunks(glb: &[u8]) -> (Value, &[u8]) {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
    let (json, rest) = glb[20..].split_at(length as usize);
    (serde_json::from_slice(json).unwrap(), &rest[8..])
}
