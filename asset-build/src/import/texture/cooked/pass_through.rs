//! Applies settings to a file that is already cooked, as far as that needs no second lossy encoding.

use asset_kernels::image::Image;
use asset_runtime::TextureFormat;

use super::{Cooked, CookedFile, level_size};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Product;
use crate::import::slot::Role;
use crate::import::texture::cook;
use crate::import::texture::settings::{Encoding, Format, GpuFamily, Shape, Storage};
use crate::settings::Value;

impl CookedFile {
    /// Whether this is a picture that will be cooked again, and is not opaque.
    pub fn uses_alpha(&self) -> bool {
        let texels = || self.texture.levels[0].as_chunks().0.iter();
        self.texture.is_plain_picture() && texels().any(|&[_, _, _, alpha]| alpha != u8::MAX)
    }

    pub fn pass_through(self, encoding: &Encoding) -> Result<Product> {
        let mut texture = self.texture;
        // `color` is only the default, so what the file says of itself comes before it.
        let is_color = encoding.role.has_color() && (texture.srgb || !self.states_curve);
        texture.format = texture.format.with_srgb(is_color);
        texture.srgb = texture.format.is_srgb() || (texture.srgb && is_color);

        if texture.is_plain_picture() {
            let role =
                if encoding.role.has_color() && !is_color { Role::Data } else { encoding.role };
            let texels = texture.levels[0].as_chunks().0.to_vec();
            let premultiply = encoding.premultiply && is_color;
            return cook(
                Image::from_rgba8(texture.size, texels),
                &Encoding { role, premultiply, ..encoding.clone() },
            );
        }

        texture.check_settings(encoding)?;
        texture.drop_levels_above(encoding.max_size.map_or(u32::MAX, u32::from))?;
        texture.check_whole_blocks()?;
        texture.into_product(encoding.quality)
    }
}

impl Cooked {
    /// Whether this is only an image in a container, to which every setting applies.
    fn is_plain_picture(&self) -> bool {
        self.format.with_srgb(false) == TextureFormat::Rgba8Unorm
            && (self.levels.len(), self.layers, self.faces) == (1, 0, 1)
            && !self.premultiplied
    }

    fn check_settings(&self, encoding: &Encoding) -> Result<()> {
        let format = self.format;
        match encoding.storage {
            Storage::Named(Format::Lossless) => {}
            Storage::Gpu(family) if is_read_by(format, family) => {}
            Storage::Gpu(_) => {
                let cause = format!("it is {format:?}, which not every GPU of this target reads");
                return Err(cannot_apply("format = \"gpu\"", &cause));
            }
            Storage::Named(name) => {
                let variants = [(Role::Data, true), (Role::Data, false), (Role::Normal, true)];
                let is_named = |(role, opaque)| {
                    encoding.storage.blocks(role, || opaque) == Some(format.with_srgb(false))
                };
                if !variants.into_iter().any(is_named) {
                    let setting = format!("format = \"{}\"", name.spell());
                    return Err(cannot_apply(&setting, &format!("it is {format:?}")));
                }
            }
        }
        match encoding.shape {
            Shape::Cube if self.faces == 1 => Err(cannot_apply("shape", "it is not a cube map")),
            Shape::Array if self.layers == 0 => Err(cannot_apply("shape", "it is not an array")),
            _ if encoding.premultiply && !self.premultiplied => {
                Err(cannot_apply("premultiply", "its alpha is straight"))
            }
            _ => Ok(()),
        }
    }

    fn drop_levels_above(&mut self, max_size: u32) -> Result<()> {
        let fits = |&level: &u32| level_size(self.size, level).iter().all(|&side| side <= max_size);
        let first = (0..self.levels.len() as u32).find(fits);
        let first = first.ok_or_else(|| cannot_apply("max_size", "it has no level that small"))?;
        self.levels.drain(..first as usize);
        self.size = level_size(self.size, first);
        Ok(())
    }

    fn check_whole_blocks(&self) -> Result<()> {
        let ([width, height], (across, down)) = (self.size, self.format.block_dimensions());
        if width.is_multiple_of(across) && height.is_multiple_of(down) {
            return Ok(());
        }
        Err(Diagnostic::new(format!(
            "{width}x{height} is not a whole number of {across}x{down} blocks, so wgpu would refuse it"
        ))
        .hint("use the image that it was made from, or ship it untouched with `kind = \"bytes\"`"))
    }
}

fn is_read_by(format: TextureFormat, family: GpuFamily) -> bool {
    let bc = TextureFormat::Bc1RgbaUnorm.vk_format()..=TextureFormat::Bc7RgbaUnormSrgb.vk_format();
    match family {
        _ if !format.is_compressed() => true,
        GpuFamily::Desktop => bc.contains(&format.vk_format()),
        GpuFamily::Mobile => !bc.contains(&format.vk_format()),
        GpuFamily::Any => false,
    }
}

fn cannot_apply(setting: &str, cause: &str) -> Diagnostic {
    Diagnostic::new(format!(
        "`{setting}` cannot apply to a texture that is already cooked: {cause}"
    ))
    .hint("use the image that it was made from, or change the setting for this file")
}
