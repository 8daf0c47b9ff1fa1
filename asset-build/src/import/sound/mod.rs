//! Checks sound files, and measures them.
//!
//! Each format's framing, lengths and checksums are followed from the first byte to the last. No
//! sound is decoded: decoders are built to play on past damage, and are slow in a build script.

mod flac;
mod mp3;
mod ogg;
mod reader;
mod tags;
mod wav;

use asset_runtime::Kind;
use asset_runtime::layout::sound::Header;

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
    let sound = tags::skip_leading(bytes)?;
    let header = match sound {
        [b'R', b'I', b'F', b'F', ..] | [b'R', b'F', b'6', b'4', ..] => wav::measure(sound)?,
        [b'O', b'g', b'g', b'S', ..] => ogg::measure(tags::skip_trailing(sound))?,
        [b'f', b'L', b'a', b'C', ..] => flac::measure(tags::skip_trailing(sound))?,
        [0xff, 0xe0..=0xff, ..] => mp3::measure(tags::skip_trailing(sound))?,
        _ => return Err(Diagnostic::new("this is not a WAV, Ogg, FLAC or MP3 file")),
    };
    match header {
        Header { sample_rate: 0, .. } => Err(damaged("its sample rate is zero")),
        Header { channels: 0, .. } => Err(damaged("it has no channels")),
        Header { frames: 0, .. } => Err(Diagnostic::new("the sound holds no samples")),
        _ => Ok(header),
    }
}

fn truncated() -> Diagnostic {
    Diagnostic::new("the sound is cut short")
}

fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("the sound is damaged: {cause}"))
}
