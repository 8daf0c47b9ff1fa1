//! Source files to KTX2 with mips, from an empty cache, beside `ctt` and the bare encoders.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, thread};

use asset_tests::pictures::{level, paint, psnr};
use asset_tests::{Project, corpus, files, tool};
use ctt_astcenc::bindings::{astcenc_image, astcenc_type_ASTCENC_TYPE_U8};
use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle, config_init};
use image::RgbaImage;

use crate::measure::{
    Bytes, Cost, cold_export, cores, cost, cost_of_each, emptied, in_turns, time,
};
use crate::report::{Figure, Target, compare};

const RUNS: usize = 3;

/// A format, as each side asks for it, and the pictures that it is tried on.
pub struct Format {
    settings: &'static str,
    pub ctt: &'static str,
    channels: usize,
    takes: fn(&str) -> bool,
}

pub const BC7: Format = Format {
    settings: r#"format: "bc7""#,
    ctt: "--mipmap --quality very-fast -f bc7e_bc7 --bc7e-opts perceptual=false",
    channels: 4,
    takes: |name| !is_normal_map(name),
};
pub const BC5: Format = Format {
    settings: r#"format: "bc5", role: "normal""#,
    ctt: "--mipmap --quality very-fast -f bc5 --input-color-space linear",
    channels: 2,
    takes: is_normal_map,
};
const ASTC: Format = Format {
    settings: r#"format: "astc4x4""#,
    ctt: "--mipmap --quality basic -f astc_4x4",
    channels: 4,
    takes: is_sample,
};
const ETC2: Format = Format { settings: r#"format: "etc2""#, ctt: "--mipmap -f etc2_rgba", ..BC7 };

fn is_normal_map(name: &str) -> bool {
    name.contains("nor")
}

/// One picture that is mostly flat, and two that are detailed.
fn is_sample(name: &str) -> bool {
    ["WaterBottle_baseColor", "wool_albedo", "rock_albedo"].iter().any(|it| name.starts_with(it))
}

pub fn bc7() {
    beside_ctt("BC7", &BC7, 2.0);
}

pub fn bc5() {
    beside_ctt("BC5", &BC5, 2.0);
}

pub fn astc() {
    let Some((set, ours)) = beside_ctt("ASTC 4x4", &ASTC, 1.0) else { return };
    let config =
        || config_init(Profile::LdrSrgb, 4, 4, 1, Preset::Medium, Flags::SELF_DECOMPRESS_ONLY);
    let context = || Context::new(&config().unwrap()).unwrap();
    let bare = bare(&set, context, |context, Band { texels, size: [dim_x, dim_y], .. }, out| {
        let mut slices = [texels.as_ptr().cast_mut().cast()];
        let (data_type, data) = (astcenc_type_ASTCENC_TYPE_U8, slices.as_mut_ptr());
        let mut image = astcenc_image { dim_x, dim_y, dim_z: 1, data_type, data };
        context.compress(&mut image, Swizzle::IDENTITY, out).unwrap();
    });
    compare("  all of that", ours.wall, "astcenc alone", bare, Target::Within(1.1));
}

pub fn etc2() {
    let Some((set, ours)) = beside_ctt("ETC2", &ETC2, 1.0) else { return };
    let encode =
        |(): &mut (), Band { texels, size: [width, height], is_opaque }: Band, out: &mut [u8]| {
            let surface = ctt_etcpak::Surface::new(texels, width, height);
            if is_opaque {
                ctt_etcpak::etc2_rgb::compress_blocks_into(
                    &surface,
                    true,
                    &mut out[..texels.len() / 8],
                );
            } else {
                ctt_etcpak::etc2_rgba::compress_blocks_into(&surface, true, out);
            }
        };
    // This encoder takes less time than reading its input does.
    let decode = |(): &mut (), name: &String| drop(set.source(name));
    let [decoding] = in_turns(RUNS, [&|| on_every_core(set.names.iter(), || (), decode)]);
    let floor = decoding + bare(&set, || (), encode);
    compare("  all of that", ours.wall, "`image` and etcpak alone", floor, Target::Within(1.1));
}

fn beside_ctt(name: &str, format: &Format, lead: f64) -> Option<(Set, Cost)> {
    let (set, ctt) = (Set::new(format)?, tool("ctt")?);
    let [ours, theirs] =
        in_turns(RUNS, [&|| set.cook(format.settings), &|| set.convert(&ctt, format)]);
    let what = format!("{name}, {} files", set.names.len());
    compare(&what, ours, "ctt", theirs, Target::Ahead(lead));
    Some((set, ours))
}

/// Rows of RGBA, in whole blocks.
struct Band<'a> {
    texels: &'a [u8],
    size: [u32; 2],
    /// Of the whole picture.
    is_opaque: bool,
}

