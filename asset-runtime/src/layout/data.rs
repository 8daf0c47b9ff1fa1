//! The header of a data product: a [`DataFormat`] in one byte, and for TOML the value as JSON,
//! which spares the game a TOML parser. An empty header stands for JSON.

use crate::DataFormat;

/// The header for a file of that format. `json` is empty unless that is TOML.
pub fn header(format: DataFormat, json: &str) -> Vec<u8> {
    match format {
        DataFormat::Json => Vec::new(),
        _ => [&[format as u8], json.as_bytes()].concat(),
    }
}
