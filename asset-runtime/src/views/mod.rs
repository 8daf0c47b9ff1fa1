//! One view for each kind of product.

mod animation;
mod atlas;
mod collider;
mod data;
mod font;
mod model;
mod parts;
mod prefab;
mod raw;
mod shader;
mod sound;
mod texture;

pub use animation::*;
pub use atlas::*;
pub use collider::*;
pub use data::*;
pub use font::*;
pub use model::*;
pub use parts::Parts;
pub use prefab::*;
pub use raw::*;
pub use shader::*;
pub use sound::*;
pub use texture::*;
