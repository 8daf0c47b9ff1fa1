//! What a developer waits for in a live build, beside a sealed one.

use std::time::Duration;
use std::{fs, thread};

use asset_tests::samples::{gltf, png};
use asset_tests::{Game, Probe};

use crate::inputs::{fill, picture, shader};
use crate::measure::{median, time};
use crate::report::{Target, compare};

/// Gives a file's content for each number.
type Content<'a> = &'a dyn Fn(u64) -> Vec<u8>;

const LIVE: &str = "--features dev";

pub fn first_texture() {
    let game = Game::new("bench-first-texture").optimised();
    let file = picture(2048, 0);
    // Bytes after the end of a PNG leave the picture alone, and make it another file to cook.
    (0..200).for_each(|index| game.asset(&format!("t{index}.png"), [&file[..], &[index]].concat()));
    let [live, sealed] = [LIVE, ""].map(|flags| {
        game.asset("build.rhai", r#"shun("*.png");"#);
        drop(Probe::start(&game, flags));
        game.asset("build.rhai", r#"settings("*.png", #{ format: "gpu", mips: true });"#);
        let _ = fs::remove_dir_all(game.path("../cache"));
        time(|| {
            assert_eq!(Probe::launch(&game, &game.build(flags)).ask("size t0.png"), "2048x2048")
        })
    });
    compare("the first of 200 textures of 2048 px", live, "sealed", sealed, Target::None);
}

pub fn saves() {
    saves_among(2000, 128 << 10);
    saves_among(20_000, 1 << 10);
}

fn saves_among(files: u64, size: usize) {
    let game = Game::new("bench-saves").optimised();
    fill(&game, files, size);
    let script =
        |n| format!("fn export_products(scene, manifest, out) {{ out.data(\"n\", {n}); }}");
    let rules =
        |n| format!("scene_script(\"*.gltf\", \"ship.rhai\"); generate(\"n.txt\", || \"{n}\");");
    let cases: [(&str, &str, Content); 4] = [
        ("main.wgsl", "main.wgsl", &|n| shader(n).into()),
        ("ship.rhai", "ship.gltf#n", &|n| script(n).into()),
        ("sprite.png", "sprite.png", &|n| picture(512, n)),
        ("build.rhai", "n.txt", &|n| rules(n).into()),
    ];
    cases.iter().for_each(|(file, _, content)| game.asset(file, content(0)));
    game.asset("ship.gltf", gltf("hull.png", 10497));
    game.asset("hull.png", png(4, 4, [0; 3]));

    let mut probe = Probe::start(&game, LIVE);
    print!("save to changes(), {files} files:");
    for (file, asset, content) in cases {
        probe.ask(&format!("digest {asset}"));
        let wait = median((1..10).map(content).map(|content| {
            thread::sleep(Duration::from_millis(300));
            probe.ask("changes");
            time(|| {
                game.asset(file, content);
                probe.changes(&[asset]);
            })
        }));
        print!(" {file} {wait:.0?}");
    }
    println!();

    drop(probe);
    for (mode, flags) in [("live", LIVE), ("sealed", "")] {
        game.build(flags);
        let build = median((10..13).map(|n| {
            game.asset("main.wgsl", shader(n));
            time(|| drop(game.build(flags)))
        }));
        println!("  cargo build after such a save, {mode}: {build:.2?}");
    }
}

pub fn memory() {
    let game = Game::new("bench-memory").optimised();
    let mut picture = image::RgbImage::new(2048, 2048);
    let mut save = |n: u32| {
        picture.put_pixel(n, 0, image::Rgb([255; 3]));
        picture.save(game.path("../next.png")).unwrap();
        fs::rename(game.path("../next.png"), game.path("assets/a.png")).unwrap();
    };
    save(0);
    game.asset("a.png.asset.toml", "format = \"bc7\"\nquality = \"fast\"");
    let mut probe = Probe::start(&game, LIVE);
    let megabytes = |process: u32| {
        let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() / 1024
    };
    probe.ask("size a.png");
    for reload in 1..=1000 {
        save(reload);
        probe.changes(&["a.png"]);
        if [10, 100, 500, 1000].contains(&reload) {
            let [game, cooker] = [probe.id(), probe.children()[0]].map(megabytes);
            println!(
                "after {reload} reloads of a 4 MB texture: game {game} MB, cooker {cooker} MB"
            );
        }
    }
    fs::remove_dir_all(game.path("../cache")).unwrap();
}
