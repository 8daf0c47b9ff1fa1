//! Reads and writes KTX 2.0: <https://registry.khronos.org/KTX/specs/2.0/ktxspec.v2.html>.

use std::borrow::Cow;

use asset_runtime::TextureFormat;
use asset_runtime::layout::texture::{Ktx2Header, Ktx2Level};
use ktx2::{Format, SupercompressionScheme, TransferFunction, dfd};
use rayon::prelude::*;
use zstd::zstd_safe::CParameter;

use super::{Cooked, CookedFile, Texels, damaged, unsupported};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::texture::Quality;
use crate::import::texture::image::out_of_memory;

/// It has no version, so that a new release which cooks the same texels ships the same bytes.
const WRITER: &[u8] = b"KTXwriter\0asset-build\0";

pub(super) fn read(bytes: &[u8]) -> Result<CookedFile> {
    let reader = ktx2::Reader::new(bytes).map_err(damaged)?;
    let header = reader.header();
    reader.key_value_data().try_for_each(check_metadata)?;
    let format = header.format.ok_or_else(|| unsupported("Basis Universal data"))?;
    let texels = match format {
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => Texels::RGB,
        Format::B8G8R8_UNORM | Format::B8G8R8_SRGB => Texels::BGR,
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => Texels::BGRA,
        Format::R8_SRGB => Texels::Bytes(1, [0, 0, 0, 1]),
        Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGB_SRGB_BLOCK => {
            Texels::Gpu(TextureFormat::Bc1RgbaUnorm)
        }
        _ => TextureFormat::from_vk_format(format.value())
            .map(Texels::Gpu)
            .ok_or_else(|| unsupported(format_args!("the format {format:?}")))?,
    };
    let srgb =
        texels.format().is_srgb() || reader.transfer_function() == Some(TransferFunction::SRGB);
    let mut texture = Cooked {
        format: texels.format().with_srgb(srgb),
        size: [header.pixel_width, header.pixel_height.max(1)],
        layers: header.layer_count,
        faces: header.face_count,
        srgb,
        premultiplied: reader.is_alpha_premultiplied() == Some(true),
        levels: Vec::new(),
    };
    texture.check_header(header.pixel_depth, header.level_count)?;

    for (index, level) in (0..).zip(reader.levels()) {
        let length = texels.image_bytes(texture.size, index) * texture.images();
        let stored = match header.supercompression_scheme {
            None => Cow::Borrowed(level.data),
            Some(SupercompressionScheme::Zstandard) => Cow::Owned(decompress(level.data, length)?),
            Some(scheme) => return Err(unsupported(format_args!("{scheme:?} supercompression"))),
        };
        if stored.len() != length {
            return Err(damaged(format_args!(
                "level {index} has {} bytes, not {length}",
                stored.len()
            )));
        }
        let is_rgb_bc1 = matches!(format, Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGB_SRGB_BLOCK);
        if is_rgb_bc1 && stored.as_chunks().0.iter().any(has_fixed_black) {
            return Err(unsupported("BC1 without alpha whose black would turn transparent"));
        }
        texels.append(&stored, texture.levels.push_mut(Vec::new()));
    }
    Ok(CookedFile { texture, states_curve: true })
}

/// Products carry neither key, so texels that need one would show wrongly.
fn check_metadata((key, value): (&str, &[u8])) -> Result<()> {
    let value = value.strip_suffix(b"\0").unwrap_or(value);
    let is_plain = match key {
        "KTXorientation" => matches!(value, b"r" | b"rd" | b"rdi"),
        // Writers state the others for formats that have fewer channels.
        "KTXswizzle" => matches!(value, b"rgba" | b"rgb1" | b"rg01" | b"r001" | b"rrr1"),
        _ => true,
    };
    if is_plain {
        Ok(())
    } else {
        Err(unsupported(format_args!("the {key} `{}`", value.escape_ascii())))
    }
}

/// Whether a BC1 block uses the code that is black without alpha, and transparent with it. wgpu
/// knows only the second form.
fn has_fixed_black(&[a, b, c, d, codes @ ..]: &[u8; 8]) -> bool {
    let codes = u32::from_le_bytes(codes);
    u16::from_le_bytes([a, b]) <= u16::from_le_bytes([c, d])
        && codes & (codes >> 1) & 0x5555_5555 != 0
}

