//! Reads a KTX2 source.

use std::borrow::Cow;

use asset_kernels::image::Fault;
use asset_runtime::TextureFormat;
use ktx2::{Format, SupercompressionScheme, TransferFunction};

use crate::diagnostic::Result;
use crate::import::texture::cooked::{Cooked, CookedFile, ONE, Texels, ZERO, damaged, unsupported};
use crate::import::texture::explain;

pub(in super::super) fn read(bytes: &[u8]) -> Result<CookedFile> {
    let reader = ktx2::Reader::new(bytes).map_err(damaged)?;
    let header = reader.header();
    let format = header.format.ok_or_else(|| unsupported("Basis Universal data"))?;
    let value_of = |key| {
        let (_, value) = reader.key_value_data().find(|&(other, _)| other == key)?;
        Some(value.strip_suffix(b"\0").unwrap_or(value))
    };
    if let Some(other) = value_of("KTXorientation").filter(|it| !b"rdi".starts_with(it)) {
        return Err(unsupported(format_args!("the KTXorientation `{}`", other.escape_ascii())));
    }
    let has_curve = match reader.transfer_function() {
        None | Some(TransferFunction::Linear) => false,
        Some(TransferFunction::SRGB) => true,
        Some(other) => return Err(unsupported(format_args!("the transfer function {other:?}"))),
    };
    let texels = texels(format, value_of("KTXswizzle").unwrap_or(b"rgba"), has_curve)?;
    let srgb = has_curve || texels.format().is_srgb();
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

/// Products carry no swizzle. It is applied to channels of 8 bits, and must leave any others where
/// they are.
fn texels(format: Format, swizzle: &[u8], has_curve: bool) -> Result<Texels> {
    let refused = || unsupported(format_args!("the KTXswizzle `{}`", swizzle.escape_ascii()));
    let native = match format {
        Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGB_SRGB_BLOCK => {
            Some(TextureFormat::Bc1RgbaUnorm)
        }
        _ => TextureFormat::from_vk_format(format.value()),
    };
    let Some((count, stored)) = byte_order(format) else {
        // Writers state the last four for textures that use fewer channels.
        if !matches!(swizzle, b"rgba" | b"rgb1" | b"rg01" | b"r001" | b"rrr1") {
            return Err(refused());
        }
        let native = native.ok_or_else(|| unsupported(format_args!("the format {format:?}")));
        return native.map(Texels::Gpu);
    };

    let sources = [stored[0], stored[1], stored[2], stored[3], ZERO, ONE];
    let source = |letter| Some(sources[b"rgba01".iter().position(|it| it == letter)?]);
    let offsets: Option<Vec<_>> = swizzle.iter().map(source).collect();
    let offsets: [usize; 4] = offsets.and_then(|it| it.try_into().ok()).ok_or_else(refused)?;
    // Of these formats, only RGBA has an sRGB twin on every GPU.
    let native = native.filter(|_| offsets == stored && (count == 4 || !has_curve));
    Ok(native.map_or(Texels::Bytes(count, offsets), Texels::Gpu))
}

/// For a format of 8-bit channels, the fields of [`Texels::Bytes`].
fn byte_order(format: Format) -> Option<(usize, [usize; 4])> {
    Some(match format {
        Format::R8_UNORM | Format::R8_SRGB => (1, [0, ZERO, ZERO, ONE]),
        Format::R8G8_UNORM | Format::R8G8_SRGB => (2, [0, 1, ZERO, ONE]),
        Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => (3, [0, 1, 2, ONE]),
        Format::B8G8R8_UNORM | Format::B8G8R8_SRGB => (3, [2, 1, 0, ONE]),
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB => (4, [0, 1, 2, 3]),
        Format::A8B8G8R8_UNORM_PACK32 | Format::A8B8G8R8_SRGB_PACK32 => (4, [0, 1, 2, 3]),
        Format::B8G8R8A8_UNORM | Format::B8G8R8A8_SRGB => (4, [2, 1, 0, 3]),
        _ => return None,
    })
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
    level.try_reserve_exact(length).map_err(|_| explain(Fault::OutOfMemory(length)))?;
    zstd::bulk::Decompressor::new()?.decompress_to_buffer(stored, &mut level).map_err(damaged)?;
    Ok(level)
}
