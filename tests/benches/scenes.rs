//! Times the geometry of the dungeon's props beside `gltfpack` and `assimp export`.
//!
//! Every tool gets the same files, in which one pixel stands in for the texture, and no tool
//! compresses that for the GPU. We start each run with no cache. The peers take a process for each
//! file.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use asset_tests::{CacheUse, cli, corpus, glb_chunks, tool};

const RUNS: usize = 15;

fn main() {
    let Some(dungeon) = corpus("kaykit-dungeon") else { return };
    let (Some(gltfpack), Some(assimp)) = (tool("gltfpack"), tool("assimp")) else { return };
    let (cli, pixel) = (cli(), one_pixel_png());

    let glbs = tempfile::tempdir().unwrap();
    for file in files(&dungeon.join("gltf"), "glb") {
        let glb = with_image(&fs::read(&file).unwrap(), &pixel);
        fs::write(glbs.path().join(file.file_name().unwrap()), glb).unwrap();
    }
    compare(&cli, &files(glbs.path(), "glb"), "gltfpack", |source, product| {
        let mut command = Command::new(&gltfpack);
        command.arg("-i").arg(source).arg("-o").arg(product);
        command
    });

    let fbxs = tempfile::tempdir().unwrap();
    fs::write(fbxs.path().join("dungeon_texture.png"), &pixel).unwrap();
    for file in files(&dungeon.join("fbx"), "fbx") {
        fs::copy(&file, fbxs.path().join(file.file_name().unwrap())).unwrap();
    }
    compare(&cli, &files(fbxs.path(), "fbx"), "assimp export", |source, product| {
        let mut command = Command::new(&assimp);
        command.arg("export").arg(source).arg(product).arg("-fglb2");
        command
    });
}

fn compare(
    cli: &Path,
    sources: &[PathBuf],
    name: &str,
    peer: impl Fn(&Path, &Path) -> Command + Sync,
) {
    let root = sources[0].parent().unwrap();
    fs::write(root.join("build.rhai"), r#"settings("**", #{ format: "lossless" });"#).unwrap();
    let ours = |out: &Path| {
        let mut command = Command::new(cli);
        command.args(["assets", "build", "--root"]).arg(root);
        command.arg("--out").arg(out.join("out")).arg("--cache").arg(out.join("cache"));
        run(command);
    };
    let theirs = |out: &Path, at_once: usize| {
        let queue = Mutex::new(sources.iter());
        let next = || queue.lock().unwrap().next();
        thread::scope(|scope| {
            for _ in 0..at_once {
                scope.spawn(|| {
                    while let Some(source) = next() {
                        run(peer(
                            source,
                            &out.join(source.file_name().unwrap()).with_extension("glb"),
                        ));
                    }
                });
            }
        });
    };

    let cores = thread::available_parallelism().unwrap().get();
    let [ours, in_turn, at_once] =
        measure([&ours, &|out| theirs(out, 1), &|out| theirs(out, cores)]);
    println!("{} files, {cores} cores, the median of {RUNS} runs", sources.len());
    for (name, (time, cache)) in [
        ("cargo assets build".into(), ours),
        (format!("{name}, one at a time"), in_turn),
        (format!("{name}, {cores} at a time"), at_once),
    ] {
        let (share, ratio) = (ours.0.div_duration_f64(time), cache.ratio());
        println!(
            "  {name:30} {time:>8.1?}   we take {share:.2} of that   {ratio:.4} misses a triangle"
        );
    }
}

/// Takes turns, so that a busy moment hits all alike. Each run gets an empty folder.
fn measure<const N: usize>(tools: [&dyn Fn(&Path); N]) -> [(Duration, CacheUse); N] {
    let folders = tempfile::tempdir().unwrap();
    let folder = |tool: usize, run: usize| folders.path().join(format!("{tool}-{run}"));
    let mut times = [[Duration::ZERO; RUNS]; N];
    for run in 0..RUNS {
        for (tool, times) in times.iter_mut().enumerate() {
            fs::create_dir(folder(tool, run)).unwrap();
            let start = Instant::now();
            tools[tool](&folder(tool, run));
            times[run] = start.elapsed();
        }
    }
    std::array::from_fn(|tool| {
        let mut cache = CacheUse::default();
        files(&folder(tool, 0), "glb").iter().for_each(|file| cache.add(&fs::read(file).unwrap()));
        times[tool].sort();
        (times[tool][RUNS / 2], cache)
    })
}

fn run(mut command: Command) {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    assert!(status.success(), "{command:?} failed");
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files
        .map(|it| it.into_path())
        .filter(|it| it.extension().is_some_and(|it| it == extension))
        .collect()
}

fn one_pixel_png() -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(1, 1).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Overwrites the start of a GLB's image, and cuts its view short.
fn with_image(glb: &[u8], png: &[u8]) -> Vec<u8> {
    let (mut json, binary) = glb_chunks(glb);
    let mut binary = binary.to_vec();
    if let Some(view) = json["images"][0]["bufferView"].as_u64() {
        let view = &mut json["bufferViews"][view as usize];
        binary[view["byteOffset"].as_u64().unwrap() as usize..][..png.len()].copy_from_slice(png);
        view["byteLength"] = png.len().into();
    }
    let mut json = json.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let [whole, text, data] = [28 + json.len() + binary.len(), json.len(), binary.len()]
        .map(|length| (length as u32).to_le_bytes());
    [&glb[..8], &whole, &text, b"JSON", &json, &data, b"BIN\0", &binary].concat()
}
