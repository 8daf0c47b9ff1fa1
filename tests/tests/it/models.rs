//! Models, meshes and clips, from sources to the runtime's views.

mod animation;
mod corpus;
mod detail;
mod geometry;
mod materials;
mod scenes;
mod source;
