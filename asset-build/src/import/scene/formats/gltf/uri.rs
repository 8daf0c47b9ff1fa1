//! The URIs of buffers and images.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::{Source, invalid};
use crate::diagnostic::{Diagnostic, Result};
use crate::source_path::SourcePath;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub(super) enum Resource {
    Inline(Vec<u8>),
    /// A file that exists.
    File(SourcePath),
}

pub(super) fn resolve(source: Source, uri: &str) -> Result<Resource> {
    match uri.split_once(':') {
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data") => {
            decode_data(rest).map(Resource::Inline)
        }
        Some((_, rest)) if rest.starts_with("//") => Err(Diagnostic::new(format!(
            "`{uri}` is not a relative path"
        ))
        .hint("nothing is downloaded: put the file beside this one, and name it by its path")),
        _ => locate(source, uri).map(Resource::File),
    }
}

/// Decodes what follows `data:`, as in RFC 2397.
fn decode_data(rest: &str) -> Result<Vec<u8>> {
    let (header, data) = rest.split_once(',').ok_or_else(|| invalid("a data URI has no comma"))?;
    let data: Cow<[u8]> = percent_decode_str(data).into();
    if !header.to_ascii_lowercase().ends_with(";base64") {
        return Ok(data.into_owned());
    }
    BASE64.decode(data).map_err(|error| invalid(format!("a data URI is not base64: {error}")))
}

fn locate(source: Source, uri: &str) -> Result<SourcePath> {
    let decoded = percent_decode_str(uri).decode_utf8().unwrap_or(uri.into());
    let mut found = source.inputs.locate(source.path, &decoded)?;
    if found.is_none() && decoded != uri {
        // Some exporters do not encode a `%` that is part of the name.
        found = source.inputs.locate(source.path, uri)?;
    }
    found.ok_or_else(|| {
        Diagnostic::new(format!("the file `{decoded}` is missing"))
            .hint("put it at that path, relative to this file, or export a GLB that holds it")
    })
}
