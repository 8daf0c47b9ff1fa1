//! Reads DirectDraw Surface files, as Microsoft's "Programming Guide for DDS" describes them.

use asset_runtime::TextureFormat as F;
use bytemuck::{Pod, Zeroable};

use super::{Cooked, CookedFile, ONE, Texels, damaged, unsupported};
use crate::diagnostic::Result;

pub(super) const MAGIC: &[u8] = b"DDS ";

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    _magic_size_and_flags: [u32; 3],
    height: u32,
    width: u32,
    _pitch: u32,
    depth: u32,
    levels: u32,
    _reserved_and_format_size: [u32; 12],
    format_flags: u32,
    four_cc: [u8; 4],
    bits: u32,
    masks: [u32; 4],
    _caps: u32,
    caps2: u32,
    _unused: [u32; 3],
}

/// Follows a header whose `four_cc` is `DX10`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Dx10Header {
    dxgi_format: u32,
    _dimension: u32,
    flags: u32,
    layers: u32,
    alpha_mode: u32,
}

const HAS_ALPHA: u32 = 0x1;
const HAS_FOUR_CC: u32 = 0x4;
const IS_RGB: u32 = 0x40;
const IS_LUMINANCE: u32 = 0x2_0000;
const IS_CUBE: u32 = 0x200;
const IS_VOLUME: u32 = 0x20_0000;
const DX10_IS_CUBE: u32 = 0x4;
const DX10_PREMULTIPLIED: u32 = 2;

pub(super) fn read(mut bytes: &[u8]) -> Result<CookedFile> {
    let header: Header = bytemuck::pod_read_unaligned(take(&mut bytes, size_of::<Header>())?);
    let four_cc = (header.format_flags & HAS_FOUR_CC != 0).then_some(&header.four_cc);
    let dx10: Option<Dx10Header> = match four_cc {
        Some(b"DX10") => {
            Some(bytemuck::pod_read_unaligned(take(&mut bytes, size_of::<Dx10Header>())?))
        }
        _ => None,
    };
    let (texels, srgb) = match (dx10, four_cc) {
        (Some(dx10), _) => from_dxgi(dx10.dxgi_format)?,
        (None, Some(code)) => (Texels::Gpu(from_four_cc(code)?), false),
        (None, None) => (from_masks(&header)?, false),
    };
    let is_cube =
        header.caps2 & IS_CUBE != 0 || dx10.is_some_and(|dx10| dx10.flags & DX10_IS_CUBE != 0);
    let mut texture = Cooked {
        format: texels.format().with_srgb(srgb),
        size: [header.width, header.height],
        layers: dx10.map(|dx10| dx10.layers).filter(|&layers| layers > 1).unwrap_or(0),
        faces: if is_cube { 6 } else { 1 },
        srgb,
        premultiplied: matches!(four_cc, Some(b"DXT2" | b"DXT4"))
            || dx10.is_some_and(|dx10| dx10.alpha_mode & 7 == DX10_PREMULTIPLIED),
        levels: Vec::new(),
    };
    texture.check_header(
        if header.caps2 & IS_VOLUME != 0 { header.depth } else { 1 },
        header.levels,
    )?;

    // DDS keeps the levels of each picture together, where KTX2 keeps the pictures of each level.
    texture.levels.resize(header.levels.max(1) as usize, Vec::new());
    for _ in 0..texture.images() {
        for (index, level) in (0..).zip(&mut texture.levels) {
            texels.append(take(&mut bytes, texels.image_bytes(texture.size, index))?, level);
        }
    }
    Ok(CookedFile { texture, states_curve: dx10.is_some() })
}

fn take<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    bytes.split_off(..count).ok_or_else(|| damaged("it ends too soon"))
}

