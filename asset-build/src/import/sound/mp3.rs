//! Follows the frames of an MPEG audio file, each of whose headers gives the start of the next.

use asset_runtime::SoundFormat;
use asset_runtime::layout::sound::Header;

use super::reader::Reader;
use super::{damaged, tags, truncated};
use crate::diagnostic::{Diagnostic, Result};

/// In kilobits a second, for the indices 1 to 14.
const MPEG1_LAYER2_RATES: [u32; 14] =
    [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384];
const MPEG1_LAYER3_RATES: [u32; 14] =
    [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG2_RATES: [u32; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];

pub(super) fn measure(bytes: &[u8]) -> Result<Header> {
    let mut file = Reader(bytes);
    let first = Frame::read(&mut file)?;
    let summary = Summary::read(&first);

    let mut count = u64::from(summary.is_none());
    while file.0.iter().any(|&byte| byte != 0) {
        if Frame::read(&mut file)?.sample_rate != first.sample_rate {
            return Err(Diagnostic::new("the sound changes its rate midway"));
        }
        count += 1;
        // Files that were joined end to end have tags in the middle.
        file.0 = tags::skip_leading(file.0)?;
    }

    let Summary { frames: stated, padding } = summary.unwrap_or_default();
    // Encoders disagree on whether the summary's own frame counts.
    if count + 1 < stated {
        return Err(truncated());
    }
    Ok(Header {
        frames: (count * u64::from(first.samples)).saturating_sub(padding),
        sample_rate: first.sample_rate,
        channels: first.channels,
        format: SoundFormat::Mp3,
    })
}

struct Frame<'a> {
    is_mpeg1: bool,
    sample_rate: u32,
    channels: u16,
    samples: u32,
    body: &'a [u8],
}

impl<'a> Frame<'a> {
    fn read(file: &mut Reader<'a>) -> Result<Self> {
        let header = file.big_endian(4)? as usize;
        let field = |shift: u32, bits: u32| header >> shift & ((1 << bits) - 1);
        let (0x7ff, version @ (0 | 2 | 3), layer @ (1 | 2), bit_rate @ 1..=14, rate @ 0..=2) =
            (field(21, 11), field(19, 2), field(17, 2), field(12, 4), field(10, 2))
        else {
            return Err(damaged("a frame does not start where it should"));
        };
        let (is_mpeg1, is_layer3) = (version == 3, layer == 1);
        let (bit_rates, samples) = match (is_mpeg1, is_layer3) {
            (true, true) => (MPEG1_LAYER3_RATES, 1152),
            (true, false) => (MPEG1_LAYER2_RATES, 1152),
            (false, true) => (MPEG2_RATES, 576),
            (false, false) => (MPEG2_RATES, 1152),
        };
        let sample_rate = [44_100, 48_000, 32_000][rate] / [4, 0, 2, 1][version];
        let length = samples / 8 * bit_rates[bit_rate - 1] * 1000 / sample_rate;
        let body = file.take(length as usize + field(9, 1) - 4)?;
        Ok(Self {
            is_mpeg1,
            sample_rate,
            channels: if field(6, 2) == 3 { 1 } else { 2 },
            samples,
            body,
        })
    }
}

/// What an encoder says of the whole file, in a first frame that holds no sound.
#[derive(Default)]
struct Summary {
    /// Zero if unknown.
    frames: u64,
    /// The samples of silence that the encoder added at both ends.
    padding: u64,
}

impl Summary {
    fn read(frame: &Frame) -> Option<Self> {
        if let Some(vbri) = frame.body.get(32..).and_then(|rest| rest.strip_prefix(b"VBRI")) {
            return Some(Self { frames: Reader(vbri.get(10..)?).big_endian(4).ok()?, padding: 0 });
        }
        let side_information = match (frame.is_mpeg1, frame.channels) {
            (true, 2) => 32,
            (false, 1) => 9,
            _ => 17,
        };
        let mut xing = Reader(frame.body.get(side_information..)?);
        if !matches!(xing.take(4).ok()?, b"Xing" | b"Info") {
            return None;
        }
        let flags = xing.big_endian(4).ok()?;
        let mut optional =
            |flag: u64, length| xing.take(if flags & flag == 0 { 0 } else { length }).ok();
        let [frames, _bytes, _seek_table, _quality] =
            [optional(1, 4)?, optional(2, 4)?, optional(4, 100)?, optional(8, 4)?];

        // LAME's extension, which FFmpeg writes too.
        let gaps = match xing.0 {
            [b'L', b'A', b'M', b'E', ..] | [b'L', b'a', b'v', ..] => {
                xing.skip(21).and_then(|lame| lame.big_endian(3)).unwrap_or_default()
            }
            _ => 0,
        };
        let frames = Reader(frames).big_endian(4).unwrap_or_default();
        Some(Self { frames, padding: (gaps >> 12) + (gaps & 0xfff) })
    }
}
