//! What 10,000 assets cost a running game, beside `include_dir`, and what they cost each code edit.

use asset_tests::Game;

use crate::inputs::{fill, without_pipeline};
use crate::measure::{median, time};
use crate::report::{Figure, Target, compare};

const MAIN: &str = r#"
    use std::hint::black_box;
    static ALL: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/assets");
    fn nanoseconds(calls: usize, mut call: impl FnMut(usize)) -> f64 {
        let start = std::time::Instant::now();
        (0..calls).for_each(&mut call);
        start.elapsed().as_secs_f64() * 1e9 / calls as f64
    }
    let paths: Vec<&str> = assets::folder().walk().map(AnyHandle::as_str).collect();
    let path = |call: usize| black_box(paths[call * 7919 % paths.len()]);
    let get = nanoseconds(100_000_000, |_| _ = black_box(black_box(assets::d7::F700_BIN).get().bytes()));
    let ours = nanoseconds(1_000_000, |call| _ = black_box(assets::find::<Bytes>(path(call)).unwrap()));
    let theirs = nanoseconds(2_000, |call| _ = black_box(ALL.get_file(path(call)).unwrap()));
    println!("get: {get:.1} ns");
    println!("find: {ours:.0} ns, include_dir's get_file: {theirs:.0} ns, ratio {:.0}", theirs / ours);"#;

fn game() -> Game {
    let game = Game::new("bench-handles");
    fill(&game, 10_000, 16);
    game
}

pub fn constants() {
    let game = game();
    let empty = without_pipeline(Game::new("bench-empty"), "");
    empty.write("src/main.rs", "fn main() {}");
    game.main("assets::d0::F0_BIN.get();");
    for command in ["build", "check"] {
        let [ours, floor] = [&game, &empty].map(|game| {
            game.cargo(command);
            median((0..5).map(|run| {
                let edit = format!("fn main() {{ println!(\"{run}\");");
                game.write("src/main.rs", game.read("src/main.rs").replace("fn main() {", &edit));
                time(|| drop(game.cargo(command)))
            }))
        });
        let target = Target::Within(1.0 + 0.3 / floor.value());
        compare(
            &format!("cargo {command} after a code edit"),
            ours,
            "an empty crate",
            floor,
            target,
        );
    }
}

pub fn lookups() {
    let game = game();
    game.depend("include_dir = \"0.7\"");
    game.main(MAIN);
    println!("{}", game.run("--release"));
}
