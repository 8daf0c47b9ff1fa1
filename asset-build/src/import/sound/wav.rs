//! Follows the chunks of a RIFF or RF64 WAVE file.

use asset_runtime::SoundFormat;
use asset_runtime::layout::sound::Header;

use super::reader::Reader;
use super::{damaged, truncated};
use crate::diagnostic::Result;

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const EXTENSIBLE: u16 = 0xfffe;

pub(super) fn measure(bytes: &[u8]) -> Result<Header> {
    let mut file = Reader(bytes);
    if file.skip(8)?.take(4)? != b"WAVE" {
        return Err(damaged("it is a RIFF file of another kind"));
    }

    // What follows the format and the samples is only metadata, which editors often get wrong.
    let (mut format, mut data, mut stated_frames, mut long_size) = (None, None, None, None);
    while format.is_none() || data.is_none() {
        let id = file.array()?;
        let size = match (&id, file.u32_le()?) {
            // The size is in `ds64`, or was unknown to a program that wrote to a pipe.
            (b"data", u32::MAX) => long_size.unwrap_or(file.0.len()),
            (_, size) => size as usize,
        };
        let mut chunk = Reader(file.take(size)?);
        file.0 = file.0.get(size % 2..).unwrap_or_default();
        match &id {
            b"fmt " => format = Some(chunk),
            b"data" => data = Some(size as u64),
            b"fact" => stated_frames = chunk.u32_le().ok(),
            b"ds64" => long_size = Some(usize::try_from(chunk.skip(8)?.u64_le()?)?),
            _ => {}
        }
    }
    let (mut format, size) = format.zip(data).ok_or_else(truncated)?;

    let (mut codec, channels, sample_rate) = (format.u16_le()?, format.u16_le()?, format.u32_le()?);
    let (bytes_per_second, block, bits) = (format.u32_le()?, format.u16_le()?, format.u16_le()?);
    if codec == EXTENSIBLE {
        codec = format.skip(8)?.u16_le()?;
    }
    let frames = if let PCM | FLOAT | A_LAW | MU_LAW = codec {
        if block == 0 || u32::from(block) < u32::from(channels) * u32::from(bits.div_ceil(8)) {
            return Err(damaged(format!(
                "{channels} samples of {bits} bits cannot take {block} bytes"
            )));
        }
        size / u64::from(block)
    } else {
        let estimate = size.saturating_mul(sample_rate.into()).checked_div(bytes_per_second.into());
        stated_frames.map(u64::from).or(estimate).unwrap_or_default()
    };
    Ok(Header { frames, sample_rate, channels, format: SoundFormat::Wav })
}
