//! Runs the demo as a user would, on any GPU. CI's is lavapipe.

use std::fs;
use std::io::Cursor;
use std::ops::Range;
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

fn numbers(text: &str) -> Vec<f32> {
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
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

    // Drivers differ a little along edges. The farthest car is about 2,000 pixels.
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
fn with_no_gpu_the_computer_drives_a_lap() {
    let no_drivers = tempfile::tempdir().unwrap();
    let (succeeded, said) = run(|demo| demo.env("VK_DRIVER_FILES", no_drivers.path()));
    assert!(succeeded, "{said}");
    assert_says(&said, &[NO_GPU, "Lap 1 took"]);
}

#[test]
fn a_barrier_stops_the_car_in_a_recorded_lap() {
    /// `art/make.py` puts the barriers' face at 99.6, and the bumper reaches about 2.5 m ahead.
    const AT_THE_BARRIERS: Range<f32> = 96.5..97.6;

    let lap = workspace().join("demo-game/tests/lap.txt");
    let (succeeded, said) = run(|demo| demo.arg("--replay").arg(&lap));
    assert!(succeeded, "{said}");
    let (_, after) = said.split_once("Hit props/barrier.glb#collider at ").expect(&said);
    assert!(numbers(after)[0] > 60.0, "the car came slowly:\n{said}");

    // The first change of keys lifts the throttle, which has been down since the start.
    let first_change = after.lines().find(|line| line.contains("km/h at")).expect(&said);
    let [_seconds, speed, x, _z] = numbers(first_change)[..] else { panic!("{said}") };
    assert!(speed < 2.0 && AT_THE_BARRIERS.contains(&x), "{said}");
    assert_says(after, &["Lap 1 took"]);
    assert_eq!(run(|demo| demo.arg("--replay").arg(&lap)).1, said);
}

#[test]
fn a_bad_recording_is_refused_at_its_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "30 W\r\n12\r\nfull throttle\r\n").unwrap();
    let (succeeded, said) = run(|demo| demo.arg("--replay").arg(file.path()));
    assert!(!succeeded, "{said}");
    assert_says(&said, &[":3: expected steps and keys"]);
}
