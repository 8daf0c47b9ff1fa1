//! `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::invalid;
use super::schema::{MeshoptFilter as Filter, MeshoptMode as Mode, MeshoptView};
use crate::diagnostic::{Diagnostic, Result};

/// Decompresses a view whose size the caller has found reasonable.
pub(super) fn decode(view: &MeshoptView, bytes: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (view.count.0, view.byte_stride.0);
    match (view.mode, stride) {
        (Mode::Triangles, _) if !count.is_multiple_of(3) => {
            Err(invalid(format!("{count} compressed indices are not whole triangles")))
        }
        (Mode::Triangles, 2) => indices(meshopt::decode_index_buffer::<u16>(bytes, count)),
        (Mode::Triangles, 4) => indices(meshopt::decode_index_buffer::<u32>(bytes, count)),
        (Mode::Indices, 2) => indices(meshopt::decode_index_sequence::<u16>(bytes, count)),
        (Mode::Indices, 4) => indices(meshopt::decode_index_sequence::<u32>(bytes, count)),
        (Mode::Triangles | Mode::Indices, _) => Err(wrong_stride(stride)),
        (Mode::Attributes, _) => {
            let mut words = attributes(bytes, count, stride)?;
            unfilter(&mut words, view.filter.unwrap_or(Filter::None), stride)?;
            Ok(cast_slice(&words).to_vec())
        }
    }
}

fn indices<T: Pod>(decoded: meshopt::Result<Vec<T>>) -> Result<Vec<u8>> {
    decoded.map(|indices| cast_slice(&indices).to_vec()).map_err(|_| damaged())
}

/// Words, not bytes, because the filters need them aligned.
#[expect(unsafe_code, reason = "the safe wrapper needs the stride at compile time")]
fn attributes(bytes: &[u8], count: usize, stride: usize) -> Result<Vec<u32>> {
    if !(4..=256).contains(&stride) || !stride.is_multiple_of(4) {
        return Err(wrong_stride(stride));
    }
    let mut words = vec![0u32; count.checked_mul(stride / 4).ok_or_else(damaged)?];
    // SAFETY: `words` has room for `count` elements of `stride` bytes, and that stride is one that
    // the decoder accepts. It is made for untrusted input, and reads only within `bytes`.
    let status = unsafe {
        let output = words.as_mut_ptr().cast();
        meshopt::ffi::meshopt_decodeVertexBuffer(output, count, stride, bytes.as_ptr(), bytes.len())
    };
    if status == 0 { Ok(words) } else { Err(damaged()) }
}

fn unfilter(words: &mut [u32], filter: Filter, stride: usize) -> Result<()> {
    match (filter, stride) {
        (Filter::None, _) => {}
        (Filter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        (Filter::Octahedral, 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        (Filter::Quaternion, 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        (Filter::Exponential, _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        (Filter::Color, 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(words)),
        (Filter::Color, 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(words)),
        _ => return Err(wrong_stride(stride)),
    }
    Ok(())
}

fn wrong_stride(stride: usize) -> Diagnostic {
    invalid(format!("a stride of {stride} bytes does not suit its meshopt mode and filter"))
}

fn damaged() -> Diagnostic {
    invalid("its meshopt data cannot be decompressed")
}
