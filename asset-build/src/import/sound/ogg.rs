//! Follows the pages of an Ogg file (RFC 3533) that holds Vorbis, Opus (RFC 7845) or FLAC.

use std::collections::BTreeMap;

use asset_runtime::SoundFormat;
use asset_runtime::layout::sound::Header;
use crc::{Algorithm, CRC_32_CKSUM, Crc};

use super::reader::Reader;
use super::{damaged, flac, truncated};
use crate::diagnostic::{Diagnostic, Result};

static CHECKSUM: Crc<u32> = Crc::<u32>::new(&Algorithm { xorout: 0, ..CRC_32_CKSUM });

const FIRST_PAGE: u8 = 2;
const LAST_PAGE: u8 = 4;

pub(super) fn measure(bytes: &[u8]) -> Result<Header> {
    let mut file = Reader(bytes);
    // The number of the next page of each stream that has not ended.
    let mut open = BTreeMap::new();
    let mut playing: Option<Stream> = None;
    let mut whole: Option<Header> = None;
    while !file.0.is_empty() {
        let page = Page::read(&mut file)?;
        if page.flags & FIRST_PAGE != 0 {
            open.insert(page.serial, page.number);
            if playing.is_none() {
                playing = Stream::identify(&page)?;
            }
        }
        if open.insert(page.serial, page.number.wrapping_add(1)) != Some(page.number) {
            return Err(damaged("a page is missing"));
        }
        if let Some(stream) = playing.as_mut().filter(|stream| stream.serial == page.serial)
            && page.position != u64::MAX
        {
            stream.header.frames = page.position.saturating_sub(stream.skipped);
        }
        if page.flags & LAST_PAGE != 0 {
            open.remove(&page.serial);
            if let Some(ended) = playing.take_if(|stream| stream.serial == page.serial) {
                whole = Some(chain(whole, ended.header)?);
            }
        }
    }
    if !open.is_empty() {
        return Err(truncated());
    }
    whole.ok_or_else(|| Diagnostic::new("this Ogg file holds no Vorbis, Opus or FLAC sound"))
}

/// Streams that follow each other play as one.
fn chain(earlier: Option<Header>, next: Header) -> Result<Header> {
    let Some(earlier) = earlier else { return Ok(next) };
    if (earlier.sample_rate, earlier.channels) != (next.sample_rate, next.channels) {
        return Err(Diagnostic::new("the sound changes its rate or its channels midway"));
    }
    Ok(Header { frames: earlier.frames.saturating_add(next.frames), ..earlier })
}

struct Page<'a> {
    flags: u8,
    /// The frames up to the end of this page, or all ones if no packet ends on it.
    position: u64,
    serial: u32,
    number: u32,
    body: &'a [u8],
}

impl<'a> Page<'a> {
    fn read(file: &mut Reader<'a>) -> Result<Self> {
        const CHECKSUM_FIELD: std::ops::Range<usize> = 22..26;
        let start = file.0;
        if file.take(5)? != b"OggS\0" {
            return Err(damaged("a page does not start where it should"));
        }
        let (flags, position) = (file.byte()?, file.u64_le()?);
        let (serial, number, checksum) = (file.u32_le()?, file.u32_le()?, file.u32_le()?);
        let segments = file.byte()?.into();
        let length = file.take(segments)?.iter().map(|&length| usize::from(length)).sum();
        let body = file.take(length)?;

        let mut digest = CHECKSUM.digest();
        digest.update(&start[..CHECKSUM_FIELD.start]);
        digest.update(&[0; 4]);
        digest.update(&start[CHECKSUM_FIELD.end..start.len() - file.0.len()]);
        if digest.finalize() != checksum {
            return Err(damaged(format!("page {number} fails its checksum")));
        }
        Ok(Self { flags, position, serial, number, body })
    }
}

struct Stream {
    serial: u32,
    header: Header,
    /// The frames at the start that a decoder drops.
    skipped: u64,
}

impl Stream {
    /// `None` for a stream that is not sound, such as a cover picture.
    fn identify(page: &Page) -> Result<Option<Self>> {
        let mut packet = Reader(page.body);
        let header = |format, channels: u8, sample_rate| Header {
            frames: 0,
            sample_rate,
            channels: channels.into(),
            format,
        };
        let (header, skipped) = if page.body.starts_with(b"\x01vorbis") {
            (header(SoundFormat::OggVorbis, packet.skip(11)?.byte()?, packet.u32_le()?), 0)
        } else if page.body.starts_with(b"OpusHead") {
            (header(SoundFormat::OggOpus, packet.skip(9)?.byte()?, 48_000), packet.u16_le()?)
        } else if page.body.starts_with(b"\x7fFLAC") {
            let info = flac::StreamInfo::read(packet.skip(17)?)?;
            (Header { format: SoundFormat::OggFlac, ..info.header }, 0)
        } else {
            return Ok(None);
        };
        Ok(Some(Self { serial: page.serial, header, skipped: skipped.into() }))
    }
}
