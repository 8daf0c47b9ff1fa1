//! Every kind of image file, whole and broken.

use asset_runtime::{Texture, TextureFormat};
use asset_tests::pictures::{assert_near, file, gradient, level, level_bytes, paint, png, psnr};
use asset_tests::samples::oriented;
use asset_tests::{Project, corpus};
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, Rgb, Rgb32FImage};

use super::{assert_refused, cook, floats, project, size};

fn jpeg(picture: image::RgbaImage) -> Vec<u8> {
    file(DynamicImage::from(picture).into_rgb8(), ImageFormat::Jpeg)
}

#[test]
fn pngsuite_is_lossless() {
    let Some(folder) = corpus("pngsuite") else { return };
    let cooked = Project::mounting("suite", &folder).cook();
    let mut count = 0;
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "png") {
            continue;
        }
        let name = path.file_name().unwrap().to_str().unwrap();
        let texture: Texture = cooked.get(&format!("suite/{name}"));
        let source = std::fs::read(&path).unwrap();
        let expected: Vec<u8> = match lodepng::decode_memory(
            &source,
            lodepng::ColorType::RGBA,
            source[24].max(8).into(),
        ) {
            Ok(lodepng::Image::RGBA(picture)) => bytemuck::cast_slice(&picture.buffer).to_vec(),
            Ok(lodepng::Image::RGBA16(picture)) => {
                // This decoder leaves samples in the file's byte order.
                let samples: &[u16] = bytemuck::cast_slice(&picture.buffer);
                samples.iter().flat_map(|&sample| u16::from_be(sample).to_le_bytes()).collect()
            }
            other => panic!("{name}: {other:?}"),
        };
        assert!(level_bytes(texture.bytes(), 0) == expected, "{name}");
        assert!(*texture.level(0).stored_pixels() == expected, "{name}");
        count += 1;
    }
    assert!(count >= 160, "only {count} files");
}

#[test]
fn content_tells_the_format() {
    use ImageFormat::{Bmp, Gif, Png, Tga, WebP};
    let picture = paint([5, 3], |x, y| [x as u8 * 50, y as u8 * 100, 7, 255]);
    for format in [Png, WebP, Tga, Bmp, Gif] {
        let bytes = file(picture.clone(), format);
        let own_name = format!("a.{}", format.extensions_str()[0].to_uppercase());
        for name in [&own_name, "a.jpg"] {
            assert_eq!(level(cook(name, &bytes, "").bytes(), 0), picture, "{format:?} as {name}");
        }
    }
    let smooth = gradient([16, 16]);
    assert!(psnr(&level(cook("a.png", &jpeg(smooth.clone()), "").bytes(), 0), &smooth, 4) > 38.0);
}

#[test]
fn one_picture_saved_by_other_programs() {
    let Some(folder) = corpus("textures-godot") else { return };
    let cooked = Project::mounting("f", folder.join("formats")).cook();
    let pixels = |extension| level(cooked.bytes(&format!("f/godot_icon.{extension}")), 0);
    // Each file has its format's name below the picture.
    let alphas = |extension| {
        pixels(extension).pixels().take(256 * 256).map(|pixel| pixel[3]).collect::<Vec<_>>()
    };
    for extension in ["tga", "webp"] {
        assert!(alphas(extension) == alphas("png"), "{extension}");
    }
    assert_eq!(pixels("jpg").dimensions(), (256, 384));
}

#[test]
fn exif_orientation_is_obeyed_unless_turned_off() {
    let tiny = oriented(&jpeg(gradient([2, 1])), 6);
    assert_eq!(size(&cook("a.jpg", &tiny, "")), [1, 2]);
    assert_eq!(size(&cook("a.jpg", &tiny, "orient = false")), [2, 1]);

    let plain = jpeg(gradient([6, 4]));
    for exif in 1..=8 {
        let mut expected = image::load_from_memory(&plain).unwrap();
        expected.apply_orientation(Orientation::from_exif(exif).unwrap());
        let texture = cook("a.jpg", &oriented(&plain, exif), "");
        assert_eq!(level(texture.bytes(), 0), expected.into_rgba8(), "orientation {exif}");
    }
}

#[cfg(feature = "gltf")]
#[test]
fn a_gltf_texture_is_never_rotated() {
    let project = project("a.jpg", &oriented(&jpeg(gradient([8, 4])), 6), "");
    project.write("m.gltf", asset_tests::samples::gltf("a.jpg", 10497));
    let cooked = project.cook();
    let path = cooked.paths().into_iter().find(|path| path.starts_with("a.jpg")).unwrap();
    assert_eq!(size(&cooked.get(path)), [8, 4]);
}

