//! The header and the two chunks of a GLB file.

use asset_runtime::internal::Entry;
use asset_runtime::layout::model::{AFTER_JSON, BEFORE_JSON};

const VERSION: u32 = 2;

/// Pads the JSON so that the block is aligned. `None` if the file's length would not fit its field.
pub(super) fn join(mut json: Vec<u8>, mut block: Vec<u8>) -> Option<Vec<u8>> {
    let start = (BEFORE_JSON + json.len() + AFTER_JSON).next_multiple_of(Entry::ALIGN);
    json.resize(start - BEFORE_JSON - AFTER_JSON, b' ');

    let field = |length: usize| u32::try_from(length).ok().map(u32::to_le_bytes);
    let front: [&[u8]; _] = [
        b"glTF",
        &VERSION.to_le_bytes(),
        &field(start + block.len())?,
        &field(json.len())?,
        b"JSON",
        &json,
        &field(block.len())?,
        b"BIN\0",
    ];
    // The block is most of the file, so it is shifted in place and not copied.
    block.reserve_exact(start);
    block.splice(..0, front.concat());
    Some(block)
}
