//! Models, meshes and clips, from sources to the runtime's views.

mod animation;
pub mod corpus;
mod detail;
mod geometry;
mod materials;
pub mod scenes;
pub mod source;
