//! The view of a sound product.

use crate::product::Product;

/// A cooked sound.
#[derive(Debug, Clone)]
pub struct Sound(pub(crate) Product);
