//! How a texture asks to be sampled.

use crate::product::Product;

/// A texture's `filter` and `wrap` settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// How texels are blended.
    pub filter: Filter,
    /// What lies beyond the left and right edges.
    pub wrap_u: Wrap,
    /// What lies beyond the top and bottom edges.
    pub wrap_v: Wrap,
}

/// How texels are blended when they are sampled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Smoothly.
    Linear,
    /// Not at all, as for pixel art.
    Nearest,
}

/// What lies beyond an edge of a texture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The picture again.
    Repeat,
    /// The texels of the edge.
    Clamp,
    /// The picture's mirror image.
    Mirror,
}

impl Sampler {
    pub(super) fn of(product: &Product) -> Self {
        let filter = match product.setting("filter") {
            Some("nearest") => Filter::Nearest,
            _ => Filter::Linear,
        };
        let both = product.setting("wrap").unwrap_or_default();
        let (u, v) = both.split_once('_').unwrap_or((both, both));
        let [wrap_u, wrap_v] = [u, v].map(|word| match word {
            "clamp" => Wrap::Clamp,
            "mirror" => Wrap::Mirror,
            _ => Wrap::Repeat,
        });
        Self { filter, wrap_u, wrap_v }
    }
}
