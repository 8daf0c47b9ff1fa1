//! KTX2 and DDS files as sources.

use asset_runtime::{Texture, TextureFormat as F};
use asset_tests::pictures::{gradient, level, level_bytes, png};
use asset_tests::{Project, corpus, target};
use ktx2::{Format, TransferFunction, dfd};

use super::{assert_refused, cook, project, size};

/// A DDS file with the older header.
pub(super) fn dds(
    four_cc: &[u8; 4],
    [width, height]: [u32; 2],
    levels: u32,
    data: &[u8],
) -> Vec<u8> {
    let mut words = [0; 32];
    words[..8].copy_from_slice(&[
        u32::from_le_bytes(*b"DDS "),
        124,
        0x2_1007,
        height,
        width,
        0,
        0,
        levels,
    ]);
    words[19..22].copy_from_slice(&[32, 4, u32::from_le_bytes(*four_cc)]);
    words.iter().flat_map(|word| word.to_le_bytes()).chain(data.iter().copied()).collect()
}

#[test]
fn our_own_products_pass_through_unchanged() {
    for settings in
        ["", "mips = true", "format = 'bc5'; role = 'normal'", "format = 'bc7'; shape = 'array'"]
    {
        let first = cook("a.png", &png(gradient([16, 8])), settings);
        assert!(cook("a.ktx2", first.bytes(), "").bytes() == first.bytes(), "{settings}");
    }
}

#[test]
fn dds_blocks_are_kept_and_max_size_drops_levels() {
    let blocks: Vec<u8> = (0..40).collect();
    let source = dds(b"DXT1", [8, 8], 2, &blocks);
    let whole = cook("a.dds", &source, "format = 'gpu'");
    assert_eq!(whole.format(), F::Bc1RgbaUnormSrgb);
    assert_eq!([0, 1].map(|index| level_bytes(whole.bytes(), index)).concat(), blocks);

    let small = cook("a.dds", &source, "max_size = 7; role = 'data'");
    assert_eq!((size(&small), small.format()), ([4, 4], F::Bc1RgbaUnorm));
    assert_eq!(*small.pixels(), blocks[32..]);
}

#[test]
fn a_dds_cube_is_reordered_by_level() {
    let dx10 = [99_u32, 3, 4, 1, 0].map(u32::to_le_bytes).concat();
    let faces = (0..6).flat_map(|face| [[face; 16], [face + 10; 16]]).flatten();
    let cube = cook(
        "a.dds",
        &dds(b"DX10", [4, 4], 2, &dx10.into_iter().chain(faces).collect::<Vec<_>>()),
        "",
    );
    assert_eq!((cube.format(), cube.faces()), (F::Bc7RgbaUnormSrgb, 6));
    let firsts =
        |index| level_bytes(cube.bytes(), index).into_iter().step_by(16).collect::<Vec<_>>();
    assert_eq!([firsts(0), firsts(1)], [[0, 1, 2, 3, 4, 5], [10, 11, 12, 13, 14, 15]]);
}

#[test]
fn an_uncompressed_file_takes_every_setting() {
    let bgra =
        [[87_u32, 3, 0, 1, 0].map(u32::to_le_bytes).concat(), [1, 2, 3, 255].repeat(64)].concat();
    let texture = cook("a.dds", &dds(b"DX10", [8, 8], 1, &bgra), "mips = true; max_size = 4");
    assert_eq!((size(&texture), texture.level_count()), ([4, 4], 3));
    assert_eq!(level(texture.bytes(), 2)[(0, 0)].0, [3, 2, 1, 255]);
}

#[test]
fn rgb_from_another_writer_gains_alpha() {
    let Some(folder) = corpus("gltf-bevy") else { return };
    let source =
        std::fs::read(folder.join("AnisotropyBarnLamp/AnisotropyBarnLamp_anisotropy.ktx2"))
            .unwrap();
    let project = Project::new();
    project.write("a.ktx2", &source);
    let texture: Texture = project.cook().get("a.ktx2");
    let rgb = level_bytes(&source, 0);
    let expected: Vec<u8> =
        rgb.chunks(3).flat_map(|texel| [texel[0], texel[1], texel[2], 255]).collect();
    assert!(*texture.pixels() == expected);
}

#[test]
fn what_would_need_a_second_encoding_is_an_error() {
    let source = dds(b"DXT5", [8, 8], 1, &[0; 64]);
    for settings in ["format = 'bc7'", "max_size = 4", "premultiply = true", "shape = 'cube'"] {
        assert_refused(&project("a.dds", &source, settings), &["a.dds", "already cooked"]);
    }
    let on_web = project("a.dds", &source, "format = 'gpu'")
        .error_with(|build| build.target(target("wasm32-unknown-unknown")));
    assert!(on_web.contains("not every GPU"), "{on_web}");

    assert_refused(&project("a.dds", &source[..150], ""), &["ends too soon"]);
    assert_refused(&project("a.dds", &dds(b"DXT5", [6, 6], 1, &[0; 64]), ""), &["4x4 blocks"]);
    assert_refused(
        &project("a.dds", &dds(b"YUY2", [8, 8], 1, &[]), ""),
        &["YUY2", "kind = \"bytes\""],
    );
}

