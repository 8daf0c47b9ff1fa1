//! Sounds as audio sources.

use asset_runtime::{Sound, SoundFormat};
use bevy::asset::AssetLoader;
use bevy::audio::{AudioLoader, AudioSource};

use crate::LoadsAs;
use crate::conversion::{Conversion, Result};

impl LoadsAs<AudioSource> for Sound {
    fn convert(
        asset: asset_runtime::Handle<Self>,
        conversion: &mut Conversion,
    ) -> Result<AudioSource> {
        let sound = conversion.view(asset)?;
        // Bevy panics when it plays what it cannot decode. Its loader tells which decoders it has.
        let (extension, feature) = match sound.format() {
            SoundFormat::Wav => ("wav", "wav"),
            SoundFormat::OggVorbis => ("ogg", "vorbis"),
            SoundFormat::Flac => ("flac", "flac"),
            SoundFormat::Mp3 => ("mp3", "mp3"),
            other => {
                return Err(format!("Bevy cannot play {other:?}; save it as Ogg Vorbis").into());
            }
        };
        if !AudioLoader.extensions().contains(&extension) {
            return Err(format!("turn on Bevy's `{feature}` feature to play this").into());
        }
        Ok(AudioSource { bytes: sound.bytes().into() })
    }
}
