//! What the parts of all products share.

/// A sequence of a product's parts, which knows its length and runs from either end.
pub trait Parts<T>: ExactSizeIterator<Item = T> + DoubleEndedIterator + Clone {}

impl<T, I: ExactSizeIterator<Item = T> + DoubleEndedIterator + Clone> Parts<T> for I {}

/// Implements `Debug` through some of a view's methods.
macro_rules! debug_by {
    ($view:ident: $($method:ident),*) => {
        impl std::fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($view))
                    $(.field(stringify!($method), &self.$method()))*
                    .finish_non_exhaustive()
            }
        }
    };
}
pub(super) use debug_by;
