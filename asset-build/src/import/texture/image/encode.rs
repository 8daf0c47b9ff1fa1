//! Pictures to image files.

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::codecs::{bmp::BmpEncoder, hdr::HdrEncoder, tga::TgaEncoder, webp::WebPEncoder};
use image::{ExtendedColorType, ImageEncoder};

use super::{Image, Raster, Sample};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::slot::Role;
use crate::import::texture::Quality;

const JPEG_QUALITY: u8 = 90;

impl Image {
    /// Writes the file that a lower-case `extension` stands for.
    pub fn encode(&self, extension: &str, role: Role) -> Result<Vec<u8>> {
        use ExtendedColorType::{Rgb8, Rgb32F, Rgba8};
        let mut file = Vec::new();
        let out = &mut file;
        match extension {
            // Nearly every such file is only read again and cooked, so speed counts and size does not.
            "png" => return self.encode_png(role, Quality::Fast),
            "jpg" | "jpeg" => write(
                &self.as_raster::<u8>(role),
                JpegEncoder::new_with_quality(out, JPEG_QUALITY),
                Rgb8,
            ),
            "webp" => write(&self.as_raster::<u8>(role), WebPEncoder::new_lossless(out), Rgba8),
            "tga" => write(&self.as_raster::<u8>(role), TgaEncoder::new(out), Rgba8),
            "bmp" => write(&self.as_raster::<u8>(role), BmpEncoder::new(out), Rgba8),
            "hdr" => write(&self.as_raster::<f32>(role), HdrEncoder::new(out), Rgb32F),
            _ => Err(Diagnostic::new(format!("an image cannot be saved as `.{extension}`"))
                .hint("end the file's name in .png, .jpg, .webp, .tga, .bmp or .hdr")),
        }?;
        Ok(file)
    }

    /// Writes 8 bits from 8, and 16 from anything deeper.
    pub fn encode_png(&self, role: Role, quality: Quality) -> Result<Vec<u8>> {
        use ExtendedColorType::{Rgb8, Rgb16, Rgba8, Rgba16};
        let compression = match quality {
            Quality::Fast => CompressionType::Fast,
            Quality::Default => CompressionType::Default,
            Quality::Best => CompressionType::Best,
        };
        let mut file = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut file, compression, FilterType::Adaptive);
        match self {
            Self::Eight(raster) => {
                write(raster, encoder, if raster.is_opaque() { Rgb8 } else { Rgba8 })
            }
            deeper => {
                let raster = deeper.as_raster::<u16>(role);
                write(&raster, encoder, if raster.is_opaque() { Rgb16 } else { Rgba16 })
            }
        }?;
        Ok(file)
    }
}

fn write<S: Sample>(
    raster: &Raster<S>,
    encoder: impl ImageEncoder,
    color: ExtendedColorType,
) -> Result<()> {
    let rgb: Vec<[S; 3]>;
    let bytes = if color.channel_count() == 3 {
        rgb = raster.texels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        bytemuck::cast_slice(&rgb)
    } else {
        raster.bytes()
    };
    Ok(encoder.write_image(bytes, raster.width, raster.height, color)?)
}
