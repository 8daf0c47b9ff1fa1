//! Skips the ID3 and APE tags that music players put around a sound.

use super::reader::Reader;
use crate::diagnostic::Result;

pub(super) fn skip_leading(bytes: &[u8]) -> Result<&[u8]> {
    const HAS_FOOTER: u8 = 0x10;
    let mut file = Reader(bytes);
    while file.0.starts_with(b"ID3") {
        let [_, _, _, _, _, flags, size @ ..] = file.array::<10>()?;
        let size = size.iter().fold(0, |size, &byte| size << 7 | usize::from(byte & 0x7f));
        file.skip(size + if flags & HAS_FOOTER == 0 { 0 } else { 10 })?;
        // Some taggers leave padding outside the size that they state.
        file.skip(file.0.iter().take_while(|&&byte| byte == 0).count())?;
    }
    Ok(file.0)
}

pub(super) fn skip_trailing(mut bytes: &[u8]) -> &[u8] {
    if let Some((sound, [b'T', b'A', b'G', ..])) = bytes.split_last_chunk::<128>() {
        bytes = sound;
    }
    let ape_length = bytes.last_chunk().and_then(ape_length);
    &bytes[..ape_length.and_then(|length| bytes.len().checked_sub(length)).unwrap_or(bytes.len())]
}

fn ape_length(footer: &[u8; 32]) -> Option<usize> {
    let mut footer = Reader(footer.strip_prefix(b"APETAGEX")?);
    let [_version, length, _items, flags] = [(); 4].map(|()| footer.u32_le().unwrap_or_default());
    let has_header = flags >> 31 == 1;
    (length as usize).checked_add(if has_header { 32 } else { 0 })
}
