//! Pictures to image files.

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::codecs::{bmp::BmpEncoder, hdr::HdrEncoder, tga::TgaEncoder, webp::WebPEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageResult};

use super::{Depth, Image, Quality, Raster, Sample};
use crate::Role;

const JPEG_QUALITY: u8 = 90;

/// A kind of image file.
#[derive(Debug, Clone, Copy)]
pub enum FileFormat {
    /// With 8 bits from 8, and 16 from anything deeper.
    Png(Quality),
    /// Without alpha.
    Jpeg,
    /// Lossless.
    WebP,
    /// Truevision's Targa.
    Tga,
    /// A Windows bitmap.
    Bmp,
    /// Radiance's floats, without alpha.
    Hdr,
}

impl Image {
    /// Writes a file.
    pub fn encode(&self, format: FileFormat, role: Role) -> ImageResult<Vec<u8>> {
        use ExtendedColorType::{Rgb8, Rgb32F, Rgba8};
        let (mut file, bytes) = (Vec::new(), || self.as_raster::<u8>(role));
        let out = &mut file;
        match format {
            FileFormat::Png(quality) => self.write_png(out, quality, role),
            FileFormat::Jpeg => {
                write(&bytes(), JpegEncoder::new_with_quality(out, JPEG_QUALITY), Rgb8)
            }
            FileFormat::WebP => write(&bytes(), WebPEncoder::new_lossless(out), Rgba8),
            FileFormat::Tga => write(&bytes(), TgaEncoder::new(out), Rgba8),
            FileFormat::Bmp => write(&bytes(), BmpEncoder::new(out), Rgba8),
            FileFormat::Hdr => write(&self.as_raster::<f32>(role), HdrEncoder::new(out), Rgb32F),
        }?;
        Ok(file)
    }

    fn write_png(&self, out: &mut Vec<u8>, quality: Quality, role: Role) -> ImageResult<()> {
        use ExtendedColorType::{Rgb8, Rgb16, Rgba8, Rgba16};
        let compression = match quality {
            Quality::Fast => CompressionType::Fast,
            Quality::Default => CompressionType::Default,
            Quality::Best => CompressionType::Best,
        };
        let encoder = PngEncoder::new_with_quality(out, compression, FilterType::Adaptive);
        if self.depth() == Depth::Eight {
            let raster = self.as_raster::<u8>(role);
            write(&raster, encoder, if raster.is_opaque() { Rgb8 } else { Rgba8 })
        } else {
            let raster = self.as_raster::<u16>(role);
            write(&raster, encoder, if raster.is_opaque() { Rgb16 } else { Rgba16 })
        }
    }
}

fn write<S: Sample>(
    raster: &Raster<S>,
    encoder: impl ImageEncoder,
    color: ExtendedColorType,
) -> ImageResult<()> {
    let rgb: Vec<[S; 3]>;
    let bytes = if color.channel_count() == 3 {
        rgb = raster.texels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        bytemuck::cast_slice(&rgb)
    } else {
        raster.bytes()
    };
    encoder.write_image(bytes, raster.width, raster.height, color)
}
