//! Source files to KTX2 with mips: our command beside `ctt` and the bare ASTC encoder, and what
//! each `quality` costs and gives.
//!
//! An argument picks one part: `bc7`, `bc5`, `astc`, `quality` or `memory`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Instant;
use std::{fs, thread};

use asset_tests::pictures::{level, paint, png, psnr};
use asset_tests::{Project, cli, corpus, files, tool};
use ctt_astcenc::bindings::{astcenc_image, astcenc_type_ASTCENC_TYPE_U8};
use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle, config_init};
use image::RgbaImage;

const SETS: [&str; 3] = ["textures-khronos", "textures-waterbottle", "textures-godot"];
/// One picture that is mostly flat, and two that are detailed.
const SAMPLES: [&str; 3] = ["WaterBottle_baseColor", "wool_albedo", "rock_albedo"];
const RUNS: usize = 3;

fn main() {
    let Some(sets) = SETS.into_iter().map(corpus).collect::<Option<Vec<_>>>() else { return };
    let sources: Vec<Source> = sets.iter().flat_map(|set| Source::all_in(set)).collect();
    let (normals, colors): (Vec<&Source>, Vec<&Source>) =
        sources.iter().partition(|source| source.name().contains("nor"));
    let sample = |name| *colors.iter().find(|source| source.name().starts_with(name)).unwrap();
    let samples = SAMPLES.map(sample);

    let part = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let is_wanted = |name| part.as_deref().is_none_or(|part| part == name);
    let cli = cli();
    if is_wanted("bc7") {
        let arguments = ["-f", "bc7e_bc7", "--bc7e-opts", "perceptual=false"];
        against_ctt(&cli, &colors, r#"format: "bc7""#, &arguments, 4);
        against_ctt(&cli, &samples, r#"format: "bc7""#, &arguments, 4);
    }
    if is_wanted("bc5") {
        let arguments = ["-f", "bc5", "--input-color-space", "linear"];
        against_ctt(&cli, &normals, r#"format: "bc5", role: "normal""#, &arguments, 2);
    }
    if is_wanted("astc") {
        against_astcenc(&cli, &samples);
    }
    if is_wanted("quality") {
        qualities(&cli, &samples);
    }
    if is_wanted("memory") {
        memory(&cli);
    }
}

struct Source {
    path: PathBuf,
    pixels: RgbaImage,
}

impl Source {
    /// The images of a set, but for one small icon that it holds in several formats.
    fn all_in(set: &Path) -> Vec<Self> {
        let paths =
            files(set).into_iter().filter(|path| !path.parent().unwrap().ends_with("formats"));
        paths
            .filter_map(|path| Some(Self { pixels: image::open(&path).ok()?.into_rgba8(), path }))
            .collect()
    }

    fn name(&self) -> &str {
        self.path.file_name().unwrap().to_str().unwrap()
    }

    /// Of the top level. Where the source has alpha, that counts too, and colour counts as far as it
    /// is visible: `ctt` does not keep what is not.
    fn psnr(&self, ktx2: &[u8], channels: usize) -> f64 {
        let is_opaque = self.pixels.pixels().all(|pixel| pixel[3] == 255);
        let cooked = level(ktx2, 0);
        if is_opaque {
            return psnr(&cooked, &self.pixels, channels.min(3));
        }
        let visible = |picture: &RgbaImage| {
            paint(picture.dimensions().into(), |x, y| {
                let ([r, g, b, a], weight) = (picture[(x, y)].0, u32::from(self.pixels[(x, y)][3]));
                let [r, g, b] =
                    [r, g, b].map(|code| ((u32::from(code) * weight + 127) / 255) as u8);
                [r, g, b, a]
            })
        };
        psnr(&visible(&cooked), &visible(&self.pixels), channels)
    }
}

fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn fastest(run: impl FnMut() -> f64) -> f64 {
    std::iter::repeat_with(run).take(RUNS).fold(f64::INFINITY, f64::min)
}

fn run(command: &mut Command) {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    assert!(status.success(), "{command:?}");
}

fn exporting<'a>(cli: &'a mut Command, project: &Project) -> &'a mut Command {
    cli.args(["assets", "build", "--root"]).arg(project.root());
    cli.arg("--out").arg(project.beside("out")).arg("--cache").arg(project.beside("cache"))
}

/// One run of our command with an empty cache: its time, and each source's product.
fn cook(cli: &Path, sources: &[&Source], settings: &str) -> (f64, Vec<Vec<u8>>) {
    let project = Project::new();
    sources.iter().for_each(|source| project.write(source.name(), fs::read(&source.path).unwrap()));
    project.write("build.rhai", format!(r#"settings("*", #{{ mips: true, {settings} }});"#));
    let time = seconds(|| run(exporting(&mut Command::new(cli), &project)));

    let out = project.beside("out");

    let index: serde_json::Value =
        serde_json::from_slice(&fs::read(out.join("assets.json")).unwrap()).unwrap();
    let product = |source: &&Source| {
        let asset =
            index["assets"].as_array().unwrap().iter().find(|asset| asset["path"] == source.name());
        fs::read(out.join(asset.unwrap()["file"].as_str().unwrap())).unwrap()
    };
    (time, sources.iter().map(product).collect())
}

/// Works through `items` on as many threads as there are cores.
fn on_every_core<T: Send, S>(
    items: Vec<T>,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) + Sync,
) {
    let items = Mutex::new(items.into_iter());
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                let mut state = state();
                std::iter::from_fn(|| items.lock().unwrap().next())
                    .for_each(|item| work(&mut state, item));
            });
        }
    });
}