/// A KTX2 file of 4 by 4 texels, laid out by hand from the specification.
fn ktx2(format: Format, curve: TransferFunction, entry: &str, texels: &[u8]) -> Project {
    let (mut basic, type_size) = dfd::Basic::from_format(format).unwrap();
    basic.transfer_function = Some(curve);
    let block = dfd::Block::Basic(basic).to_vec();
    let mut entry = [&(entry.len() as u32).to_le_bytes(), entry.as_bytes()].concat();
    entry.resize(entry.len().next_multiple_of(4), 0);
    let (descriptor, keys, size) =
        (4 + block.len() as u32, entry.len() as u32, texels.len() as u32);
    let data = (104 + descriptor + keys).next_multiple_of(48);

    let header = [format.value(), type_size, 4, 4, 0, 0, 1, 1, 0];
    let index = [104, descriptor, 104 + descriptor, keys, 0, 0, 0, 0, data, 0, size, 0, size, 0];
    let words = header.into_iter().chain(index).chain([descriptor]).flat_map(u32::to_le_bytes);
    let mut file = Vec::from_iter(ktx2::MAGIC.into_iter().chain(words).chain(block).chain(entry));
    file.resize(data as usize, 0);
    project("a.ktx2", &[&file, texels].concat(), "")
}

#[test]
fn a_ktx2_swizzle_is_applied_to_bytes() {
    use TransferFunction as Curve;
    // The first three are the specification's "Common Mappings".
    for (format, curve, swizzle, stored, expected) in [
        (Format::R8_UNORM, Curve::Linear, "000r", &[7][..], [0, 0, 0, 7]),
        (Format::R8_UNORM, Curve::Linear, "rrr1", &[7], [7, 7, 7, 255]),
        (Format::R8G8_UNORM, Curve::Linear, "rrrg", &[7, 8], [7, 7, 7, 8]),
        (Format::R8_SRGB, Curve::SRGB, "rgba", &[7], [7, 0, 0, 255]),
        (Format::R8G8B8A8_SRGB, Curve::SRGB, "rgb1", &[1, 2, 3, 4], [1, 2, 3, 255]),
        (Format::B8G8R8A8_UNORM, Curve::Linear, "gbra", &[1, 2, 3, 4], [2, 1, 3, 4]),
        (Format::A8B8G8R8_UNORM_PACK32, Curve::Linear, "rgba", &[1, 2, 3, 4], [1, 2, 3, 4]),
    ] {
        let project = ktx2(format, curve, &format!("KTXswizzle\0{swizzle}\0"), &stored.repeat(16));
        let texture: Texture = project.cook().get("a.ktx2");
        assert_eq!(texture.format(), F::Rgba8Unorm.with_srgb(curve == Curve::SRGB), "{format:?}");
        assert_eq!(*texture.pixels(), expected.repeat(16), "{format:?} {swizzle}");
    }
    let red = ktx2(Format::R8_UNORM, Curve::Linear, "KTXswizzle\0r001\0", &[7; 16]);
    assert_eq!(red.cook().get::<Texture>("a.ktx2").format(), F::R8Unorm);
}

#[test]
fn a_ktx2_file_that_would_show_wrongly_is_refused() {
    let with = |curve, entry| ktx2(Format::BC7_UNORM_BLOCK, curve, entry, &[0; 16]);
    let linear = TransferFunction::Linear;
    with(linear, "KTXorientation\0rd\0").cook();
    assert_refused(&with(linear, "KTXorientation\0ru\0"), &["a.ktx2: ", "`ru`"]);
    assert_refused(&with(linear, "KTXswizzle\0bgra\0"), &["a.ktx2: ", "`bgra`"]);
    assert_refused(&with(TransferFunction::PQEOTF, "a\0"), &["a.ktx2: ", "transfer function"]);
}

#[test]
fn alpha_is_exempt_from_the_srgb_curve() {
    for format in [Format::R16G16B16A16_UNORM, Format::R16G16B16A16_SFLOAT] {
        let cooked = ktx2(format, TransferFunction::SRGB, "a\0", &[0; 128]).cook();
        let product = ktx2::Reader::new(cooked.bytes("a.ktx2")).unwrap();
        let samples = product.basic_dfd().unwrap().sample_information.iter();
        let is_linear = |it: &dfd::SampleInformation| {
            it.channel_type_qualifiers.contains(dfd::ChannelTypeQualifiers::LINEAR)
        };
        assert_eq!(samples.map(is_linear).collect::<Vec<_>>(), [false, false, false, true]);
    }
}

#[test]
fn opaque_bc1_never_turns_transparent() {
    const BC1_RGB_SRGB: u8 = 132;
    let with = |block: [u8; 8]| {
        let mut file = cook("a.dds", &dds(b"DXT1", [4, 4], 1, &block), "").bytes().to_vec();
        file[12] = BC1_RGB_SRGB;
        project("a.ktx2", &file, "")
    };
    for opaque in [[0, 0, 9, 9, 0b10_01_10, 0, 0, 0], [9, 9, 0, 0, 0b11, 0, 0, 0]] {
        assert!(level(with(opaque).cook().bytes("a.ktx2"), 0).pixels().all(|it| it[3] == 255));
    }
    assert_refused(&with([0, 0, 9, 9, 0b11, 0, 0, 0]), &["a.ktx2: ", "transparent"]);
}
