//! The kinds of product, as values and as types.

use std::fmt;

use crate::product::Product;

/// A type that a [`Handle`](crate::Handle) can point to.
pub trait Asset: Clone + Send + Sync + 'static {
    /// The kind that this type views.
    const KIND: Kind;

    #[doc(hidden)]
    fn view(product: Product) -> Self;
}

macro_rules! kinds {
    ($($kind:ident = $name:literal,)*) => {
        /// What a product is. Each kind has a view of the same name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(
            feature = "serde",
            derive(serde::Serialize, serde::Deserialize),
            serde(rename_all = "lowercase")
        )]
        #[non_exhaustive]
        pub enum Kind {
            $(#[doc = concat!("See [`", stringify!($kind), "`](crate::", stringify!($kind), ").")] $kind,)*
        }

        impl Kind {
            /// Every kind, in the order of its discriminant.
            pub const ALL: &[Kind] = &[$(Kind::$kind),*];

            /// The name of the view in lower case.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Kind::$kind => $name,)*
                }
            }
        }

        $(impl Asset for crate::$kind {
            const KIND: Kind = Kind::$kind;

            #[inline]
            fn view(product: Product) -> Self {
                Self(product)
            }
        })*
    };
}

kinds! {
    Texture = "texture",
    Atlas = "atlas",
    Sprite = "sprite",
    Model = "model",
    Mesh = "mesh",
    Collider = "collider",
    Prefab = "prefab",
    Animation = "animation",
    Shader = "shader",
    Data = "data",
    Sound = "sound",
    Font = "font",
    Text = "text",
    Bytes = "bytes",
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