/// An encoder's time on every core. It gets each level ready made, in bands of whole blocks, and
/// writes no file.
fn bare<S>(
    set: &Set,
    state: impl Fn() -> S + Sync,
    encode: impl Fn(&mut S, Band, &mut [u8]) + Sync,
) -> Duration {
    const BAND_ROWS: usize = 16;

    set.cook(r#"format: "lossless""#);
    let mut levels = Vec::new();
    for product in set.products() {
        let count = ktx2::Reader::new(&product).unwrap().header().level_count;
        let is_opaque = level(&product, 0).pixels().all(|texel| texel[3] == u8::MAX);
        levels.extend((0..count).map(|index| (level(&product, index), is_opaque)));
    }
    levels.retain(|(level, _)| level.width() % 4 == 0 && level.height() % 4 == 0);

    let bands = levels.iter().flat_map(|&(ref level, is_opaque)| {
        let width = level.width();
        level.chunks(width as usize * 4 * BAND_ROWS).map(move |texels| Band {
            texels,
            size: [width, texels.len() as u32 / 4 / width],
            is_opaque,
        })
    });
    let work = |state: &mut S, band: Band| {
        let mut out = vec![0; band.texels.len() / 4];
        encode(state, band, &mut out);
    };
    in_turns(RUNS, [&|| on_every_core(bands.clone(), &state, work)])[0]
}

/// The time that threads, each with its own `state`, take to share out `items`.
fn on_every_core<S, T>(
    items: impl Iterator<Item = T> + Send,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) + Sync,
) -> Duration {
    let items = Mutex::new(items);
    let thread = || {
        let mut state = state();
        std::iter::from_fn(|| items.lock().unwrap().next()).for_each(|item| work(&mut state, item));
    };
    time(|| thread::scope(|scope| (0..cores()).for_each(|_| drop(scope.spawn(thread)))))
}

/// Shows that the rows of speed compare like with like.
pub fn psnr_beside_ctt() {
    for format in [BC7, BC5, ASTC, ETC2] {
        let (Some(set), Some(ctt)) = (Set::new(&format), tool("ctt")) else { return };
        set.cook(format.settings);
        set.convert(&ctt, &format);
        let leads = set.names.iter().zip(set.products()).map(|(name, ours)| {
            let (source, theirs) = (set.source(name), fs::read(set.converted(name)).unwrap());
            let [ours, theirs] = [ours, theirs].map(|it| source.psnr(&it, format.channels));
            (ours - theirs, name)
        });
        let mut leads: Vec<_> = leads.collect();
        leads.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ((worst, name), (median, _)) = (leads[0], leads[leads.len() / 2]);
        println!(
            "{:<40} beside ctt: {median:+.2} dB at the median, {worst:+.2} dB at worst ({name})",
            format.settings
        );
    }
}

