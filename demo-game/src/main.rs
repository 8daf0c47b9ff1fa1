//! A small racing game, drawn with wgpu from typed asset handles.
//!
//! [`level`] reads the assets, [`race`] plays on them, [`frame`] says what that looks like, and
//! [`renderer`] draws it. Run with `--features dev` and save anything in `assets/` to see it change.

mod car;
mod frame;
mod gpu;
mod hud;
mod input;
mod level;
mod physics;
mod race;
mod renderer;
mod screenshot;
mod types;
mod window;

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use input::Recording;
use level::Level;
use race::Race;

asset_macros::include_assets!(mod assets);

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result {
    match &Vec::from_iter(env::args_os().skip(1))[..] {
        [] => window::play().map(drop).or_else(|why| {
            println!("Cannot open a window: {why}");
            exhibit(&Level::load()?)
        }),
        [flag, file] if flag == "--screenshot" => screenshot::save(&Level::load()?, file.as_ref()),
        [flag, file] if flag == "--record" => window::play()?.save(file.as_ref()),
        [flag, file] if flag == "--replay" => replay(&Level::load()?, file.as_ref()),
        _ => Err("usage: demo-game [--screenshot FILE | --record FILE | --replay FILE]".into()),
    }
}

/// Shows what it can without a window: a picture, and a lap in words.
fn exhibit(level: &Level) -> Result {
    let file = env::current_exe()?.with_extension("png");
    match screenshot::save(level, &file) {
        Ok(()) => println!("Drew the start to {} instead.", file.display()),
        Err(why) => println!("Cannot draw to a file either: {why}"),
    }
    println!("The computer drives a lap:");
    let mut race = Race::new(level);
    while race.laps.is_empty() && race.seconds() < 60.0 {
        if let Some(event) = race.step(level, None) {
            println!("{event}");
        }
    }
    println!("It is in place {} of {}.", race.rank, race.cars.len());
    Ok(())
}

/// Says what happens, and where the car is at each change of keys.
fn replay(level: &Level, file: &Path) -> Result {
    let mut race = Race::new(level);
    for (steps, keys) in Recording::load(file)?.0 {
        let events = (0..steps).filter_map(|_| race.step(level, Some(input::controls(&keys))));
        events.for_each(|event| println!("{event}"));
        let (seconds, car) = (race.seconds(), &race.cars[0]);
        let (speed, [x, _, z]) = (car.kilometres_per_hour(), car.position.to_array());
        println!("{seconds:6.2} s {speed:3.0} km/h at {x:.1} {z:.1}");
    }
    Ok(())
}

fn write(file: &Path, bytes: &[u8]) -> Result {
    fs::write(file, bytes).map_err(|why| format!("cannot write {}: {why}", file.display()).into())
}
