//! The view of a font product.

use crate::product::Product;

/// A checked TrueType or OpenType font, or a collection of them.
#[derive(Debug, Clone)]
pub struct Font(pub(crate) Product);

impl Font {
    /// The file, untouched.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }
}

impl AsRef<[u8]> for Font {
    fn as_ref(&self) -> &[u8] {
        self.bytes()
    }
}
