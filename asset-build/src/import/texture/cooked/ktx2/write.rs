//! Writes a texture as a KTX2 file.

use asset_runtime::layout::texture::{Ktx2Header, Ktx2Level};
use ktx2::{Format, TransferFunction, dfd};
use rayon::prelude::*;
use zstd::zstd_safe::CParameter;

use crate::diagnostic::{Diagnostic, Result};
use crate::import::texture::Quality;
use crate::import::texture::cooked::Cooked;

/// It has no version, so that a new release which cooks the same texels ships the same bytes.
const WRITER: &[u8] = b"KTXwriter\0asset-build\0";

/// Blocks are stored as they are, so that a game borrows them. All else is Zstandard.
pub(in super::super) fn write(texture: Cooked, quality: Quality) -> Result<Vec<u8>> {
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
    const ALPHA: u8 = 15;

    let format = Format::new(texture.format.vk_format()).expect("no format has the number zero");
    let curve = texture.srgb.then_some(TransferFunction::SRGB);
    let (mut basic, type_size) =
        dfd::Basic::from_format_with(format, texture.premultiplied, curve, None, None)
            .map_err(|error| Diagnostic::new(format!("{format:?} cannot be described: {error}")))?;
    // The library exempts alpha from the curve only in formats that are named sRGB.
    // `ktx validate` demands this from version 5 on, though version 4 refuses it.
    for sample in &mut basic.sample_information {
        if texture.srgb && sample.channel_type == ALPHA {
            sample.channel_type_qualifiers |= dfd::ChannelTypeQualifiers::LINEAR;
        }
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
