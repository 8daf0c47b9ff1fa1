//! Finds and parses the JSON of a `.gltf` or `.glb` file.

use serde::Deserialize;
use serde_json::Value;

use super::invalid;
use super::schema::{Asset, Document};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::text;

/// The document, and a GLB's binary chunk.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>)> {
    let Some(glb) = bytes.strip_prefix(b"glTF") else {
        return Ok((parse(bytes)?, None));
    };
    let (json, binary) = split(glb)?;
    Ok((parse(json).map_err(|error| error.context("in the JSON chunk"))?, binary))
}

/// Splits what follows a GLB's magic number into its JSON and binary chunks.
fn split(mut rest: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    const HEADER_SIZE: usize = 12;
    let version = take_number(&mut rest)?;
    if version != 2 {
        return Err(unsupported_version(&version.to_string()));
    }
    let length = take_number(&mut rest)?;
    let mut chunks = take(&mut rest, length.saturating_sub(HEADER_SIZE))?;

    let (b"JSON", json) = take_chunk(&mut chunks)? else {
        return Err(invalid("the first chunk of this GLB is not JSON"));
    };
    // The padding should be spaces, but some exporters write zeros.
    let json = &json[..json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    while !chunks.is_empty() {
        if let (b"BIN\0", binary) = take_chunk(&mut chunks)? {
            return Ok((json, Some(binary)));
        }
    }
    Ok((json, None))
}

/// A chunk's type and content.
fn take_chunk<'a>(rest: &mut &'a [u8]) -> Result<(&'a [u8], &'a [u8])> {
    let length = take_number(rest)?;
    Ok((take(rest, 4)?, take(rest, length)?))
}

fn take_number(rest: &mut &[u8]) -> Result<usize> {
    Ok(u32::from_le_bytes(take(rest, 4)?.try_into()?) as usize)
}

fn take<'a>(rest: &mut &'a [u8], length: usize) -> Result<&'a [u8]> {
    let missing = length.saturating_sub(rest.len());
    rest.split_off(..length)
        .ok_or_else(|| invalid(format!("this GLB is cut short by at least {missing} bytes")))
}

fn parse(json: &[u8]) -> Result<Document> {
    let json = text(json)?;
    let document = serde_json::from_str::<Document>(&json).or_else(|error| {
        let refusal = invalid(&error).at_line(error.line());
        let Ok(value) = serde_json::from_str::<Value>(&json) else { return Err(refusal) };
        // Another version has another schema, and its number explains more than the mismatch.
        if let Ok(asset) = Asset::deserialize(&value["asset"]) {
            check_version(&asset)?;
        }
        // Of a key that is repeated, a `Value` keeps the last, as the specification asks.
        Document::deserialize(&value).map_err(|_| refusal)
    })?;
    check_version(&document.asset).map(|()| document)
}

fn check_version(asset: &Asset) -> Result<()> {
    match asset.min_version.as_deref() {
        Some(least) if least != "2.0" => Err(unsupported_version(least)),
        _ if asset.version.split('.').next() != Some("2") => {
            Err(unsupported_version(&asset.version))
        }
        _ => Ok(()),
    }
}

fn unsupported_version(version: &str) -> Diagnostic {
    Diagnostic::new(format!("glTF version {version} is not supported"))
        .hint("export or convert the file as glTF 2.0")
}
