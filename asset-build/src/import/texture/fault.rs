//! Tells the artist why there can be no picture.

use asset_kernels::image::{Fault, MAX_SIDE};

use crate::diagnostic::Diagnostic;
use crate::import::missing_feature;

pub(crate) fn explain(fault: Fault) -> Diagnostic {
    match fault {
        Fault::UnknownFormat => {
            Diagnostic::new("this is not a PNG, JPEG, WebP, TGA, BMP, GIF, HDR or EXR image")
                .hint("export it as one of those, or ship it untouched with `kind = \"bytes\"`")
        }
        Fault::NoExrReader => missing_feature("reading OpenEXR files", "exr"),
        Fault::Damaged { format, cause } => {
            Diagnostic::new(format!("this {format} image cannot be read: {cause}"))
                .hint("export it again, or restore it from version control")
        }
        Fault::Empty([width, height]) => {
            Diagnostic::new(format!("an image of {width}x{height} has no pixels"))
                .hint("export it again")
        }
        Fault::TooLarge { size: [width, height], most_texels } => {
            Diagnostic::new(format!("an image of {width}x{height} is too large"))
                .hint(format!("keep it within {most_texels} pixels, and {MAX_SIDE} on a side"))
        }
        Fault::OutOfMemory(bytes) => {
            let mebibytes = bytes >> 20;
            Diagnostic::new(format!("there is no memory for the {mebibytes} MiB of this picture"))
                .hint("if the file is not damaged, save it smaller")
        }
    }
}