/// The texels of a `DXGI_FORMAT`, and whether they are sRGB.
fn from_dxgi(number: u32) -> Result<(Texels, bool)> {
    let format = match number {
        2 => F::Rgba32Float,
        10 => F::Rgba16Float,
        11 => F::Rgba16Unorm,
        16 => F::Rg32Float,
        26 => F::Rg11b10Ufloat,
        27 | 28 => F::Rgba8Unorm,
        29 => F::Rgba8UnormSrgb,
        34 => F::Rg16Float,
        35 => F::Rg16Unorm,
        41 => F::R32Float,
        49 => F::Rg8Unorm,
        54 => F::R16Float,
        56 => F::R16Unorm,
        61 => F::R8Unorm,
        67 => F::Rgb9e5Ufloat,
        70 | 71 => F::Bc1RgbaUnorm,
        72 => F::Bc1RgbaUnormSrgb,
        73 | 74 => F::Bc2RgbaUnorm,
        75 => F::Bc2RgbaUnormSrgb,
        76 | 77 => F::Bc3RgbaUnorm,
        78 => F::Bc3RgbaUnormSrgb,
        79 | 80 => F::Bc4RUnorm,
        81 => F::Bc4RSnorm,
        82 | 83 => F::Bc5RgUnorm,
        84 => F::Bc5RgSnorm,
        87 | 91 => return Ok((Texels::Bytes(4, [2, 1, 0, 3]), number == 91)),
        88 | 93 => return Ok((Texels::Bytes(4, [2, 1, 0, ONE]), number == 93)),
        94 | 95 => F::Bc6hRgbUfloat,
        96 => F::Bc6hRgbFloat,
        97 | 98 => F::Bc7RgbaUnorm,
        99 => F::Bc7RgbaUnormSrgb,
        _ => return Err(unsupported(format_args!("DXGI format {number}"))),
    };
    Ok((Texels::Gpu(format), format.is_srgb()))
}

fn from_four_cc(code: &[u8; 4]) -> Result<F> {
    Ok(match code {
        b"DXT1" => F::Bc1RgbaUnorm,
        b"DXT2" | b"DXT3" => F::Bc2RgbaUnorm,
        b"DXT4" | b"DXT5" => F::Bc3RgbaUnorm,
        b"ATI1" | b"BC4U" => F::Bc4RUnorm,
        b"BC4S" => F::Bc4RSnorm,
        b"ATI2" | b"BC5U" => F::Bc5RgUnorm,
        b"BC5S" => F::Bc5RgSnorm,
        // The rest are numbers of `D3DFORMAT`.
        [36, 0, 0, 0] => F::Rgba16Unorm,
        [111, 0, 0, 0] => F::R16Float,
        [112, 0, 0, 0] => F::Rg16Float,
        [113, 0, 0, 0] => F::Rgba16Float,
        [114, 0, 0, 0] => F::R32Float,
        [115, 0, 0, 0] => F::Rg32Float,
        [116, 0, 0, 0] => F::Rgba32Float,
        _ => return Err(unsupported(format_args!("the format `{}`", code.escape_ascii()))),
    })
}

/// Uncompressed texels, where each channel is a whole byte.
fn from_masks(header: &Header) -> Result<Texels> {
    let count = header.bits as usize / 8;
    let offset = |mask: u32| (0..count.min(4)).find(|byte| mask == 0xFF << (8 * byte));
    let [red, green, blue, alpha] = header.masks.map(offset);
    let alpha = if header.format_flags & HAS_ALPHA != 0 { alpha } else { Some(ONE) };
    match (header.format_flags & (IS_RGB | IS_LUMINANCE), [red, green, blue, alpha]) {
        (IS_RGB, [Some(r), Some(g), Some(b), Some(a)]) if count <= 4 => {
            Ok(Texels::Bytes(count, [r, g, b, a]))
        }
        (IS_LUMINANCE, [Some(grey), _, _, Some(a)]) if count <= 2 => {
            Ok(Texels::Bytes(count, [grey, grey, grey, a]))
        }
        _ => Err(unsupported(format_args!("packed {}-bit texels", header.bits))),
    }
}
