//! Checks sound files, and measures them.
//!
//! Every packet is read, and none is decoded. The readers are made for players, so they skip a
//! packet that fails its checksum: that shows here as fewer frames than the file states.

use std::io::{Cursor, ErrorKind};

use asset_runtime::layout::sound::Header;
use asset_runtime::{Kind, SoundFormat};
use symphonia::core::codecs::audio::well_known::{CODEC_ID_FLAC, CODEC_ID_OPUS};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::{FORMAT_ID_FLAC, FORMAT_ID_OGG, FORMAT_ID_WAVE};
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use super::Product;
use crate::diagnostic::{Diagnostic, Result};

pub(crate) fn import(bytes: &[u8]) -> Result<Product> {
    let header = measure(bytes).map_err(|error| {
        error.hint("export the sound again, or ship it unchecked with `kind = \"bytes\"`")
    })?;
    Ok(Product {
        header: bytemuck::bytes_of(&header).to_vec(),
        ..Product::new(Kind::Sound, bytes.to_vec())
    })
}

fn measure(bytes: &[u8]) -> Result<Header> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader = symphonia::default::get_probe()
        .probe(&Hint::new(), source, Default::default(), Default::default())
        .map_err(explain)?;

    // An Ogg file may chain streams, which play as one.
    let (mut whole, mut has_next) = read_stream(&mut *reader)?;
    while has_next {
        let next;
        (next, has_next) = read_stream(&mut *reader)?;
        if (next.sample_rate, next.channels) != (whole.sample_rate, whole.channels) {
            return Err(Diagnostic::new("the sound changes its rate or its channels midway"));
        }
        whole.frames += next.frames;
    }
    if whole.frames == 0 {
        return Err(Diagnostic::new("the sound holds no samples"));
    }
    Ok(whole)
}

/// Measures the current stream, and tells whether another follows.
fn read_stream(reader: &mut dyn FormatReader) -> Result<(Header, bool)> {
    let no_sound = || Diagnostic::new("the file holds no sound with a known rate and channels");
    let track = reader.default_track(TrackType::Audio).ok_or_else(no_sound)?.clone();
    let audio = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or_else(no_sound)?;
    let sample_rate = audio.sample_rate.filter(|&rate| rate > 0).ok_or_else(no_sound)?;
    let channels = audio.channels.as_ref().ok_or_else(no_sound)?.count().try_into()?;
    let format = match (reader.format_info().format, audio.codec) {
        (FORMAT_ID_WAVE, _) => SoundFormat::Wav,
        (FORMAT_ID_FLAC, _) => SoundFormat::Flac,
        (FORMAT_ID_OGG, CODEC_ID_FLAC) => SoundFormat::OggFlac,
        (FORMAT_ID_OGG, CODEC_ID_OPUS) => SoundFormat::OggOpus,
        (FORMAT_ID_OGG, _) => SoundFormat::OggVorbis,
        _ => SoundFormat::Mp3,
    };
    let stated = match format {
        // A program that writes to a pipe cannot go back to state the length.
        SoundFormat::Wav | SoundFormat::Flac => track.num_frames,
        // With no tag from the encoder, the length is a guess from the first bit rates.
        SoundFormat::Mp3 => track.delay.and(track.num_frames),
        _ => Some(track.num_frames.ok_or_else(incomplete)?),
    };

    let mut found = 0;
    let mut first_packet = None;
    let has_next = loop {
        match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track.id => {
                let (frames, bytes) = (packet.dur.get(), packet.data.len() as u64);
                let (first_frames, first_bytes) = *first_packet.get_or_insert((frames, bytes));
                found += match format {
                    // Where the file ends early, a packet claims more frames than it has bytes for.
                    SoundFormat::Wav => bytes * first_frames / first_bytes.max(1),
                    _ => frames,
                };
            }
            Ok(Some(_)) => {}
            Ok(None) => break false,
            Err(Error::ResetRequired) => break true,
            Err(Error::IoError(_)) if stated.is_none() => break false,
            Err(error) => return Err(explain(error)),
        }
    };

    let frames = stated.unwrap_or(found);
    if found < frames {
        return Err(incomplete());
    }
    // Only in Opus does the stated length include what a decoder drops at the start.
    let dropped = track.delay.filter(|_| format == SoundFormat::OggOpus).unwrap_or(0);
    let frames = frames.saturating_sub(dropped.into());
    Ok((Header { frames, sample_rate, channels, format }, has_next))
}

fn incomplete() -> Diagnostic {
    Diagnostic::new("the sound is cut short or damaged")
}

fn explain(error: Error) -> Diagnostic {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => incomplete(),
        Error::Unsupported(cause) if cause.contains("probe") => {
            Diagnostic::new("this is not a WAV, Ogg, FLAC or MP3 file")
        }
        error => Diagnostic::new(error).context("cannot read the sound"),
    }
}
