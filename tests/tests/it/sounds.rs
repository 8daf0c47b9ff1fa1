//! Sounds. FFmpeg writes the compressed samples, and decodes each for the expected answer.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use asset_runtime::{Sound, SoundFormat};
use asset_tests::{Project, assert_says, corpus, files, tool};

/// A name, what it holds, and the options that encode it.
const ENCODINGS: &[(&str, SoundFormat, &str)] = &[
    ("plain.wav", SoundFormat::Wav, "-ar 22050"),
    ("surround.wav", SoundFormat::Wav, "-ac 6 -c:a pcm_s24le"),
    ("float.wav", SoundFormat::Wav, "-ac 2 -c:a pcm_f32le"),
    ("law.wav", SoundFormat::Wav, "-ar 8000 -c:a pcm_mulaw"),
    ("adpcm.wav", SoundFormat::Wav, "-c:a adpcm_ima_wav"),
    ("vorbis.ogg", SoundFormat::OggVorbis, "-ac 2 -c:a libvorbis"),
    ("opus.ogg", SoundFormat::OggOpus, "-ac 2 -c:a libopus"),
    ("flac.oga", SoundFormat::OggFlac, "-c:a flac"),
    ("stereo.flac", SoundFormat::Flac, "-ac 2 -ar 96000"),
    ("odd.flac", SoundFormat::Flac, "-ar 11025"),
    ("constant.mp3", SoundFormat::Mp3, "-ac 2 -b:a 128k"),
    ("variable.mp3", SoundFormat::Mp3, "-q:a 4 -ar 48000 -write_id3v1 1 -metadata title=Beep"),
    ("mpeg2.mp3", SoundFormat::Mp3, "-ar 22050"),
    ("bare.mp3", SoundFormat::Mp3, "-write_xing 0 -id3v2_version 0"),
];

/// The file of each of [`ENCODINGS`], or `None` without FFmpeg.
fn encoded() -> Option<impl Iterator<Item = (&'static str, &'static [u8])>> {
    static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
        let folder = tempfile::tempdir().unwrap();
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error", "-f", "lavfi", "-i", "anoisesrc=d=1.3:r=44100:seed=1"]);
        for (name, _, options) in ENCODINGS {
            ffmpeg.args(options.split(' ')).args(["-fflags", "+bitexact", name]);
        }
        assert!(ffmpeg.current_dir(&folder).status().unwrap().success());
        ENCODINGS.iter().map(|(name, ..)| fs::read(folder.path().join(name)).unwrap()).collect()
    });
    tool("ffmpeg")?;
    Some(ENCODINGS.iter().zip(&*FILES).map(|((name, ..), file)| (*name, &file[..])))
}

#[track_caller]
fn assert_agrees_with_ffmpeg(sound: &Sound, file: &Path) {
    // Sun's format is a header of big-endian words, then the samples.
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i"]).arg(file).args(["-c:a", "pcm_s8", "-f", "au", "-"]);
    let decoded = ffmpeg.output().unwrap().stdout;
    let word = |index: usize| u32::from_be_bytes(decoded.as_chunks().0[index]);
    let (start, rate, channels) = (word(1), word(4), word(5));
    let frames = (decoded.len() as u64 - u64::from(start)) / u64::from(channels);

    assert_eq!((sound.sample_rate(), sound.channels().into()), (rate, channels), "{file:?}");
    // FFmpeg does not always trim a Vorbis stream to the length that it declares.
    let slack = if sound.format() == SoundFormat::OggVorbis { 1024 } else { 0 };
    assert!(sound.frames().abs_diff(frames) <= slack, "{file:?}: {} for {frames}", sound.frames());
    assert_eq!(sound.bytes(), fs::read(file).unwrap());
}

/// Half a second of 16-bit stereo at 8 kHz.
fn wav() -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let parts: [Vec<u8>; 7] = [
        b"RIFF".into(),
        words(&[16_036]),
        b"WAVEfmt ".into(),
        words(&[16, 2 << 16 | 1, 8000, 32_000, 16 << 16 | 4]),
        b"data".into(),
        words(&[16_000]),
        vec![1; 16_000],
    ];
    parts.concat()
}

