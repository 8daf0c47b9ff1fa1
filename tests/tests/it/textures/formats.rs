//! The choice of format, and what each encoder gives.

use asset_runtime::{Filter, Sampler, Texture, TextureFormat as F, Wrap};
use asset_tests::pictures::{
    assert_near, assert_whole_gradient, file, gradient, level, paint, png, psnr,
};
use asset_tests::{corpus, target};
use image::{ImageBuffer, ImageFormat, Luma, Rgb, Rgb32FImage};

use super::{assert_refused, cook, project, size};

const LINUX: &str = "x86_64-unknown-linux-gnu";
const ANDROID: &str = "aarch64-linux-android";
const WEB: &str = "wasm32-unknown-unknown";

/// Each named format, and the channels that it holds.
const NAMED: &[(&str, usize)] = &[
    ("bc1", 3),
    ("bc3", 4),
    ("bc4", 1),
    ("bc5", 2),
    ("bc7", 4),
    #[cfg(feature = "mobile")]
    ("etc2", 4),
    #[cfg(feature = "mobile")]
    ("astc4x4", 4),
    #[cfg(feature = "mobile")]
    ("astc5x5", 4),
    #[cfg(feature = "mobile")]
    ("astc6x6", 4),
    #[cfg(feature = "mobile")]
    ("astc8x8", 4),
    #[cfg(feature = "mobile")]
    ("astc10x10", 4),
    #[cfg(feature = "mobile")]
    ("astc12x12", 4),
];

#[test]
fn gpu_goes_by_target_and_role() {
    let eight = png(gradient([8, 8]));
    let sixteen = png(ImageBuffer::from_pixel(8, 8, Luma([999_u16])));
    let float = file(Rgb32FImage::from_pixel(8, 8, Rgb([9.0; 3])), ImageFormat::Hdr);
    let mut cases = vec![
        (LINUX, &eight, "color", "BC7_SRGB_BLOCK"),
        (LINUX, &eight, "data", "BC7_UNORM_BLOCK"),
        (LINUX, &eight, "normal", "BC5_UNORM_BLOCK"),
        (LINUX, &float, "color", "BC6H_UFLOAT_BLOCK"),
        ("aarch64-apple-darwin", &eight, "color", "BC7_SRGB_BLOCK"),
        (ANDROID, &float, "color", "R16G16B16A16_SFLOAT"),
        (WEB, &eight, "color", "R8G8B8A8_SRGB"),
        (WEB, &eight, "normal", "R8G8B8A8_UNORM"),
        (WEB, &sixteen, "data", "R16G16B16A16_SFLOAT"),
        (WEB, &float, "color", "R16G16B16A16_SFLOAT"),
    ];
    if cfg!(feature = "mobile") {
        cases.push((ANDROID, &eight, "color", "ASTC_4x4_SRGB_BLOCK"));
        cases.push(("aarch64-apple-ios", &eight, "normal", "ASTC_4x4_UNORM_BLOCK"));
    }
    for (triple, source, role, expected) in cases {
        let project = project("a.png", source, &format!("format = 'gpu'; role = '{role}'"));
        let bytes = project.cook_with(|build| build.target(target(triple))).bytes("a.png");
        let format = ktx2::Reader::new(bytes).unwrap().header().format.unwrap();
        assert_eq!(format!("{format:?}"), expected, "{role} on {triple}");
    }
}

#[test]
fn odd_sizes_are_stretched_to_whole_blocks() {
    for &(format, channels) in NAMED {
        for source in [[5, 7], [12, 20]] {
            let settings = format!("format = '{format}'; role = 'data'; mips = true");
            let texture = cook("a.png", &png(gradient(source)), &settings);
            let side = texture.format().block_dimensions().0;
            assert_eq!(size(&texture), source.map(|length| length.next_multiple_of(side)));
            assert_eq!(texture.level_count(), texture.width().max(texture.height()).ilog2() + 1);
            for index in 0..texture.level_count() {
                let what = format!("{format} {source:?} level {index}");
                assert_whole_gradient(&level(texture.bytes(), index), channels, &what);
            }
        }
    }
}

#[test]
fn one_texel_fills_a_block() {
    for &(format, _) in NAMED {
        let settings = format!("format = '{format}'; role = 'data'; mips = true");
        let texture = cook("a.png", &png(paint([1, 1], |_, _| [99, 0, 0, 255])), &settings);
        for index in 0..texture.level_count() {
            let picture = level(texture.bytes(), index);
            assert!(picture.pixels().all(|texel| texel[0].abs_diff(99) <= 4), "{format}");
        }
    }
}

#[test]
fn alpha_survives_where_the_format_has_it() {
    let picture = paint([120, 120], |x, _| [200, 100, 50, if x % 8 < 3 { 0 } else { 255 }]);
    for (format, _) in NAMED.iter().filter(|&&(format, channels)| channels == 4 || format == "bc1")
    {
        let texture = cook("a.png", &png(picture.clone()), &format!("format = '{format}'"));
        for (got, wanted) in level(texture.bytes(), 0).pixels().zip(picture.pixels()) {
            assert_eq!(got[3] >= 128, wanted[3] >= 128, "{format}");
            if wanted[3] == 255 {
                assert_near(*got, [200, 100, 50, got[3]], 8);
            }
        }
    }
}

