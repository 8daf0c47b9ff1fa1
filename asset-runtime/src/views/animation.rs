//! The view of a animation product.

use crate::product::Product;

/// A cooked animation.
#[derive(Debug, Clone)]
pub struct Animation(pub(crate) Product);