#[test]
fn sixteen_bit_grey_is_filterable() {
    let value = |x: u32| (x * 4000 + 123) as u16;
    let source = png(ImageBuffer::from_fn(16, 4, |x, _| Luma([value(x)])));

    let lossless = cook("ao.png", &source, "role = 'data'");
    assert_eq!(lossless.format(), TextureFormat::Rgba16Float);
    for (x, texel) in (0..16).zip(floats(&lossless.pixels()).chunks(4)) {
        assert!((texel[0] - f32::from(value(x)) / 65535.0).abs() < 0.0005, "{texel:?}");
        assert_eq!(texel[1..], [texel[0], texel[0], 1.0]);
    }

    let compressed = cook("ao.png", &source, "role = 'data'; format = 'gpu'");
    assert_eq!(compressed.format(), TextureFormat::Bc7RgbaUnorm);
    for (x, _, &texel) in level(compressed.bytes(), 0).enumerate_pixels() {
        let grey = (value(x) / 257) as u8;
        assert_near(texel, [grey, grey, grey, 255], 3);
    }
}

#[test]
fn sixteen_bit_colour_is_uploaded_as_linear_light() {
    let texture = cook("a.png", &png(ImageBuffer::from_pixel(1, 1, Rgb([188_u16 * 257; 3]))), "");
    assert!((floats(&texture.pixels())[0] - 0.503).abs() < 0.001);

    let reader = ktx2::Reader::new(texture.bytes()).unwrap();
    assert_eq!(reader.transfer_function(), Some(ktx2::TransferFunction::SRGB));
    let alpha = &reader.basic_dfd().unwrap().sample_information[3];
    assert_eq!(alpha.channel_type_qualifiers, ktx2::dfd::ChannelTypeQualifiers::LINEAR);
}

#[test]
fn floats_keep_their_range() {
    let sun = Rgb32FImage::from_pixel(4, 4, Rgb([4000.0, 2000.0, 1000.0]));
    let mut files = vec![("a.hdr", file(sun.clone(), ImageFormat::Hdr))];
    if cfg!(feature = "exr") {
        files.push(("a.exr", file(sun, ImageFormat::OpenExr)));
    }
    let is_sun = |texel: &[f32]| {
        texel
            .iter()
            .zip([4000.0, 2000.0, 1000.0])
            .all(|(got, wanted)| (got / wanted - 1.0).abs() < 0.02)
    };
    for (name, bytes) in files {
        let lossless = cook(name, &bytes, "mips = true");
        assert_eq!((lossless.format(), lossless.level_count()), (TextureFormat::Rgba16Float, 3));
        assert!(floats(&lossless.pixels()).chunks(4).all(is_sun), "{name}");

        let compressed = cook(name, &bytes, "format = 'gpu'");
        assert_eq!(compressed.format(), TextureFormat::Bc6hRgbUfloat);
        let mut texels = [0.0; 48];
        bcdec_rs::bc6h_float(&compressed.pixels(), &mut texels, 12, false);
        assert!(texels.chunks(3).all(is_sun), "{name}: {texels:?}");
    }
}

#[test]
fn broken_files_are_errors() {
    let whole = [png(gradient([64, 64])), jpeg(gradient([64, 64]))];
    for bytes in whole {
        let project = project("art/a.png", &bytes[..bytes.len() * 9 / 10], "");
        assert_refused(&project, &["art/a.png", "cannot be read", "export it again"]);
    }
    for bytes in [&b""[..], b"<html>404</html>"] {
        assert_refused(&project("a.png", bytes, ""), &["a.png", "is not a PNG"]);
    }
    let huge_tga = b"\0\0\x02\0\0\0\0\0\0\0\0\0\xFF\xFF\xFF\xFF\x20\0";
    assert_refused(&project("a.tga", huge_tga, ""), &["65535x65535", "too large"]);
    assert_refused(&project("a.png", &png(gradient([20_000, 1])), ""), &["20000x1", "max_size"]);
}

#[test]
fn damaged_files_never_panic() {
    use ImageFormat::{Bmp, Gif, Hdr, Png, Tga, WebP};
    let picture = gradient([12, 8]);
    let mut files = [Png, WebP, Tga, Bmp, Gif].map(|format| file(picture.clone(), format)).to_vec();
    files.push(jpeg(picture.clone()));
    files.push(file(DynamicImage::from(picture.clone()).into_rgb32f(), Hdr));
    files.push(super::cooked::dds(b"DXT1", [8, 8], 2, &[7; 40]));
    for settings in ["mips = true", "format = 'bc7'"] {
        files.push(cook("a.png", &png(picture.clone()), settings).bytes().to_vec());
    }

    files.iter().for_each(|file| Project::new().assert_survives_damage("png", file, 60));
}
