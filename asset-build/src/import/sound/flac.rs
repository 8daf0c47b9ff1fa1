//! Checks a FLAC file (RFC 9639) by its checksums and by the place of its last frame.

use asset_runtime::SoundFormat;
use asset_runtime::layout::sound::Header;
use crc::{CRC_8_SMBUS, CRC_16_UMTS, Crc};

use super::reader::Reader;
use super::{damaged, truncated};
use crate::diagnostic::Result;

static HEADER_CHECKSUM: Crc<u8> = Crc::<u8>::new(&CRC_8_SMBUS);
static FRAME_CHECKSUM: Crc<u16> = Crc::<u16>::new(&CRC_16_UMTS);

pub(super) fn measure(bytes: &[u8]) -> Result<Header> {
    const LAST_BLOCK: u8 = 0x80;
    // Samples can look like a frame's header by chance, but not this often in one frame.
    const CANDIDATES: usize = 16;

    let mut file = Reader(bytes);
    let info = StreamInfo::read(Reader(bytes).skip(8)?)?;
    file.skip(4)?;
    loop {
        let (kind, length) = (file.byte()?, file.big_endian(3)?);
        file.skip(length as usize)?;
        if kind & LAST_BLOCK != 0 {
            break;
        }
    }

    // A frame has no length, but ends in its checksum. So the checksum of a whole frame is zero,
    // and so is that of any run of whole frames.
    let is_whole = |frames: &[u8]| FRAME_CHECKSUM.checksum(frames) == 0;
    let tails = (0..file.0.len()).rev().map(|start| &file.0[start..]);
    let candidates = tails.filter_map(|tail| Some((tail, info.end_of_frame(tail)?)));
    let (_, frames) =
        candidates.take(CANDIDATES).find(|(tail, _)| is_whole(tail)).ok_or_else(truncated)?;
    if frames < info.header.frames {
        return Err(truncated());
    }
    if !is_whole(file.0) {
        return Err(damaged("a frame fails its checksum"));
    }
    // An encoder that wrote to a pipe states no length.
    let frames = if info.header.frames == 0 { frames } else { info.header.frames };
    Ok(Header { frames, ..info.header })
}

pub(super) struct StreamInfo {
    pub header: Header,
    max_block_size: u64,
}

impl StreamInfo {
    pub fn read(block: &mut Reader) -> Result<Self> {
        let max_block_size = block.skip(2)?.big_endian(2)?;
        let packed = block.skip(6)?.big_endian(8)?;
        let header = Header {
            frames: packed & ((1 << 36) - 1),
            sample_rate: (packed >> 44) as u32,
            channels: (packed >> 41 & 7) as u16 + 1,
            format: SoundFormat::Flac,
        };
        Ok(Self { header, max_block_size })
    }

    /// The samples of a channel up to the end of the frame that `bytes` starts with, if it does.
    fn end_of_frame(&self, bytes: &[u8]) -> Option<u64> {
        let &[0xff, sync @ (0xf8 | 0xf9), codes, _, first, ref rest @ ..] = bytes else {
            return None;
        };
        let mut header = Reader(rest);

        // The number is coded like a character of UTF-8.
        let ones = first.leading_ones();
        let more = header.take(ones.saturating_sub(1) as usize).ok()?;
        let number = (more.iter()).fold(u64::from(first) & (0x7f >> ones), |number, byte| {
            number << 6 | u64::from(byte & 0x3f)
        });
        let block_size = match codes >> 4 {
            0 => return None,
            1 => 192,
            code @ 2..=5 => 144 << code,
            code @ (6 | 7) => header.big_endian(usize::from(code) - 5).ok()? + 1,
            code => 1 << code,
        };
        let rate_length = match codes & 0xf {
            12 => 1,
            13 | 14 => 2,
            _ => 0,
        };
        header.skip(rate_length + 1).ok()?;

        let counts_samples = sync == 0xf9;
        let start = if counts_samples { number } else { number * self.max_block_size };
        let checked = &bytes[..bytes.len() - header.0.len()];
        (HEADER_CHECKSUM.checksum(checked) == 0).then_some(start + block_size)
    }
}
