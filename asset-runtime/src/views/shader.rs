//! The view of a shader product.

use crate::product::Product;

/// A cooked shader.
#[derive(Debug, Clone)]
pub struct Shader(pub(crate) Product);
