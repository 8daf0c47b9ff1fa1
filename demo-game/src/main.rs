//! A race track at dusk, drawn with wgpu from typed asset handles.
//!
//! [`world`] turns assets into frames, and [`renderer`] draws them. Run with `--features dev` and
//! save anything in `assets/` to see it change.

mod renderer;
mod screenshot;
mod window;
mod world;

use std::env;
use std::path::Path;
use std::process::ExitCode;

use world::World;

asset_macros::include_assets!(mod assets);

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let result = match &Vec::from_iter(env::args_os().skip(1))[..] {
        [] => show(),
        [flag, file] if flag == "--screenshot" => screenshot::save(Path::new(file)),
        _ => Err("usage: demo-game [--screenshot FILE]".into()),
    };
    result
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Shows the race in a window, or else in a file, or else in words.
fn show() -> Result {
    let world = World::load()?;
    let Err(why) = window::run() else { return Ok(()) };
    println!("Cannot open a window: {why}");

    let file = env::current_exe()?.with_extension("png");
    match screenshot::save(&file) {
        Ok(()) => println!("Drew the race to {} instead.", file.display()),
        Err(why) => println!("Cannot draw to a file either: {why}\n{}", world.frame(0.0, 1.0)),
    }
    Ok(())
}
