use bevy::audio::Decodable;

use crate::assets;
use crate::game::Game;

#[test]
fn bevy_decodes_a_sound() {
    let mut game = Game::new();
    let beep = game.load(assets::BEEP_WAV);
    assert_eq!(game.asset(&beep).decoder().collect::<Vec<_>>(), [0.0, 0.5, -0.5, 0.25]);
}

#[test]
fn a_sound_without_its_decoder_names_the_feature() {
    let mut game = Game::new();
    let hush = game.cooked().load(assets::HUSH_FLAC);
    let error = game.wait_for(&hush).unwrap_err();
    assert!(error.contains("hush.flac: turn on Bevy's `flac` feature"), "{error}");
}
