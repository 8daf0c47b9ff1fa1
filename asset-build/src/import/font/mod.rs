//! Checks font files.

use asset_runtime::Kind;

use super::Product;
use crate::diagnostic::Result;

pub(crate) fn import(bytes: &[u8]) -> Result<Product> {
    Ok(Product::new(Kind::Font, bytes.to_vec()))
}
