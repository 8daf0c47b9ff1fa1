//! The view of a collider product.

use crate::product::Product;

/// A cooked collider.
#[derive(Debug, Clone)]
pub struct Collider(pub(crate) Product);