#[test]
fn a_sound_tells_its_duration_whatever_its_name() {
    let project = Project::new();
    project.write("beep.OGG", wav());
    let sound: Sound = project.cook().get("beep.OGG");
    assert_eq!(
        (sound.format(), sound.sample_rate(), sound.channels()),
        (SoundFormat::Wav, 8000, 2)
    );
    assert_eq!(sound.duration(), Duration::from_millis(500));
}

#[test]
fn each_encoding_measures_as_ffmpeg_decodes_it() {
    let Some(encoded) = encoded() else { return };
    let project = Project::new();
    encoded.for_each(|(name, file)| project.write(name, file));
    let cooked = project.cook();
    for (name, format, _) in ENCODINGS {
        let sound: Sound = cooked.get(name);
        assert_eq!(sound.format(), *format);
        assert_agrees_with_ffmpeg(&sound, &project.root().join(name));
    }
    assert_eq!(cooked.get::<Sound>("vorbis.ogg").duration(), Duration::from_millis(1300));
}

#[test]
fn piped_and_chained_sounds_measure_in_full() {
    let Some(mut encoded) = encoded() else { return };
    let project = Project::new();
    let (_, opus) = encoded.find(|(name, _)| *name == "opus.ogg").unwrap();
    project.write("opus.ogg", opus);
    for format in ["wav", "flac", "opus"] {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error", "-i", "opus.ogg", "-f", format, "-"]);
        let piped = ffmpeg.current_dir(project.root()).output().unwrap().stdout;
        match format {
            "opus" => project.write("chained.ogg", [opus, &piped].concat()),
            _ => project.write(&format!("piped.{format}"), piped),
        }
    }
    let cooked = project.cook();
    let lengths =
        ["piped.wav", "piped.flac", "chained.ogg"].map(|path| cooked.get::<Sound>(path).frames());
    assert_eq!(lengths, [62_400, 62_400, 124_800]);
}

#[test]
fn the_corpus_measures_as_ffmpeg_decodes_it() {
    for folder in ["audio-kenney", "game-platformer/sounds"] {
        let (Some(folder), Some(_)) = (corpus(folder), tool("ffmpeg")) else { return };
        let cooked = Project::mounting("sounds", &folder).cook();
        let is_sound = |file: &&_| Path::extension(file).is_some_and(|e| e == "wav" || e == "ogg");
        let files = files(&folder);
        let sounds: Vec<&Path> = files.iter().map(|file| &**file).filter(is_sound).collect();
        assert!(sounds.len() >= 8);
        for file in sounds {
            let sound = cooked.get(&format!("sounds/{}", file.file_name().unwrap().display()));
            assert_agrees_with_ffmpeg(&sound, file);
        }
    }
}

#[test]
fn a_sound_that_is_cut_short_is_refused() {
    let Some(encoded) = encoded() else { return };
    // A bare MP3 states no length.
    for (name, file) in encoded.filter(|(name, _)| *name != "bare.mp3") {
        let project = Project::new();
        // The last frames of an MP3 are padding.
        let near_end = file.len() - if name.ends_with("mp3") { 1500 } else { 151 };
        let lengths = [0, 3, 30, file.len() / 3 + 1, near_end];
        lengths.iter().for_each(|&end| project.write(&format!("{end}_{name}"), &file[..end]));
        let error = project.error();
        lengths.iter().for_each(|end| assert_says(&error, &[&format!("{end}_{name}: ")]));
    }
}

#[test]
fn one_wrong_bit_is_refused_where_there_are_checksums() {
    let Some(encoded) = encoded() else { return };
    for (name, file) in encoded.filter(|(name, _)| name.contains(".og") || name.ends_with("flac")) {
        let mut file = file.to_vec();
        let middle = file.len() * 2 / 3;
        file[middle] ^= 1;
        let project = Project::new();
        project.write(name, file);
        assert_says(&project.error(), &[name, "help:"]);
    }
}

#[test]
fn a_file_that_is_no_sound_is_refused() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n";
    assert_says(&Project::with(&[("a.ogg", pointer)]).error(), &["a.ogg", "LFS"]);
    let error = Project::with(&[("a.mp3", "<html>Not found</html>")]).error();
    assert_says(&error, &["a.mp3", "not a WAV, Ogg, FLAC or MP3 file", "kind = \"bytes\""]);
}

#[test]
fn damaged_sounds_never_panic() {
    let Some(encoded) = encoded() else { return };
    for (name, file) in encoded {
        Project::new().assert_survives_damage(name.split_once('.').unwrap().1, file, 60);
    }
}
