//! Image files to pictures. The content tells the format, whatever the file is called.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{ColorType, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::{Depth, Fault, Image, Raster, Sample, check_size, with_raster};

type Result<T> = std::result::Result<T, Fault>;

/// What a file says of its picture, ahead of the texels.
pub struct Header {
    /// The width and the height, before any turn.
    pub size: [u32; 2],
    /// The depth that [`Image::decode`] would give.
    pub depth: Depth,
    /// Whether EXIF data turns or flips the picture.
    pub is_rotated: bool,
    /// Whether the file has room for alpha.
    pub has_alpha: bool,
}

impl Header {
    /// `None` for a file that [`Image::decode`] would refuse as well.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let mut decoder = open(bytes, sniff(bytes).ok()?).ok()?;
        Some(Self {
            size: decoder.dimensions().into(),
            depth: depth_of(decoder.color_type()),
            has_alpha: decoder.color_type().has_alpha(),
            is_rotated: decoder.orientation().is_ok_and(|it| it != Orientation::NoTransforms),
        })
    }
}

impl Image {
    /// Reads a file, or the first frame of an animated one. `orient` obeys its EXIF orientation.
    pub fn decode(bytes: &[u8], orient: bool) -> Result<Self> {
        let format = sniff(bytes)?;
        if format == ImageFormat::Jpeg && !is_whole_jpeg(bytes) {
            return Err(damaged(format, "it ends before the picture does"));
        }
        let mut decoder = open(bytes, format)?;
        let orientation = decoder.orientation().ok().filter(|_| orient);
        let depth = depth_of(decoder.color_type());
        check_size(decoder.dimensions().into(), depth)?;
        let image: Self = match depth {
            Depth::Eight => read::<u8>(decoder, format)?.into(),
            Depth::Sixteen => read::<u16>(decoder, format)?.into(),
            Depth::Float => finite(read(decoder, format)?).into(),
        };
        Ok(match orientation {
            None | Some(Orientation::NoTransforms) => image,
            Some(orientation) => {
                with_raster!(image, raster => upright(&raster, orientation).into())
            }
        })
    }
}

fn depth_of(color: ColorType) -> Depth {
    match color {
        ColorType::L16 | ColorType::La16 | ColorType::Rgb16 | ColorType::Rgba16 => Depth::Sixteen,
        ColorType::Rgb32F | ColorType::Rgba32F => Depth::Float,
        _ => Depth::Eight,
    }
}

fn sniff(bytes: &[u8]) -> Result<ImageFormat> {
    use ImageFormat::{Bmp, Gif, Hdr, Jpeg, OpenExr, Png, Tga, WebP};
    // TGA has no signature. These are its colour map types and its image types.
    let may_be_tga = matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]);
    match image::guess_format(bytes) {
        Ok(OpenExr) if !cfg!(feature = "exr") => Err(Fault::NoExrReader),
        Ok(format @ (Png | Jpeg | WebP | Bmp | Gif | Hdr | OpenExr)) => Ok(format),
        _ if bytes.starts_with(b"#?RGBE") => Ok(Hdr),
        _ if may_be_tga => Ok(Tga),
        _ => Err(Fault::UnknownFormat),
    }
}

fn open(bytes: &[u8], format: ImageFormat) -> Result<Box<dyn ImageDecoder + '_>> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    // This bounds the decoder's own buffers. `check_size` bounds the picture.
    limits.max_alloc = Some(2 << 30);
    reader.limits(limits);
    Ok(Box::new(reader.into_decoder().map_err(|error| failed(format, &error))?))
}

fn failed(format: ImageFormat, error: &ImageError) -> Fault {
    damaged(format, &std::error::Error::source(error).unwrap_or(error).to_string())
}

fn damaged(format: ImageFormat, cause: &str) -> Fault {
    Fault::Damaged { format: format!("{format:?}").to_uppercase(), cause: cause.trim().into() }
}

/// Whether an end marker follows the first scan. The decoder would fill in the rest with grey.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];

    // Segments are skipped by their lengths, since a thumbnail has an end marker of its own.
    let mut rest = &bytes[2..];
    while let [0xFF, marker @ 0xC0..=0xFE, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == END_OF_IMAGE)
}

fn read<S: Sample>(decoder: Box<dyn ImageDecoder + '_>, format: ImageFormat) -> Result<Raster<S>> {
    let (width, height) = decoder.dimensions();
    let count = width as usize * height as usize;
    let texels = bytemuck::allocation::try_zeroed_vec(count)
        .map_err(|()| Fault::OutOfMemory(count * size_of::<[S; 4]>()))?;
    let mut raster = Raster { width, height, texels };
    let channels = usize::from(decoder.color_type().channel_count());
    let samples = raster.texels.len() * channels;
    let packed = bytemuck::cast_slice_mut(&mut raster.texels.as_flattened_mut()[..samples]);
    decoder.read_image(packed).map_err(|error| failed(format, &error))?;
    match channels {
        1 => widen(&mut raster.texels, |[grey]| [grey, grey, grey, S::OPAQUE]),
        2 => widen(&mut raster.texels, |[grey, alpha]| [grey, grey, grey, alpha]),
        3 => widen(&mut raster.texels, |[r, g, b]| [r, g, b, S::OPAQUE]),
        _ => {}
    }
    Ok(raster)
}

/// Spreads the `N`-channel pixels at the front of `texels` over all of it, with no second picture.
fn widen<S: Sample, const N: usize>(texels: &mut [[S; 4]], to_rgba: impl Fn([S; N]) -> [S; 4]) {
    const BATCH: usize = 4096;
    let mut batch = Vec::with_capacity(BATCH);
    for start in (0..texels.len()).step_by(BATCH).rev() {
        let range = start..texels.len().min(start + BATCH);
        batch.clear();
        batch.extend_from_slice(&texels.as_flattened().as_chunks().0[range.clone()]);
        texels[range].iter_mut().zip(&batch).for_each(|(texel, &pixel)| *texel = to_rgba(pixel));
    }
}

/// One NaN or infinity would spread through every smaller level.
fn finite(mut raster: Raster<f32>) -> Raster<f32> {
    const LARGEST_HALF: f32 = 65504.0;
    for sample in raster.texels.as_flattened_mut().iter_mut().filter(|sample| !sample.is_finite()) {
        *sample = if sample.is_nan() { 0.0 } else { LARGEST_HALF.copysign(*sample) };
    }
    raster
}

fn upright<S: Sample>(raster: &Raster<S>, orientation: Orientation) -> Raster<S> {
    let exif = orientation.to_exif();
    let transposed = exif >= 5;
    let (from_right, from_bottom) = (matches!(exif, 2 | 3 | 7 | 8), matches!(exif, 3 | 4 | 6 | 7));
    let [width, height] = raster.size();
    Raster::from_rows(if transposed { [height, width] } else { [width, height] }, |y, row| {
        for (x, texel) in (0..).zip(row) {
            let (x, y) = if transposed { (y, x) } else { (x, y) };
            let x = if from_right { width - 1 - x } else { x };
            let y = if from_bottom { height - 1 - y } else { y };
            *texel = raster.row(y)[x as usize];
        }
    })
}
