//! Meshes, and what each of their draw calls shows.

use std::sync::Arc;

pub(crate) use asset_kernels::mesh::{
    CustomAttribute, Geometry, Influences, MorphDeltas, Topology,
};

use super::{Id, Material, Props};

#[derive(Debug, Clone, Default)]
pub(crate) struct Mesh {
    pub name: String,
    /// Never empty.
    pub primitives: Vec<Primitive>,
    /// Each primitive has one [`MorphDeltas`] for each of these.
    pub morph_targets: Vec<MorphTarget>,
    pub props: Props,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct MorphTarget {
    pub name: String,
    /// The weight at rest, unless a node has its own.
    pub weight: f32,
}

/// What one draw call shows.
#[derive(Debug, Clone)]
pub(crate) struct Primitive {
    pub geometry: Arc<Geometry>,
    /// The geometry has every UV set that this material reads.
    pub material: Option<Id<Material>>,
}
