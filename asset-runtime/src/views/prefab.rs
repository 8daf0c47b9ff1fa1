//! The view of a prefab product.

use crate::product::Product;

/// A cooked prefab.
#[derive(Debug, Clone)]
pub struct Prefab(pub(crate) Product);