/// What each `quality` costs and gives.
pub fn qualities() {
    const ALL: &[&str] = &["fast", "default", "best"];

    let Some(set) = Set::new(&ASTC) else { return };
    let sources: Vec<Source> = set.names.iter().map(|name| set.source(name)).collect();
    let megapixels = sources.iter().map(|it| it.pixels.pixels().len() as f64).sum::<f64>() / 1e6;
    println!("| Format | `quality` | Megapixels a second | PSNR, dB |\n| --- | --- | --- | --- |");
    for (format, qualities) in
        [("bc7", ALL), ("astc4x4", ALL), ("etc2", &["default"]), ("bc1", &["default"])]
    {
        for quality in qualities {
            let cost = set.cook(&format!(r#"format: "{format}", quality: "{quality}""#));
            let each = sources.iter().zip(set.products());
            let each: Vec<_> = each.map(|(it, ours)| format!("{:.1}", it.psnr(&ours, 4))).collect();
            let speed = megapixels / cost.value();
            println!("| `{format}` | `{quality}` | {speed:.1} | {} |", each.join(" / "));
        }
    }
}

/// The products come to 4.5 GB. The pictures are stripes, which take as much memory as any and
/// little time.
pub fn many_large() {
    const TGA_OF_4096_PX_IN_RUNS: [u8; 18] =
        [0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 0, 16, 24, 0];
    const RUN_OF_128_PX: u8 = 255;

    let rules = r#"settings("*", #{ format: "bc7", mips: true });"#;
    let project = Project::with(&[("build.rhai", rules)]);
    for index in 0..200 {
        let row: Vec<u8> = (0..32).flat_map(|run| [RUN_OF_128_PX, index, 8 * run, 0]).collect();
        let file = [&TGA_OF_4096_PX_IN_RUNS[..], &row.repeat(4096)].concat();
        project.write(&format!("{index}.tga"), file);
    }
    let peak = cost(&cold_export(&project)).peak;
    compare("200 textures of 4096 px", peak, "the limit", Bytes(2 << 30), Target::Ahead(1.0));
}

/// Pictures of the corpus, in a project.
struct Set {
    project: Project,
    names: Vec<String>,
}

impl Set {
    fn new(format: &Format) -> Option<Self> {
        let (project, mut names) = (Project::new(), Vec::new());
        for folder in ["textures-waterbottle", "textures-khronos", "textures-godot"] {
            for path in files(&corpus(folder)?) {
                let name = path.file_name().unwrap().to_str().unwrap();
                // That folder holds one small icon in several formats.
                let is_icon = path.parent().unwrap().ends_with("formats");
                if (format.takes)(name) && !is_icon && image::image_dimensions(&path).is_ok() {
                    project.copy(&path, "");
                    names.push(name.to_owned());
                }
            }
        }
        Some(Self { project, names })
    }

    fn source(&self, name: &str) -> Source {
        Source { pixels: image::open(self.project.root().join(name)).unwrap().into_rgba8() }
    }

    fn cook(&self, settings: &str) -> Cost {
        self.project
            .write("build.rhai", format!(r#"settings("*", #{{ mips: true, {settings} }});"#));
        cost(&cold_export(&self.project))
    }

    /// Those of the last [`Set::cook`], in the order of the names.
    fn products(&self) -> impl Iterator<Item = Vec<u8>> {
        let read = |file: &str| fs::read(self.project.beside("out").join(file)).unwrap();
        let index: serde_json::Value = serde_json::from_slice(&read("assets.json")).unwrap();
        self.names.iter().map(move |name| {
            let asset = index["assets"].as_array().unwrap().iter().find(|it| it["path"] == *name);
            read(asset.unwrap()["file"].as_str().unwrap())
        })
    }

    fn convert(&self, ctt: &Path, format: &Format) -> Cost {
        emptied(self.project.beside("theirs"));
        let jobs = self.names.iter().map(|name| {
            let paths = [self.project.root().join(name), "-o".into(), self.converted(name)];
            paths
                .into_iter()
                .map(OsString::from)
                .chain(format.ctt.split(' ').map(Into::into))
                .collect()
        });
        cost_of_each(ctt, jobs)
    }

    fn converted(&self, name: &str) -> PathBuf {
        self.project.beside("theirs").join(format!("{name}.ktx2"))
    }
}

struct Source {
    pixels: RgbaImage,
}

impl Source {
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
