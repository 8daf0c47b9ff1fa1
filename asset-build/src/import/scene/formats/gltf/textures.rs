//! Images, samplers, and their use in a material's slot.

use glam::Vec2;

use super::super::embedded::ImageNames;
use super::accessors::Accessors;
use super::schema::{self, Sampler, TextureInfo, Whole, WrapMode, real, reals};
use super::uri::{self, Resource};
use super::{Source, each, get, invalid};
use crate::diagnostic::Result;
use crate::import::scene::graph::{ImageSource, TextureUse, UvTransform};
use crate::import::slot::{Filter, Role, Wrap};

/// More than any GPU has vertex attributes.
const MAX_UV_SETS: usize = 32;

/// Each texture as a slot with default settings would use it, or `None` if it has no image.
pub(super) struct Textures(Vec<Option<TextureUse>>);

impl Textures {
    pub fn new(source: Source, accessors: &Accessors) -> Result<Self> {
        let images = images(source, accessors)?;
        each("textures", &source.document.textures, |each| texture(source, &images, each)).map(Self)
    }

    pub fn slot(&self, info: Option<&TextureInfo>, role: Role) -> Result<Option<TextureUse>> {
        let Some(info) = info else { return Ok(None) };
        let Some(texture) = get("textures", &self.0, info.index)? else { return Ok(None) };
        let transform = &info.extensions.transform;
        let Whole(uv_set) = transform.tex_coord.unwrap_or(info.tex_coord);
        if uv_set >= MAX_UV_SETS {
            return Err(invalid(format!("it reads UV set {uv_set}, of at most {MAX_UV_SETS}")));
        }
        let transform = UvTransform {
            offset: reals(transform.offset, Vec2::ZERO),
            rotation: real(transform.rotation, 0.0),
            scale: reals(transform.scale, Vec2::ONE),
        };
        Ok(Some(TextureUse { uv_set: uv_set as u32, transform, role, ..texture.clone() }))
    }
}

fn images(source: Source, accessors: &Accessors) -> Result<Vec<ImageSource>> {
    let mut names = ImageNames::default();
    each("images", &source.document.images, |image| {
        let resource = match (image.buffer_view, &image.uri) {
            (Some(view), _) => {
                let bytes = &accessors.view(view)?.bytes;
                accessors.budget.spend(bytes.len(), 1)?;
                Resource::Inline(bytes.to_vec())
            }
            (None, Some(uri)) => uri::resolve(source, uri)?,
            (None, None) => return Err(invalid("it has neither a `uri` nor a `bufferView`")),
        };
        Ok(match resource {
            Resource::File(path) => ImageSource::File(path),
            Resource::Inline(bytes) => {
                let name = names.claim(&image.name.text());
                ImageSource::Embedded { name, bytes: bytes.into() }
            }
        })
    })
}

fn texture(
    source: Source,
    images: &[ImageSource],
    texture: &schema::Texture,
) -> Result<Option<TextureUse>> {
    const NEAREST: usize = 9728;

    // We encode it again, so the best source is the one that is least likely to be lossy.
    let encodings =
        [texture.source, texture.extensions.webp.source, texture.extensions.ktx2.source];
    let mut encodings = encodings.into_iter().flatten().map(|index| get("images", images, index));
    let Some(image) = encodings.next().transpose()? else { return Ok(None) };
    for other in encodings {
        // So that it does not ship as a texture of its own.
        if let ImageSource::File(path) = other? {
            source.inputs.consume(path)?;
        }
    }

    let sampler = match texture.sampler {
        Some(index) => get("samplers", &source.document.samplers, index)?,
        None => &Sampler::default(),
    };
    let filter = |Whole(code)| if code == NEAREST { Filter::Nearest } else { Filter::Linear };
    Ok(Some(TextureUse {
        filter: sampler.mag_filter.map(filter),
        wrap: wrap(sampler),
        ..TextureUse::new(image.clone(), Role::Color)
    }))
}

fn wrap(sampler: &Sampler) -> Option<Wrap> {
    use WrapMode::{Clamp, Mirror, Repeat};
    sampler.wrap_s.or(sampler.wrap_t)?;
    Some(match (sampler.wrap_s.unwrap_or(Repeat), sampler.wrap_t.unwrap_or(Repeat)) {
        (Repeat, Repeat) => Wrap::Repeat,
        (Repeat, Clamp) => Wrap::RepeatClamp,
        (Repeat, Mirror) => Wrap::RepeatMirror,
        (Clamp, Repeat) => Wrap::ClampRepeat,
        (Clamp, Clamp) => Wrap::Clamp,
        (Clamp, Mirror) => Wrap::ClampMirror,
        (Mirror, Repeat) => Wrap::MirrorRepeat,
        (Mirror, Clamp) => Wrap::MirrorClamp,
        (Mirror, Mirror) => Wrap::Mirror,
    })
}
