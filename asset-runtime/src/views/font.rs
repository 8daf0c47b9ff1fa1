//! The view of a font product.

use crate::product::Product;

/// A cooked font.
#[derive(Debug, Clone)]
pub struct Font(pub(crate) Product);
