//! The view of a sound product.

use std::time::Duration;

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::layout::header;
use crate::layout::sound::Header;
use crate::product::Product;

/// A checked sound file. `std::io::Cursor::new(sound)` is a reader for any decoder.
#[derive(Debug, Clone)]
pub struct Sound(pub(crate) Product);

impl Sound {
    /// The file, untouched.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    /// What the file holds, whatever its name says.
    pub fn format(&self) -> SoundFormat {
        self.header().format
    }

    /// The frames in one second.
    pub fn sample_rate(&self) -> u32 {
        self.header().sample_rate
    }

    /// The samples in one frame: 1 for mono, 2 for stereo.
    pub fn channels(&self) -> u16 {
        self.header().channels
    }

    /// The length in frames, without the padding that the encoder declared.
    pub fn frames(&self) -> u64 {
        self.header().frames
    }

    /// How long the sound plays.
    pub fn duration(&self) -> Duration {
        Duration::from_secs(self.frames()) / self.sample_rate()
    }

    fn header(&self) -> &Header {
        header(self.0.header())
    }
}

impl AsRef<[u8]> for Sound {
    fn as_ref(&self) -> &[u8] {
        self.bytes()
    }
}

/// The container and codec of a [`Sound`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, NoUninit, CheckedBitPattern)]
#[repr(u16)]
#[non_exhaustive]
#[expect(missing_docs, reason = "these are the formats' own names")]
pub enum SoundFormat {
    Wav,
    OggVorbis,
    OggOpus,
    OggFlac,
    Flac,
    Mp3,
}
