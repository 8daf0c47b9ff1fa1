//! The view of a atlas product.

use crate::product::Product;

/// A cooked atlas.
#[derive(Debug, Clone)]
pub struct Atlas(pub(crate) Product);

/// A cooked sprite.
#[derive(Debug, Clone)]
pub struct Sprite(pub(crate) Product);
