//! The view of a data product.

use crate::product::Product;

/// A cooked data.
#[derive(Debug, Clone)]
pub struct Data(pub(crate) Product);
