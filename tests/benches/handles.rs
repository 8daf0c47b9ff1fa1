//! What 10,000 assets cost a running game, beside `include_dir`.

use asset_tests::Game;

use crate::inputs::fill;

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

pub fn lookups() {
    let game = Game::new("bench-handles").optimised();
    fill(&game, 10_000, 16);
    game.depend("include_dir = \"0.7\"");
    game.main(MAIN);
    println!("{}", game.run("--release"));
}
