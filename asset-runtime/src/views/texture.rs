//! The view of a texture product.

use crate::product::Product;

/// A cooked texture.
#[derive(Debug, Clone)]
pub struct Texture(pub(crate) Product);
