//! Geometry in memory: making it from polygons, and readying it for the GPU.

mod bounds;
mod chosen;
mod cook;
mod distance;
mod geometry;
pub mod mend;
mod normals;
mod order;
mod patches;
#[cfg(feature = "polygons")]
pub mod polygons;
mod repeats;
mod simplify;
mod tangents;
mod vertices;
mod weld;

pub use self::bounds::bounds_of;
pub use self::chosen::Vertices;
pub use self::cook::{CookedMesh, Detail, Draw, Level, Part, cook};
pub use self::geometry::{CustomAttribute, Geometry, Influences, MorphDeltas, Topology};
