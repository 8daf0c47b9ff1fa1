//! Runs the demo as a user would, on any GPU. CI's is lavapipe.

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::Command;

use asset_tests::{assert_says, skip, workspace};

const NO_GPU: &str = "there is no GPU";

/// Runs the demo, and returns whether it succeeded and all that it printed.
fn run(configure: impl FnOnce(&mut Command) -> &mut Command) -> (bool, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_demo-game"));
    let output = configure(command.env_remove("DISPLAY")).output().unwrap();
    let said = [output.stdout, output.stderr].concat();
    (output.status.success(), String::from_utf8_lossy(&said).into())
}

fn pixels(file: &Path) -> Vec<[u8; 4]> {
    let mut reader = png::Decoder::new(Cursor::new(fs::read(file).unwrap())).read_info().unwrap();
    assert_eq!(reader.info().size(), (1280, 720));
    let mut pixels = vec![[0; 4]; 1280 * 720];
    reader.next_frame(pixels.as_flattened_mut()).unwrap();
    pixels
}

#[test]
fn the_screenshot_is_the_picture_in_the_docs() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("race.png");
    let (succeeded, said) = run(|demo| demo.arg("--screenshot").arg(&file));
    if said.contains(NO_GPU) {
        return skip(NO_GPU);
    }
    assert!(succeeded, "{said}");

    // Drivers differ a little along edges. One missing car is about 2,000 pixels.
    let pairs = pixels(&file).into_iter().zip(pixels(&workspace().join("docs/demo.png")));
    let differing =
        pairs.filter(|(a, b)| a.iter().zip(b).any(|(a, &b)| a.abs_diff(b) > 48)).count();
    assert!(
        differing < 1000,
        "{differing} pixels differ; if that is meant, save docs/demo.png again"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_draws_to_a_file() {
    let file = Path::new(env!("CARGO_BIN_EXE_demo-game")).with_extension("png");
    fs::write(&file, "").unwrap();
    let (succeeded, said) = run(|demo| demo);
    if said.contains(NO_GPU) {
        return skip(NO_GPU);
    }
    assert!(succeeded, "{said}");
    assert_says(&said, &["there is no display", file.to_str().unwrap()]);
    assert!(pixels(&file).iter().any(|&[red, _, blue, _]| red > 200 && blue < 50));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_gpu_it_lists_what_the_scripts_placed() {
    let no_drivers = tempfile::tempdir().unwrap();
    let (succeeded, said) = run(|demo| demo.env("VK_DRIVER_FILES", no_drivers.path()));
    assert!(succeeded, "{said}");
    assert_says(&said, &[NO_GPU, "13 x tracks/meadow.glb#lightpole", "3 x cars/racer.glb#body"]);
}
