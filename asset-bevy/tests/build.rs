//! Cooks the tests' own assets, and the pipeline's fixtures, and extracts the manual's examples.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let blocks = include_str!("../../docs/bevy.md").split("```");
    let examples: String = blocks.filter_map(|block| block.strip_prefix("rust")).collect();
    // A live build runs this script again as it cooks, and a newer file would cost a recompile.
    if fs::read_to_string(out.join("manual.rs")).ok().as_ref() != Some(&examples) {
        fs::write(out.join("manual.rs"), examples).unwrap();
    }

    // Tests of reloading save their files here.
    let scratch = out.join("scratch");
    fs::create_dir_all(&scratch).unwrap();

    asset_build::Build::new()
        .mount("formats", "../../tests/fixtures/formats")
        .mount("stories", "../../tests/fixtures/stories")
        .mount("scratch", scratch)
        .generate("beep.wav", |_| Ok(wav(&[0, 16384, -16384, 8192])))
        .run();
}

/// One channel of 16 bits, at 8,000 Hz.
fn wav(samples: &[i16]) -> Vec<u8> {
    let chunk =
        |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let format = [1u16, 1, 8000, 0, 16000, 0, 2, 16].map(u16::to_le_bytes).concat();
    let data: Vec<_> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    chunk(b"RIFF", &[&b"WAVE"[..], &chunk(b"fmt ", &format), &chunk(b"data", &data)].concat())
}
