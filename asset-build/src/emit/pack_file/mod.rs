//! Pack files: products that ship beside the binary, not in it.

mod assign;
mod contents;
mod export;
mod parts;

pub(crate) use export::export;
pub(super) use parts::Packed;
pub(crate) use parts::Packing;
