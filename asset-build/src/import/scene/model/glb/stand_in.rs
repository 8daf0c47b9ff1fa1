//! The images that a GLB's JSON shows in place of its textures.
//!
//! A texture is an asset of its own, shared among models and in a format that glTF does not admit.
//! Many loaders refuse a slot without an image, so each slot gets one neutral pixel.

use asset_runtime::layout::model::TextureSlot;

use super::Output;
use super::json::{Object, push};
use crate::import::scene::graph::ImageSource;
use crate::import::scene::model::textures::FilledSlot;
use crate::import::slot::{Filter, Role, Wrap};

/// A PNG file of one RGB pixel, around its compressed data and that chunk's checksum.
macro_rules! png {
    ($data:literal) => {
        [
            b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0\x90\x77\x53\xde",
            b"\0\0\0\x0cIDAT\x78\xda",
            $data,
            b"\0\0\0\0IEND\xae\x42\x60\x82",
        ]
    };
}

type Png = [&'static [u8]; 4];

const WHITE: Png = png!(b"\x63\xf8\xff\xff\x3f\x00\x05\xfe\x02\xfe\x33\x12\x95\x14");
const BLACK: Png = png!(b"\x63\x60\x60\x60\x00\x00\x00\x04\x00\x01\xc8\xea\xeb\xf9");
const FLAT_NORMAL: Png = png!(b"\x63\x68\x68\xf8\x0f\x00\x03\x83\x02\x00\x3e\x58\x28\x25");
const ROUGH_NON_METAL: Png = png!(b"\x63\xf8\xff\x9f\x01\x00\x04\xff\x01\xff\x63\x80\xd1\x2b");

/// Adds a texture for the product's reference number `reference`, and gives its index.
pub(super) fn texture(out: &mut Output, slot: &FilledSlot, reference: u32) -> usize {
    let png = match slot.name {
        TextureSlot::EMISSIVE => BLACK,
        TextureSlot::METALLIC_ROUGHNESS => ROUGH_NON_METAL,
        _ if slot.texture.role == Role::Normal => FLAT_NORMAL,
        _ => WHITE,
    };
    let name = match &slot.texture.image {
        ImageSource::File(path) => path.file_name(),
        ImageSource::Embedded { name, .. } => name,
    };
    let view = out.json.view(out.tables.push(&png.concat()), None);
    let image = Object::default().with("name", name).with("mimeType", "image/png");
    let source = push(&mut out.json.images, image.with("bufferView", view.index));

    let sampler = sampler(slot.texture.filter, slot.texture.wrap);
    let known = out.json.samplers.iter().position(|known| *known == sampler);
    let sampler = known.unwrap_or_else(|| push(&mut out.json.samplers, sampler));

    let extras = Object::default().with("dependency", reference);
    let texture = Object::default().with("source", source).with("sampler", sampler);
    push(&mut out.json.textures, texture.with("extras", extras))
}

fn sampler(filter: Option<Filter>, wrap: Option<Wrap>) -> Object {
    // As in OpenGL.
    const NEAREST: u32 = 9728;
    const LINEAR: u32 = 9729;
    const NEAREST_MIPMAP_NEAREST: u32 = 9984;
    const LINEAR_MIPMAP_LINEAR: u32 = 9987;
    const REPEAT: u32 = 10497;
    const CLAMP: u32 = 33071;
    const MIRROR: u32 = 33648;

    let filters = filter.map(|filter| match filter {
        Filter::Linear => (LINEAR, LINEAR_MIPMAP_LINEAR),
        Filter::Nearest => (NEAREST, NEAREST_MIPMAP_NEAREST),
    });
    let (magnify, minify) = filters.unzip();
    let (u, v) = match wrap.unwrap_or(Wrap::Repeat) {
        Wrap::Repeat => (REPEAT, REPEAT),
        Wrap::Clamp => (CLAMP, CLAMP),
        Wrap::Mirror => (MIRROR, MIRROR),
        Wrap::RepeatClamp => (REPEAT, CLAMP),
        Wrap::RepeatMirror => (REPEAT, MIRROR),
        Wrap::ClampRepeat => (CLAMP, REPEAT),
        Wrap::ClampMirror => (CLAMP, MIRROR),
        Wrap::MirrorRepeat => (MIRROR, REPEAT),
        Wrap::MirrorClamp => (MIRROR, CLAMP),
    };
    let filtered = Object::default().with("magFilter", magnify).with("minFilter", minify);
    filtered.with("wrapS", u).with("wrapT", v)
}
