//! What a developer waits for in a live build, beside a sealed one. Memory is read on Linux only.

use std::time::Duration;
use std::{fs, thread};

use asset_tests::samples::{gltf, noise, png};
use asset_tests::timing::{fill, median, time};
use asset_tests::{Game, Probe};

/// Gives a file's content for each number.
type Content<'a> = &'a dyn Fn(u64) -> Vec<u8>;

const LIVE: &str = "--features dev";

/// A picture with smooth shapes and some grain, which no other seed gives.
fn picture(side: u32, seed: u64) -> Vec<u8> {
    let grain = noise(seed, (side * side) as usize);
    let pixel = |x: u32, y: u32| {
        let grain = u32::from(grain[(y * side + x) as usize] % 8);
        image::Rgb([x / 9, y / 9, (x ^ y) / 11].map(|value| (value + grain) as u8))
    };
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_fn(side, side, pixel)
        .write_to(&mut file, image::ImageFormat::Png)
        .unwrap();
    file.into_inner()
}

fn first_texture() {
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
    let ratio = sealed.div_duration_f64(live);
    println!(
        "first of 200 textures of 2048 px: live {live:.2?}, sealed {sealed:.2?}, ratio {ratio:.1}"
    );
}

fn saves(files: u64, size: usize) {
    let game = Game::new("bench-saves").optimised();
    fill(&game, files, size);
    let shader =
        |n| format!("@fragment fn main() -> @location(0) vec4f {{ return vec4f({n}.0); }}");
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

fn memory() {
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

fn main() {
    let chosen = std::env::args().nth(1).filter(|argument| !argument.starts_with('-'));
    let runs = |part| chosen.as_deref().is_none_or(|chosen| chosen == part);
    if runs("first") {
        first_texture();
    }
    if runs("saves") {
        saves(2000, 128 << 10);
        saves(20_000, 1 << 10);
    }
    if runs("memory") && cfg!(target_os = "linux") {
        memory();
    }
}
