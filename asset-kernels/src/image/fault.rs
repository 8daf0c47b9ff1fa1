//! Why there can be no picture.

use super::Depth;

/// The most texels on a side of an [`Image`](super::Image).
pub const MAX_SIDE: u32 = 1 << 16;

/// Why a picture cannot be read or made.
#[derive(Debug)]
pub enum Fault {
    /// The file is of no format that is read.
    UnknownFormat,
    /// The file is OpenEXR, and the `exr` feature is off.
    NoExrReader,
    /// The file breaks the rules of its format.
    Damaged {
        /// Such as `PNG`.
        format: String,
        /// In the decoder's words.
        cause: String,
    },
    /// A side of this size is zero.
    Empty([u32; 2]),
    /// The picture is larger than any real source.
    TooLarge {
        /// The width and the height.
        size: [u32; 2],
        /// The limit at the picture's depth.
        most_texels: u64,
    },
    /// This many bytes are within the limits, but more than the machine has.
    OutOfMemory(usize),
}

/// Refuses an empty picture, and one larger than any real source, before it is allocated.
pub fn check_size(size @ [width, height]: [u32; 2], depth: Depth) -> Result<(), Fault> {
    /// 16384 by 16384 texels at 16 bits, or a float panorama of 16384 by 8192.
    const MAX_BYTES: u64 = 2 << 30;
    const MAX_TEXELS: u64 = 1 << 28;

    let most_texels = MAX_TEXELS.min(MAX_BYTES / depth.bytes_for([1, 1]));
    let texels = u64::from(width) * u64::from(height);
    if texels == 0 {
        return Err(Fault::Empty(size));
    }
    if texels > most_texels || width.max(height) > MAX_SIDE {
        return Err(Fault::TooLarge { size, most_texels });
    }
    Ok(())
}
