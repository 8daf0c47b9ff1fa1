use asset_macros::asset;
use bevy::image::{
    CompressedImageFormatSupport, CompressedImageFormats, ImageAddressMode, ImageFilterMode,
    ImageSampler,
};
use bevy::prelude::*;
use bevy::render::render_resource::{TextureFormat, TextureViewDimension};

use crate::assets::STRIP_PNG;
use crate::game::{Game, plugin};

const BC7: asset_runtime::Handle<asset_runtime::Texture> =
    asset!("strip.png?format=bc7&mips=true&filter=nearest&wrap=clamp_mirror");

#[test]
fn lossless_and_png_textures_keep_their_pixels() {
    let mut game = Game::new();
    for (texture, format) in [
        (STRIP_PNG, TextureFormat::Rgba8UnormSrgb),
        (asset!("strip.png?format=png&role=data"), TextureFormat::Rgba8Unorm),
    ] {
        let handle = game.load(texture);
        let image = game.asset(&handle);
        assert_eq!((image.size(), image.texture_descriptor.format), (uvec2(24, 4), format));
        assert_eq!(image.pixel_bytes(uvec3(13, 2, 0)).unwrap(), [120, 0, 255, 255]);
    }
}

#[test]
fn a_compressed_texture_keeps_its_blocks_mips_and_sampler() {
    let mut game = Game::new();
    let handle = game.load(BC7);
    let image = game.asset(&handle);
    assert_eq!(image.texture_descriptor.format, TextureFormat::Bc7RgbaUnormSrgb);
    assert_eq!(image.texture_descriptor.mip_level_count, 5);
    assert_eq!(image.data.as_ref().unwrap().len(), (6 + 3 + 2 + 1 + 1) * 16);

    let ImageSampler::Descriptor(sampler) = &image.sampler else { panic!("it has no sampler") };
    assert_eq!(sampler.mag_filter, ImageFilterMode::Nearest);
    assert_eq!(sampler.address_mode_u, ImageAddressMode::ClampToEdge);
    assert_eq!(sampler.address_mode_v, ImageAddressMode::MirrorRepeat);
}

#[test]
fn cubes_and_arrays_have_their_layers() {
    let mut game = Game::new();
    for (texture, dimension) in [
        (asset!("strip.png?shape=cube&mips=true"), TextureViewDimension::Cube),
        (asset!("strip.png?shape=array"), TextureViewDimension::D2Array),
    ] {
        let handle = game.load(texture);
        let image = game.asset(&handle);
        assert_eq!(image.texture_view_descriptor.as_ref().unwrap().dimension, Some(dimension));
        assert_eq!(image.texture_descriptor.size.depth_or_array_layers, 6);
        let reds = [0, 1, 5].map(|layer| image.pixel_bytes(uvec3(1, 1, layer)).unwrap()[0]);
        assert_eq!(reds, [0, 40, 200]);
    }
}

#[test]
fn a_format_that_the_gpu_lacks_fails_to_load_and_holds_up_no_scene() {
    let phone = |app: &mut App| {
        app.insert_resource(CompressedImageFormatSupport(CompressedImageFormats::ASTC_LDR));
    };
    let mut game = Game::with((plugin(), phone));
    let handle = game.cooked().load(BC7);
    let error = game.wait_for(&handle).unwrap_err();
    assert!(error.contains("strip.png") && error.contains("GPU cannot read Bc7"), "{error}");

    let panel = game.spawn(crate::assets::formats::PANEL_GLB);
    let color = game.material(panel).base_color_texture.clone().unwrap();
    assert!(game.server().load_state(&color).is_failed());
}

#[test]
fn an_asset_is_shared_while_it_is_held_and_then_freed() {
    let mut game = Game::new();
    let first = game.load(STRIP_PNG);
    assert_eq!(game.cooked().load(STRIP_PNG), first);

    drop(first);
    game.until(|game| game.world().resource::<Assets<Image>>().is_empty().then_some(()));
    let again = game.load(STRIP_PNG);
    assert_eq!(game.asset(&again).width(), 24);
}
