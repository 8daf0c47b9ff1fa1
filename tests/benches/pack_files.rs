//! Opening a pack file of any size, and the time from a game's start to a model that is ready to
//! upload.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use asset_tests::samples::noise;
use asset_tests::{Game, corpus, files};

use crate::inputs::without_pipeline;
use crate::measure::{Bytes, CLI, in_turns};
use crate::report::{Figure, Target, compare};

const EMBEDDED: &str = "--release";
const PACKED: &str = "--release --features asset-runtime/pack-files";

const PRODUCT_SIZE: u64 = 1 << 20;

/// Prints the nanoseconds that opening takes, and the resident kilobytes after using four products.
const OPEN: &str = r#"
    let start = std::time::Instant::now();
    assets::folder().pack_file().unwrap().open().unwrap();
    let time = start.elapsed().as_nanos();
    let all: Vec<Handle<Bytes>> = assets::folder().iter().collect();
    let used: Vec<Bytes> = (0..4).map(|it| all[it * all.len() / 4].get()).collect();
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    println!("{time} {}", status.split_whitespace().skip_while(|it| *it != "VmRSS:").nth(1).unwrap());
    drop(used);"#;

const OURS: &str = r#"
    use std::hint::black_box;
    let model = assets::FLIGHTHELMET_GLTF.get();
    black_box((model.vertex_bytes(), model.index_bytes()));
    let slots = model.materials().flat_map(|material| material.textures());
    let textures: Vec<Texture> = slots.map(|slot| slot.texture.get()).collect();
    textures.iter().flat_map(Texture::levels).for_each(|level| drop(black_box(level.pixels())));"#;

/// It makes no mips and compresses nothing.
const THEIRS: &str = r#"
    use std::hint::black_box;
    let folder = std::path::Path::new("assets");
    let gltf::Gltf { document, blob } = gltf::Gltf::open(folder.join("FlightHelmet.gltf")).unwrap();
    let buffers = gltf::import_buffers(&document, Some(folder), blob).unwrap();
    for primitive in document.meshes().flat_map(|mesh| mesh.primitives()) {
        let reader = primitive.reader(|buffer| Some(&buffers[buffer.index()]));
        black_box(reader.read_positions().map(Vec::from_iter));
        black_box(reader.read_normals().map(Vec::from_iter));
        black_box(reader.read_tangents().map(Vec::from_iter));
        black_box(reader.read_tex_coords(0).map(|it| Vec::from_iter(it.into_f32())));
        black_box(reader.read_indices().map(|it| Vec::from_iter(it.into_u32())));
    }
    let images = document.images().map(|image| match image.source() {
        gltf::image::Source::Uri { uri, .. } => image::open(folder.join(uri)).unwrap().into_rgba8(),
        gltf::image::Source::View { .. } => unreachable!(),
    });
    let _images = black_box(Vec::from_iter(images));"#;

/// Tells when the model was ready, so that ending the process does not count.
const READY: &str = r#"print!("{}", std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos());"#;

/// Needs 5 GB of disk for a few minutes.
pub fn five_gigabytes() {
    let [small, large] = [5, 5000].map(|count| {
        let game = Game::new(&format!("bench-pack-{count}"));
        game.main(OPEN);
        add_sparse_assets(&game, count);
        let program = ship(&game);
        (game, program)
    });
    let figure = |(game, program): &(Game, PathBuf), index: usize| -> u64 {
        succeed(&mut game.command(program)).split_whitespace().nth(index).unwrap().parse().unwrap()
    };
    let [ours, theirs] = in_turns(101, [&|| figure(&large, 0), &|| figure(&small, 0)]);
    let [ours, theirs] = [ours, theirs].map(Duration::from_nanos);
    compare("opening a pack file of 5 GB", ours, "one of 5 MB", theirs, Target::Within(1.2));
    let [ours, theirs] = [&large, &small].map(|game| Bytes(figure(game, 1) << 10));
    compare("memory after using 4 MB of it", ours, "one of 5 MB", theirs, Target::Within(2.0));
}

pub fn helmet() {
    let Some(helmet) = corpus("highpoly-flight-helmet") else { return };
    let peers = "gltf = \"1.4\"\nimage = { version = \"0.25\", default-features = false }";
    let peer = without_pipeline(Game::new("bench-helmet-gltf"), peers);
    peer.write("src/main.rs", format!("fn main() {{ {THEIRS} {READY} }}"));
    let empty = without_pipeline(Game::new("bench-helmet-empty"), "");
    empty.write("src/main.rs", format!("fn main() {{ {READY} }}"));
    let game = Game::new("bench-helmet");
    game.main(&[OURS, READY].concat());
    [&peer, &game].iter().for_each(|game| game.copy(&helmet, "assets"));

    let embedded = game.path("embedded");
    fs::copy(game.build(EMBEDDED), &embedded).unwrap();
    let (packed, gltf, empty_program) = (ship(&game), peer.build(EMBEDDED), empty.build(EMBEDDED));
    // Cargo's library path would slow every start.
    let run = |program: &Path| {
        let mut command = Command::new(program);
        command.env_clear().current_dir(peer.path(""));
        let start = UNIX_EPOCH.elapsed().unwrap();
        Duration::from_nanos(succeed(&mut command).parse().unwrap()) - start
    };
    let [packed, embedded, gltf, floor] = in_turns(
        101,
        [&|| run(&packed), &|| run(&embedded), &|| run(&gltf), &|| run(&empty_program)],
    );
    compare(
        "the helmet from a pack file, checked",
        packed,
        "gltf and image",
        gltf,
        Target::Ahead(50.0),
    );
    compare("the helmet, embedded", embedded, "gltf and image", gltf, Target::Ahead(50.0));
    println!("Each includes starting a process, which takes {}.", floor.text());
}

/// Neither the sources nor their copies in the cache take any room.
fn add_sparse_assets(game: &Game, count: u64) {
    for index in 0..count {
        let mut file = File::create(game.path(&format!("assets/{index}.bin"))).unwrap();
        file.write_all(&noise(index, 16)).and_then(|()| file.set_len(PRODUCT_SIZE)).unwrap();
    }
    succeed(game.command(&*CLI).args(["check", "--root", "assets"]));
    for blob in files(&game.path("../cache/blobs")) {
        succeed(Command::new("fallocate").arg("--dig-holes").arg(blob));
    }
}

/// Puts the game and its pack file in a folder of their own, and returns the program there.
fn ship(game: &Game) -> PathBuf {
    let built = game.build(PACKED);
    let name = built.file_name().unwrap().to_str().unwrap();
    game.copy(&built, "dist");
    let program = game.path("dist").join(name);
    fs::set_permissions(&program, built.metadata().unwrap().permissions()).unwrap();
    game.cargo(&format!("clean --release --package {name}"));
    succeed(game.command(&*CLI).args(["build", "--out", "dist"]).args(PACKED.split(' ')));
    program
}

/// Returns what it printed.
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