#[cfg(feature = "mobile")]
#[test]
fn etc2_keeps_both_channels_of_a_normal() {
    let picture = paint([8, 8], |x, y| [60 + x as u8, 180 - y as u8, 220, 255]);
    let texture = cook("a.png", &png(picture.clone()), "format = 'etc2'; role = 'normal'");
    assert_eq!(texture.format(), F::EacRg11Unorm);
    assert!(psnr(&level(texture.bytes(), 0), &picture, 2) > 40.0);
}

#[test]
fn bc7_is_as_good_as_its_encoder_on_every_block() {
    let Some(folder) = corpus("textures-khronos") else { return };
    for name in ["ldr-rgb-metalrough.png", "ldr-rgba-diffuse.png", "ldr-rgb-diffuse.png"] {
        let part =
            image::open(folder.join(name)).unwrap().crop_imm(384, 384, 256, 256).into_rgba8();
        let channels = if name.contains("rgba") { 4 } else { 3 };
        let [fast, default, best] = ["fast", "default", "best"].map(|quality| {
            let settings = format!("format = 'bc7'; quality = '{quality}'");
            psnr(&level(cook("a.png", &png(part.clone()), &settings).bytes(), 0), &part, channels)
        });

        let place =
            |index: u32| (index / 16 % 64 * 4 + index % 4, index / 1024 * 4 + index / 4 % 4);
        let tiles: Vec<u32> =
            (0..1 << 16).map(|index| u32::from_ne_bytes(part[place(index)].0)).collect();
        let preset = ctt_bc7enc_rdo::params_init_veryfast(false);
        let blocks = ctt_bc7enc_rdo::compress_blocks_alloc(tiles.len() / 16, &tiles, &preset);
        let format = ktx2::Format::BC7_UNORM_BLOCK;
        let bare = asset_tests::pictures::decode(format, bytemuck::cast_slice(&blocks), [256, 256]);
        let bare = psnr(&bare, &part, channels);
        assert!(default > bare - 0.2, "{name}: {default} against {bare}");
        assert!(fast < default && default < best, "{name}: {fast}, {default}, {best}");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let noise = |x: u32, y: u32| (x * x / 7 + y * 31).wrapping_mul(0x0101_0301).to_le_bytes();
    let source = png(paint([520, 264], noise));
    for format in ["lossless", "bc7"] {
        let [one, many] = [1_usize, 100_000].map(|threads| {
            let project = project("a.png", &source, &format!("format = '{format}'; mips = true"));
            project
                .cook_with(|build| build.threads(threads.try_into().unwrap()))
                .bytes("a.png")
                .to_vec()
        });
        assert!(one == many, "{format}");
    }
}

#[test]
fn png_is_a_plain_file() {
    let source = png(gradient([40, 20]));
    assert_eq!(cook("a.png", &source, "format = 'png'").bytes(), source);

    let small = cook("a.png", &source, "format = 'png'; max_size = 10");
    assert!(small.is_png());
    assert_eq!(size(&small), [10, 5]);
    let pixels = image::load_from_memory(small.bytes()).unwrap().into_rgba8();
    assert!(psnr(&pixels, &gradient([10, 5]), 4) > 45.0);
}

#[test]
fn the_sampler_is_no_part_of_the_bytes() {
    let project = project("a.png", &png(gradient([4, 4])), "");
    project
        .write("build.rhai", r#"variant("a.png", #{ filter: "nearest", wrap: "clamp_mirror" });"#);
    let cooked = project.cook();
    let plain: Texture = cooked.get("a.png");
    let crisp: Texture = cooked.get("a.png?filter=nearest&wrap=clamp_mirror");
    let sampler = |filter, wrap_u, wrap_v| Sampler { filter, wrap_u, wrap_v };
    assert_eq!(plain.sampler(), sampler(Filter::Linear, Wrap::Repeat, Wrap::Repeat));
    assert_eq!(crisp.sampler(), sampler(Filter::Nearest, Wrap::Clamp, Wrap::Mirror));
    assert_eq!(plain.bytes(), crisp.bytes());
    assert_eq!((plain.format(), plain.level_count()), (F::Rgba8UnormSrgb, 1));
}

#[test]
fn blocks_are_borrowed_in_place() {
    let texture = cook("a.png", &png(gradient([16, 16])), "format = 'gpu'; mips = true");
    for level in texture.levels() {
        let pixels = level.pixels();
        assert!(texture.bytes().as_ptr_range().contains(&pixels.as_ptr()));
        assert_eq!(pixels.as_ptr().addr() % 16, 0);
    }
}

#[test]
fn settings_that_make_no_sense_are_errors() {
    for (settings, words) in [
        ("format = 'bc77'", "did you mean `bc7`"),
        ("alpha_cutoff = -1", "from 0 to 1"),
        ("rows = 2", "shape = \"array\""),
        ("shape = 'cube'; format = 'png'", "cannot hold a cube map"),
    ] {
        assert_refused(&project("a.png", &png(gradient([4, 4])), settings), &["a.png", words]);
    }
}