fn against_ctt(
    cli: &Path,
    sources: &[&Source],
    settings: &str,
    arguments: &[&str],
    channels: usize,
) {
    let Some(ctt) = tool("ctt") else { return };
    let folder = tempfile::tempdir().unwrap();
    let output = |source: &Source| folder.path().join(source.name()).with_extension("ktx2");
    let convert = |source: &Source| {
        let mut command = Command::new(&ctt);
        command.arg(&source.path).arg("-o").arg(output(source));
        run(command.args(["--mipmap", "--quality", "very-fast"]).args(arguments));
    };
    let in_turn = fastest(|| seconds(|| sources.iter().copied().for_each(convert)));
    let together = fastest(|| {
        seconds(|| on_every_core(sources.to_vec(), || (), |(), source| convert(source)))
    });
    let ours = fastest(|| cook(cli, sources, settings).0);
    let one_by_one =
        fastest(|| sources.iter().map(|&source| cook(cli, &[source], settings).0).sum());

    let products = cook(cli, sources, settings).1;
    let leads = sources.iter().zip(products).map(|(source, product)| {
        let theirs = source.psnr(&fs::read(output(source)).unwrap(), channels);
        (source.psnr(&product, channels) - theirs, source.name())
    });
    let mut leads: Vec<(f64, &str)> = leads.collect();
    leads.sort_by(|a, b| a.0.total_cmp(&b.0));
    let ((worst, name), (median, _)) = (leads[0], leads[leads.len() / 2]);

    println!("{settings}: {} files in {ours:.2} s", sources.len());
    println!("  {:.2}x ctt, one file after another ({in_turn:.2} s)", in_turn / ours);
    println!("  {:.2}x ctt, a process on each core ({together:.2} s)", together / ours);
    println!(
        "  {:.2}x when we too start a process for each file ({one_by_one:.2} s)",
        in_turn / one_by_one
    );
    println!("  PSNR against ctt: {median:+.2} dB at the median, {worst:+.2} dB at worst ({name})");
}

/// The bare encoder gets every level ready made, and writes no file.
fn against_astcenc(cli: &Path, sources: &[&Source]) {
    const BAND_ROWS: usize = 16;

    let lossless = cook(cli, sources, r#"format: "lossless""#).1;
    let levels = sources.iter().zip(&lossless).flat_map(|(source, product)| {
        (0..=source.pixels.width().ilog2()).map(|index| level(product, index))
    });
    let levels: Vec<RgbaImage> = levels.collect();
    let bands = levels.iter().flat_map(|level| {
        level.chunks(level.width() as usize * 4 * BAND_ROWS).map(|band| (level.width(), band))
    });
    let bands: Vec<(u32, &[u8])> = bands.collect();

    let config =
        || config_init(Profile::LdrSrgb, 4, 4, 1, Preset::Medium, Flags::SELF_DECOMPRESS_ONLY);
    let context = || Context::new(&config().unwrap()).unwrap();
    let encode = |context: &mut Context, (width, band): (u32, &[u8])| {
        let mut slices = [band.as_ptr().cast_mut().cast()];
        let mut image = astcenc_image {
            dim_x: width,
            dim_y: band.len() as u32 / 4 / width,
            dim_z: 1,
            data_type: astcenc_type_ASTCENC_TYPE_U8,
            data: slices.as_mut_ptr(),
        };
        context.compress(&mut image, Swizzle::IDENTITY, &mut vec![0; band.len().max(16)]).unwrap();
    };
    let bare = fastest(|| seconds(|| on_every_core(bands.clone(), context, encode)));
    let ours = fastest(|| cook(cli, sources, r#"format: "astc4x4""#).0);
    println!(
        "astc4x4: {ours:.2} s, {:+.1}% on the bare encoder's {bare:.2} s",
        (ours / bare - 1.0) * 100.0
    );
}

fn qualities(cli: &Path, sources: &[&Source]) {
    let megapixels =
        sources.iter().map(|source| source.pixels.pixels().len()).sum::<usize>() as f64 / 1e6;
    println!("| Format | `quality` | Megapixels a second | PSNR, dB |\n| --- | --- | --- | --- |");
    const ALL: &[&str] = &["fast", "default", "best"];
    for (format, qualities) in
        [("bc7", ALL), ("astc4x4", ALL), ("etc2", &["default"]), ("bc1", &["default"])]
    {
        for quality in qualities {
            let (time, products) =
                cook(cli, sources, &format!(r#"format: "{format}", quality: "{quality}""#));
            let each =
                sources.iter().zip(products).map(|(source, product)| source.psnr(&product, 4));
            let each: Vec<String> = each.map(|psnr| format!("{psnr:.1}")).collect();
            println!(
                "| `{format}` | `{quality}` | {:.1} | {} |",
                megapixels / time,
                each.join(" / ")
            );
        }
    }
}

/// The products come to 4.5 GB, in the cache and again in the output.
fn memory(cli: &Path) {
    const COUNT: u8 = 200;

    let Some(time) = tool("time") else { return };
    let project = Project::new();
    let picture = paint([4096; 2], |x, y| [(x / 64) as u8, (y / 64) as u8, 0, 255]);
    for index in 0..COUNT {
        let mut distinct = picture.clone();
        distinct[(0, 0)][2] = index;
        project.write(&format!("{index}.png"), png(distinct));
    }
    project.write("build.rhai", r#"settings("*", #{ format: "bc7", mips: true });"#);

    let mut command = Command::new(time);
    let output = exporting(command.args(["--format", "%M"]).arg(cli), &project).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let said = String::from_utf8(output.stderr).unwrap();
    let kilobytes: u32 = said.lines().last().unwrap().parse().unwrap();
    println!("{COUNT} textures of 4096 px: {} MB at the peak", kilobytes / 1024);
}
