//! Textures as images.

use asset_runtime::{Filter, Sampler, Texture, Wrap, wgpu_format};
use bevy::image::{
    CompressedImageFormats, ImageAddressMode, ImageFilterMode, ImageSampler,
    ImageSamplerDescriptor, ImageType,
};
use bevy::prelude::*;
use wgpu_types as wgpu;

use crate::LoadsAs;
use crate::conversion::{Conversion, Result, insert};

impl LoadsAs<Image> for Texture {
    fn convert(asset: asset_runtime::Handle<Self>, conversion: &mut Conversion) -> Result<Image> {
        let texture = conversion.view(asset)?;
        let sampler = sampler(texture.sampler());
        if texture.is_png() {
            let (png, srgb) = (ImageType::Format(ImageFormat::Png), texture.format().is_srgb());
            let none = CompressedImageFormats::NONE;
            return Ok(Image::from_buffer(texture.bytes(), png, none, srgb, sampler, default())?);
        }

        let format = wgpu_format!(texture.format());
        if conversion.cooked.0.gpu_formats.get().is_some_and(|gpu| !gpu.supports(format)) {
            let remedy = "give it another `format` for this target in build.rhai";
            return Err(format!("this GPU cannot read {format:?}; {remedy}").into());
        }
        let size = wgpu::Extent3d {
            width: texture.width(),
            height: texture.height(),
            depth_or_array_layers: texture.layers() * texture.faces(),
        };
        let mut image = Image {
            data: Some(texture.pixels().into_owned()),
            data_order: wgpu::TextureDataOrder::MipMajor,
            sampler,
            texture_view_descriptor: Some(wgpu::TextureViewDescriptor {
                dimension: Some(view_dimension(&texture)),
                ..default()
            }),
            ..Image::new_uninit(size, wgpu::TextureDimension::D2, format, default())
        };
        if texture.level_count() > 1 {
            image.texture_descriptor.mip_level_count = texture.level_count();
            // With this, Bevy writes a new version into the old texture, but only its first level.
            image.texture_descriptor.usage.remove(wgpu::TextureUsages::COPY_DST);
        }
        Ok(image)
    }

    fn replace(world: &mut World, id: AssetId<Image>, new: Image) {
        insert(world, id, new);
        for rebind in world.resource::<Materials>().0.clone() {
            rebind(world);
        }
    }
}

fn view_dimension(texture: &Texture) -> wgpu::TextureViewDimension {
    match (texture.faces() > 1, texture.is_array()) {
        (false, false) => wgpu::TextureViewDimension::D2,
        (false, true) => wgpu::TextureViewDimension::D2Array,
        (true, false) => wgpu::TextureViewDimension::Cube,
        (true, true) => wgpu::TextureViewDimension::CubeArray,
    }
}

fn sampler(Sampler { filter, wrap_u, wrap_v }: Sampler) -> ImageSampler {
    let filter = match filter {
        Filter::Linear => ImageFilterMode::Linear,
        Filter::Nearest => ImageFilterMode::Nearest,
    };
    let [address_mode_u, address_mode_v] = [wrap_u, wrap_v].map(|wrap| match wrap {
        Wrap::Repeat => ImageAddressMode::Repeat,
        Wrap::Clamp => ImageAddressMode::ClampToEdge,
        Wrap::Mirror => ImageAddressMode::MirrorRepeat,
    });
    ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: filter,
        ..default()
    })
}

/// Types of material. One goes on showing an image's old texture until it is itself modified.
#[derive(Resource, Clone, Default)]
pub(crate) struct Materials(Vec<fn(&mut World)>);

impl Materials {
    pub fn add<M: Asset>(&mut self) {
        self.0.push(|world| {
            if let Some(mut materials) = world.get_resource_mut::<Assets<M>>() {
                materials.iter_mut().for_each(drop);
            }
        });
    }
}
