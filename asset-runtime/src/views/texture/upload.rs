//! Textures and samplers on a wgpu device.

use super::{Filter, Texture, Wrap};

impl Texture {
    /// The device features that [`upload`](Self::upload) needs. Ask a device for those of them that
    /// its adapter has, and it takes every texture that was cooked for its kind of GPU.
    pub const WGPU_FEATURES: wgpu::Features = wgpu::Features::TEXTURE_COMPRESSION_BC
        .union(wgpu::Features::TEXTURE_COMPRESSION_ETC2)
        .union(wgpu::Features::TEXTURE_COMPRESSION_ASTC)
        .union(wgpu::Features::TEXTURE_COMPRESSION_ASTC_HDR)
        .union(wgpu::Features::TEXTURE_FORMAT_16BIT_NORM);

    /// Creates the texture with all of its levels, layers and faces, and gives a view to bind: 2D,
    /// array or cube, as the texture is. [`wgpu::TextureView::texture`] gives the texture itself.
    ///
    /// # Panics
    ///
    /// If the texture [is a PNG file](Self::is_png), or the device lacks the one of
    /// [`WGPU_FEATURES`](Self::WGPU_FEATURES) that its format needs.
    #[track_caller]
    pub fn upload(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> wgpu::TextureView {
        let format = wgpu::TextureFormat::from(self.format());
        let missing = format.required_features().difference(device.features());
        assert!(
            missing.is_empty(),
            "{self:?} is {format:?}, which needs {missing:?}: request the device with \
             `required_features: adapter.features() & Texture::WGPU_FEATURES`",
        );

        let dimension = Some(match (self.faces(), self.is_array()) {
            (1, false) => wgpu::TextureViewDimension::D2,
            (1, true) => wgpu::TextureViewDimension::D2Array,
            (_, false) => wgpu::TextureViewDimension::Cube,
            (_, true) => wgpu::TextureViewDimension::CubeArray,
        });
        let depth_or_array_layers = self.layers() * self.faces();
        let extent = |(width, height)| wgpu::Extent3d { width, height, depth_or_array_layers };
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some(&format!("{:?}", self.0.link())),
            size: extent((self.width(), self.height())),
            mip_level_count: self.level_count(),
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: dimension,
        });
        for level in self.levels() {
            queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level: level.index(), ..texture.as_image_copy() },
                &level.pixels(),
                wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(level.bytes_per_row()),
                    rows_per_image: Some(level.rows()),
                },
                extent(level.physical_size()),
            );
        }
        texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
    }

    /// Creates the sampler that the texture [asks for](Self::sampler).
    pub fn create_sampler(&self, device: &wgpu::Device) -> wgpu::Sampler {
        device.create_sampler(&self.sampler().into())
    }
}

/// A start for samplers that need more, such as anisotropy.
impl From<super::Sampler> for wgpu::SamplerDescriptor<'_> {
    fn from(sampler: super::Sampler) -> Self {
        let (filter, mipmap_filter) = match sampler.filter {
            Filter::Linear => (wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear),
            Filter::Nearest => (wgpu::FilterMode::Nearest, wgpu::MipmapFilterMode::Nearest),
        };
        let address_mode = |wrap| match wrap {
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        };
        Self {
            address_mode_u: address_mode(sampler.wrap_u),
            address_mode_v: address_mode(sampler.wrap_v),
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter,
            ..Default::default()
        }
    }
}
