//! Fonts.

use std::fs;

use asset_runtime::Font;
use asset_tests::{Project, assert_says, corpus};

fn droid_sans() -> Option<Vec<u8>> {
    Some(fs::read(corpus("game-platformer/fonts")?.join("DroidSans.ttf")).unwrap())
}

#[test]
fn a_font_ships_untouched() {
    let Some(file) = droid_sans() else { return };
    let project = Project::new();
    project.write("Droid Sans.TTF", &file);
    assert_eq!(project.cook().get::<Font>("Droid Sans.TTF").bytes(), file);
}

#[test]
fn a_broken_font_is_refused() {
    let Some(file) = droid_sans() else { return };
    let record = file.windows(4).position(|tag| tag == b"glyf").unwrap();
    let outlines = u32::from_be_bytes(*file[record + 8..].first_chunk().unwrap());
    let mut flipped = file.clone();
    flipped[outlines as usize + 100] ^= 1;

    let project = Project::new();
    project.write("flipped.ttf", flipped);
    project.write("half.ttf", &file[..file.len() / 2]);
    assert_says(&project.error(), &["`glyf` table is damaged", "half.ttf: ", "cut short"]);
    Project::new().assert_survives_damage("ttf", &file, 100);
}

#[test]
fn a_file_that_is_no_font_is_refused() {
    for (content, cause) in [("", "not a usable font"), ("wOF2....", "WOFF")] {
        assert_says(&Project::with(&[("a.otf", content)]).error(), &["a.otf: ", cause, "help:"]);
    }
}
