//! Resizing and mips.

use asset_runtime::Texture;
use asset_tests::pictures::{assert_near, gradient, level, paint, png};
use image::{Rgba, RgbaImage};

use super::{cook, size};

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn checker(size: [u32; 2]) -> RgbaImage {
    paint(size, |x, y| if (x + y) % 2 == 0 { WHITE } else { BLACK })
}

/// The one texel that is left of a picture, by mips and by resizing.
fn averages(picture: RgbaImage, settings: &str) -> [Rgba<u8>; 2] {
    ["mips = true", "max_size = 1"].map(|shrink| {
        let texture = cook("a.png", &png(picture.clone()), &format!("{shrink}; {settings}"));
        level(texture.bytes(), texture.level_count() - 1)[(0, 0)]
    })
}

#[test]
fn colour_is_averaged_as_light_and_data_as_numbers() {
    for (role, grey) in [("color", 188), ("data", 128)] {
        for texel in averages(checker([2, 2]), &format!("role = '{role}'")) {
            assert_near(texel, [grey, grey, grey, 255], 1);
        }
    }
}

#[test]
fn transparent_texels_lend_no_colour() {
    for size in [[2, 1], [2, 2]] {
        for texel in averages(paint(size, |x, _| if x == 0 { WHITE } else { [0; 4] }), "") {
            assert_near(texel, [255, 255, 255, 128], 1);
        }
    }
}

#[test]
fn a_transparent_area_keeps_its_colour() {
    for texel in averages(paint([4, 4], |_, _| [10, 200, 30, 0]), "") {
        assert_eq!(texel.0, [10, 200, 30, 0]);
    }
}

#[test]
fn the_alpha_of_data_is_only_a_number() {
    let picture = paint([2, 2], |x, _| if x == 0 { WHITE } else { [0; 4] });
    for texel in averages(picture, "role = 'data'") {
        assert_near(texel, [128; 4], 1);
    }
}

#[test]
fn every_grey_survives_shrinking() {
    let ramp = paint([512, 2], |x, _| [(x / 2) as u8, 0, 255, 255]);
    let texture = cook("a.png", &png(ramp), "mips = true");
    assert_eq!(level(texture.bytes(), 1), paint([256, 1], |x, _| [x as u8, 0, 255, 255]));
}

#[test]
fn an_odd_side_loses_no_texel() {
    let last_is_white = paint([5, 3], |x, y| if (x, y) == (4, 2) { WHITE } else { BLACK });
    let texture = cook("a.png", &png(last_is_white), "mips = true; role = 'data'");
    assert_near(level(texture.bytes(), 2)[(0, 0)], [17, 17, 17, 255], 1);
}

#[test]
fn alpha_tested_shapes_keep_their_coverage() {
    let coverage = |texture: &Texture, index| {
        let picture = level(texture.bytes(), index);
        picture.pixels().filter(|texel| texel[3] >= 128).count() as f32
            / picture.pixels().len() as f32
    };
    let shapes: [fn(u32, u32) -> bool; 2] = [|x, _| x % 4 == 0, |x, y| (x * x / 9 + y) % 5 == 0];
    for is_solid in shapes {
        let source =
            png(paint([64, 64], |x, y| [40, 160, 40, if is_solid(x, y) { 255 } else { 0 }]));
        assert!(coverage(&cook("a.png", &source, "mips = true"), 3) < 0.02);
        for format in ["lossless", "gpu"] {
            let settings = format!("mips = true; alpha_cutoff = 0.5; format = '{format}'");
            let texture = cook("a.png", &source, &settings);
            for index in 1..=4 {
                let (top, here) = (coverage(&texture, 0), coverage(&texture, index));
                assert!((here - top).abs() < 0.07, "{format} level {index}: {here}, not {top}");
            }
        }
    }
}

#[test]
fn normals_stay_unit_vectors() {
    const FLAT: [u8; 4] = [128, 128, 255, 255];
    let tilts = |a: [u8; 4], b| paint([2, 2], move |x, _| if x == 0 { a } else { b });
    let cases = [
        (tilts([218, 128, 218, 255], [37, 128, 218, 255]), FLAT),
        (tilts([255, 128, 128, 255], [0, 127, 127, 255]), FLAT),
        (tilts([255, 128, 128, 255], FLAT), [218, 128, 218, 255]),
        (tilts(FLAT, FLAT), FLAT),
    ];
    for (picture, expected) in cases {
        let texture = cook("a.png", &png(picture.clone()), "role = 'normal'; mips = true");
        assert!(!texture.has_srgb_curve());
        for texel in averages(picture, "role = 'normal'") {
            assert_near(texel, expected, 1);
        }
    }
}

#[test]
fn max_size_only_shrinks_and_keeps_proportions() {
    for (source, settings, expected) in [
        ([200, 100], "max_size = 50", [50, 25]),
        ([3, 300], "max_size = 30", [1, 30]),
        ([20, 10], "max_size = 64", [20, 10]),
        ([200, 100], "max_size = 50; format = 'bc7'", [48, 28]),
    ] {
        assert_eq!(size(&cook("a.png", &png(gradient(source)), settings)), expected, "{settings}");
    }
}

#[test]
fn pixel_art_is_never_blurred() {
    let texture = cook("a.png", &png(checker([9, 9])), "max_size = 4; filter = 'nearest'");
    assert!(level(texture.bytes(), 0).pixels().all(|texel| [WHITE, BLACK].contains(&texel.0)));
}

#[test]
fn premultiplying_happens_in_linear_light() {
    let source = png(paint([2, 2], |_, _| [255, 0, 255, 128]));
    let texture = cook("a.png", &source, "premultiply = true; mips = true");
    assert!(texture.is_premultiplied());
    assert_eq!(ktx2::Reader::new(texture.bytes()).unwrap().is_alpha_premultiplied(), Some(true));
    for index in 0..2 {
        assert_near(level(texture.bytes(), index)[(0, 0)], [188, 0, 188, 128], 1);
    }
}
