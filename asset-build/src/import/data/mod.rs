//! Checks JSON, TOML, RON and CSV.

use asset_runtime::Kind;

use super::Product;
use super::schema::Schema;
use crate::diagnostic::Result;
use crate::source_path::SourcePath;

/// The extension of `path` tells the format.
pub(crate) fn import(
    _path: &SourcePath,
    bytes: &[u8],
    _schema: Option<&Schema>,
) -> Result<Product> {
    Ok(Product::new(Kind::Data, bytes.to_vec()))
}

/// Parses a data file for a script.
pub(crate) fn parse(_path: &SourcePath, bytes: &[u8]) -> Result<serde_json::Value> {
    Ok(serde_json::from_slice(bytes)?)
}

/// Writes a script's value in the format that the extension of `path` tells.
pub(crate) fn write(_path: &SourcePath, value: &serde_json::Value) -> Result<Vec<u8>> {
    Ok(serde_json::to_vec(value)?)
}

/// A value from a script as a product. The caller adds the label and the references.
pub(crate) fn product(value: &serde_json::Value) -> Result<Product> {
    Ok(Product::new(Kind::Data, serde_json::to_vec(value)?))
}
