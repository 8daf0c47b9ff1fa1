//! The view of a model product.

use crate::product::Product;

/// A cooked model.
#[derive(Debug, Clone)]
pub struct Model(pub(crate) Product);

/// A cooked mesh.
#[derive(Debug, Clone)]
pub struct Mesh(pub(crate) Product);