fn decompress(stored: &[u8], length: usize) -> Result<Vec<u8>> {
    let mut level = Vec::new();
    level.try_reserve_exact(length).map_err(|_| out_of_memory(length))?;
    zstd::bulk::Decompressor::new()?.decompress_to_buffer(stored, &mut level).map_err(damaged)?;
    Ok(level)
}

/// Blocks are stored as they are, so that a game borrows them. All else is Zstandard.
pub(super) fn write(texture: Cooked, quality: Quality) -> Result<Vec<u8>> {
    let (descriptor, type_size) = describe(&texture)?;
    let in_place = texture.format.is_compressed();
    let store = |level: Vec<u8>| {
        Ok((level.len(), if in_place { level } else { compress(&level, quality)? }))
    };
    let levels: Vec<(usize, Vec<u8>)> =
        texture.levels.into_par_iter().map(store).collect::<Result<_>>()?;

    let index_end = size_of::<Ktx2Header>() + levels.len() * size_of::<Ktx2Level>();
    let mut file = vec![0; index_end];
    file.extend((4 + descriptor.len() as u32).to_le_bytes());
    file.extend(descriptor);
    let metadata_offset = file.len();
    file.extend((WRITER.len() as u32).to_le_bytes());
    file.extend(WRITER);
    file.resize(file.len().next_multiple_of(4), 0);

    let header = Ktx2Header {
        identifier: Ktx2Header::IDENTIFIER,
        vk_format: texture.format.vk_format(),
        type_size,
        width: texture.size[0],
        height: texture.size[1],
        depth: 0,
        layers: texture.layers,
        faces: texture.faces,
        levels: levels.len() as u32,
        supercompression: if in_place { 0 } else { Ktx2Header::ZSTANDARD },
        descriptor_offset: index_end as u32,
        descriptor_length: (metadata_offset - index_end) as u32,
        metadata_offset: metadata_offset as u32,
        metadata_length: (file.len() - metadata_offset) as u32,
        global_data: [0; 2],
    };

    let alignment = if in_place { texture.format.block_bytes() as usize } else { 1 };
    file.reserve_exact(alignment + levels.iter().map(|(_, stored)| stored.len()).sum::<usize>());
    let mut index = Vec::new();
    // The file holds the smallest level first, and its index the largest.
    for (uncompressed_length, stored) in levels.into_iter().rev() {
        file.resize(file.len().next_multiple_of(alignment), 0);
        let (offset, length) = (file.len() as u64, stored.len() as u64);
        index.insert(
            0,
            Ktx2Level { offset, length, uncompressed_length: uncompressed_length as u64 },
        );
        file.extend(stored);
    }
    file[..index_end]
        .copy_from_slice(&[bytemuck::bytes_of(&header), bytemuck::cast_slice(&index)].concat());
    Ok(file)
}

/// The data format descriptor's one block, and the size of the format's data type.
fn describe(texture: &Cooked) -> Result<(Vec<u8>, u32)> {
    let format = Format::new(texture.format.vk_format()).expect("no format has the number zero");
    let curve = texture.srgb.then_some(TransferFunction::SRGB);
    let (mut basic, type_size) =
        dfd::Basic::from_format_with(format, texture.premultiplied, curve, None, None)
            .map_err(|error| Diagnostic::new(format!("{format:?} cannot be described: {error}")))?;
    if texture.srgb && texture.format == TextureFormat::Rgba16Unorm {
        // The library exempts alpha from the curve only in formats that are named sRGB.
        basic.sample_information[3].channel_type_qualifiers |= dfd::ChannelTypeQualifiers::LINEAR;
    }
    Ok((dfd::Block::Basic(basic).to_vec(), type_size))
}

/// Gives one frame, since some loaders read no further.
fn compress(level: &[u8], quality: Quality) -> Result<Vec<u8>> {
    /// A level of several jobs is shared among threads. Their number does not change the bytes.
    const JOB_BYTES: usize = 4 << 20;

    let mut compressor = zstd::bulk::Compressor::new(match quality {
        Quality::Fast => 1,
        Quality::Default => 3,
        Quality::Best => 17,
    })?;
    if level.len() > 2 * JOB_BYTES {
        compressor.set_parameter(CParameter::NbWorkers(rayon::current_num_threads() as u32))?;
        compressor.set_parameter(CParameter::JobSize(JOB_BYTES as u32))?;
    }
    Ok(compressor.compress(level)?)
}
