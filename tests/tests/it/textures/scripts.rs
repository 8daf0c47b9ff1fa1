//! The image functions of scripts.

use asset_runtime::{Sprite, Texture};
use asset_tests::Project;
use asset_tests::pictures::{assert_near, file, gradient, level, paint, png, psnr};
use image::{GrayImage, ImageBuffer, Luma, RgbaImage};

use super::{assert_refused, size};

/// A project whose second line generates `name` from `body`.
fn generating(name: &str, body: &str) -> Project {
    let project = Project::new();
    project.write("ramp.png", png(gradient([8, 4])));
    project.write("grey.png", png(GrayImage::from_fn(8, 4, |x, _| Luma([x as u8 * 30]))));
    project.write("deep.png", png(ImageBuffer::from_pixel(8, 4, Luma([1234_u16]))));
    project.write("build.rhai", format!("generate(\"{name}\", || {{\n{body}\n}});"));
    project
}

fn generate(body: &str) -> RgbaImage {
    level(generating("out.png", body).cook().bytes("out.png"), 0)
}

#[test]
fn thumbnails() {
    let project = Project::new();
    let photo = image::DynamicImage::from(gradient([96, 80])).into_rgb8();
    project.write("photos/cat.jpg", file(photo, image::ImageFormat::Jpeg));
    project.write(
        "build.rhai",
        r#"generate_each("photos/*.jpg", "thumbs/{stem}.png", |source| read_image(source).resize(64, 64));"#,
    );
    let thumbnail: Texture = project.cook().get("thumbs/cat.png");
    assert_eq!(size(&thumbnail), [64, 64]);
    assert!(psnr(&level(thumbnail.bytes(), 0), &gradient([64, 64]), 4) > 38.0);
}

#[test]
fn a_sheet_is_cut_into_sprites() {
    let sheet = paint([48, 16], |x, y| [x as u8, y as u8, 0, 255]);
    let project = Project::new();
    project.write("sheet.png", png(sheet));
    project.write(
        "build.rhai",
        r#"atlas("tiles.atlas", "tiles/*");
        generate_folder("tiles", || {
            let sheet = read_image("sheet.png");
            let tiles = #{};
            for index in 0..sheet.width / 16 {
                tiles[`${index}.png`] = sheet.crop(index * 16, 0, 16, 16);
            }
            tiles
        });"#,
    );
    let last: Sprite = project.cook().get("tiles/2.png");
    let corner = level(last.page().get().bytes(), 0)[(last.rect().x, last.rect().y)];
    assert_eq!(corner.0, [32, 0, 0, 255]);
}

#[test]
fn a_captured_image_never_goes_stale() {
    let project = Project::new();
    project.write("build.rhai", r#"let it = read_image("in.png"); generate("out.png", || it);"#);
    for side in [2, 3] {
        project.write("in.png", png(gradient([side; 2])));
        assert_eq!(level(project.cook().bytes("out.png"), 0), gradient([side; 2]));
    }
}

#[test]
fn grey_maps_pack_into_channels() {
    let orm =
        generate(r#"let grey = read_image("grey.png"); pack_channels(grey, grey.invert(), 0)"#);
    assert_eq!(orm, paint([8, 4], |x, _| [x as u8 * 30, 255 - x as u8 * 30, 0, 255]));

    let moved = generate(r#"pack_channels(1, 0.2, 0, read_image("ramp.png").channel("g"))"#);
    assert_eq!(moved, paint([8, 4], |x, y| [255, 51, 0, gradient([8, 4])[(x, y)][1]]));
}

#[test]
fn packing_keeps_sixteen_bits() {
    let project = generating(
        "out.png",
        r#"pack_channels(read_image("deep.png"), read_image("grey.png"), 0)"#,
    );
    let texture: Texture = project.cook().get("out.png");
    let second_texel = [1234, 30 * 257, 0, u16::MAX].map(u16::to_le_bytes).concat();
    assert_eq!(texture.level(0).stored_pixels()[8..16], second_texel);
}

#[test]
fn resizing_knows_colour_from_data() {
    let pair = r##"let pair = image(2, 1, "#000000"); pair.set_pixel(1, 0, [1, 1, 1]);"##;
    for (resize, grey) in [
        ("pair.resize(1, 1)", 188),
        (r#"pair.resize(1, 1, #{ role: "data" })"#, 128),
        ("pack_channels(pair, pair, pair).resize(1, 1)", 128),
        (r#"pair.resize(1, 1, #{ filter: "nearest" })"#, 255),
    ] {
        assert_near(generate(&format!("{pair} {resize}"))[(0, 0)], [grey, grey, grey, 255], 1);
    }
}

#[test]
fn cropping_and_composing() {
    let ramp = gradient([8, 4]);
    let cropped = generate(r#"read_image("ramp.png").crop(5, 1, 3, 2)"#);
    assert_eq!(cropped, paint([3, 2], |x, y| ramp[(x + 5, y + 1)].0));

    let overhanging = generate(r#"image(4, 4).compose(read_image("ramp.png"), -6, 3)"#);
    assert_eq!(
        overhanging,
        paint([4, 4], |x, y| if x < 2 && y == 3 { ramp[(x + 6, 0)].0 } else { [0; 4] })
    );

    let veiled = generate(r##"image(1, 1, [0, 0, 0]).compose(image(1, 1, "#ffffff80"), 0, 0)"##);
    assert_near(veiled[(0, 0)], [188, 188, 188, 255], 1);
}

#[test]
fn a_copy_keeps_its_own_pixels() {
    let mirrored = generate(
        r#"let from = read_image("ramp.png");
        let to = from;
        for y in 0..from.height {
            for x in 0..from.width { to.set_pixel(x, y, from.pixel(from.width - 1 - x, y)); }
        }
        to"#,
    );
    assert_eq!(mirrored, image::imageops::flip_horizontal(&gradient([8, 4])));
}

#[test]
fn the_extension_picks_the_file_format() {
    for (name, start) in [
        ("a.jpg", &b"\xFF\xD8"[..]),
        ("a.webp", b"RIFF"),
        ("a.BMP", b"BM"),
        ("a.hdr", b"#?"),
        ("a.tga", b"\0\0"),
    ] {
        let project = generating(name, r#"read_image("ramp.png")"#);
        project.write(&format!("{name}.asset.toml"), "kind = 'bytes'");
        let bytes = project.cook().bytes(name);
        assert!(bytes.starts_with(start), "{name}");
    }
    assert_refused(&generating("a.txt", "image(1, 1)"), &["cannot be saved as `.txt`"]);
}

#[test]
fn mistakes_point_at_their_line() {
    for (body, words) in [
        ("image(0, 4)", "cannot be 0x4"),
        ("image(4, 4).resize(-1, 4)", "cannot be -1x4"),
        ("image(100000, 100000)", "too large"),
        ("let held = image(4096, 4096); image(16384, 16384)", "memory limit"),
        ("image(4, 4).crop(2, 0, 3, 1)", "not inside an image of 4x4"),
        ("image(4, 4).pixel(4, 0)", "no pixel at (4, 0)"),
        ("image(4, 4, [255, 0, 0])", "from 0 to 1"),
        (r#"image(4, 4, "red")"#, "not a colour"),
        (r#"image(4, 4).channel("x")"#, "unknown channel"),
        (r#"image(4, 4).resize(2, 2, #{ rol: "data" })"#, "did you mean `role`"),
        ("pack_channels(image(4, 4), image(2, 2), 0)", "differ in size"),
        ("pack_channels(0, 0, 0)", "no image"),
    ] {
        assert_refused(&generating("out.png", body), &["build.rhai:2", words]);
    }
}
