//! Readies a mesh for the GPU: complete, welded, ordered, and with its levels of detail.

mod distance;
mod normals;
mod order;
mod patches;
mod repeats;
mod simplify;
mod tangents;
mod vertices;
mod weld;

use std::borrow::Cow;
use std::mem;

use asset_runtime::Bounds;
use glam::Vec2;
use rayon::prelude::*;

use super::{Detail, bounds_of};
use crate::import::scene::graph::{Geometry, Id, Material, Mesh, Primitive, Scene, Topology};
use simplify::Simplifier;
use vertices::Draft;

pub(super) struct CookedMesh {
    pub vertices: Vec<Vertices>,
    /// The full detail comes first.
    pub levels: Vec<Level>,
}

/// What the draws of one primitive share.
pub(super) struct Vertices {
    /// Its indices have moved to the draws.
    pub geometry: Geometry,
    pub material: Option<Id<Material>>,
    pub bounds: Bounds,
}

pub(super) struct Level {
    /// In metres. It never falls from one level to the next.
    pub error: f32,
    pub draws: Vec<Draw>,
}

pub(super) struct Draw {
    /// A position in [`CookedMesh::vertices`].
    pub vertices: usize,
    pub indices: Vec<u32>,
}

impl CookedMesh {
    pub fn full_detail(&self) -> impl Iterator<Item = &Vertices> {
        self.levels[0].draws.iter().map(|draw| &self.vertices[draw.vertices])
    }

    /// Adds a level that has vertices of its own.
    fn push(&mut self, primitives: &[Primitive], geometries: Vec<Geometry>, error: f32) {
        let draws = primitives.iter().zip(geometries).map(|(primitive, mut geometry)| {
            let indices = mem::take(&mut geometry.indices);
            let bounds = bounds_of(geometry.positions.iter().copied());
            self.vertices.push(Vertices { geometry, material: primitive.material, bounds });
            Draw { vertices: self.vertices.len() - 1, indices }
        });
        let draws = draws.collect();
        self.push_draws(draws, error);
    }

    fn push_draws(&mut self, draws: Vec<Draw>, error: f32) {
        let finer = self.levels.last().map_or(0.0, |level| level.error);
        self.levels.push(Level { error: error.max(finer).min(f32::MAX), draws });
    }
}

pub(super) fn mesh(
    scene: &Scene,
    mesh: &Mesh,
    supplied: &[Vec<Primitive>],
    detail: &Detail,
) -> CookedMesh {
    let ready = |primitives: &[Primitive], share: f32| -> Vec<Geometry> {
        let mut drafts: Vec<_> = primitives.par_iter().map(|it| complete(it, scene)).collect();
        if share < 1.0 {
            drafts = simplified(drafts, share, detail.lock_border);
        }
        let ordered = drafts.into_par_iter().map(order::for_drawing);
        ordered.zip(primitives).map(|(it, primitive)| padded(it, primitive, scene, mesh)).collect()
    };

    let full = ready(&mesh.primitives, detail.simplify);
    let made = if supplied.is_empty() { make_levels(&full, detail) } else { Vec::new() };
    let measure = |primitives: &Vec<Primitive>| {
        let level = ready(primitives, 1.0);
        let error = distance::between(&full, &level);
        (level, error)
    };
    let measured: Vec<_> = supplied.par_iter().map(measure).collect();

    let mut cooked = CookedMesh { vertices: Vec::new(), levels: Vec::new() };
    cooked.push(&mesh.primitives, full, 0.0);
    for Level { draws, error } in made {
        cooked.push_draws(draws, error);
    }
    for (primitives, (level, error)) in supplied.iter().zip(measured) {
        cooked.push(primitives, level, error);
    }
    cooked
}

/// Welds a primitive's geometry, and gives its triangles the normals and tangents that they need.
fn complete<'a>(primitive: &'a Primitive, scene: &Scene) -> Draft<'a> {
    let mut draft = weld::weld(&primitive.geometry);
    if draft.vertices.topology == Topology::Triangles {
        if draft.vertices.normals.is_none() {
            draft = normals::flat(&draft).into();
        }
        if draft.vertices.tangents.is_none()
            && let Some(uv_set) = primitive.material.and_then(|it| tangents::uv_set(&scene[it]))
        {
            draft = tangents::mikktspace(&draft, uv_set).into();
        }
    }
    draft
}

fn simplified(drafts: Vec<Draft>, share: f32, lock_border: bool) -> Vec<Draft> {
    let whole: Vec<_> = drafts.into_par_iter().map(Draft::compact).collect();
    let (kept, _) = Simplifier::new(&whole, lock_border).keep(share);
    let draft = |(geometry, indices)| Draft { vertices: Cow::Owned(geometry), indices };
    whole.into_iter().zip(kept).map(draft).collect()
}

/// Adds zeros for the morph targets of the mesh, and the coordinates that the material reads.
fn padded(mut geometry: Geometry, primitive: &Primitive, scene: &Scene, mesh: &Mesh) -> Geometry {
    geometry.morph_deltas.resize(mesh.morph_targets.len(), Default::default());
    // A script may give a textured material to a mesh that has no coordinates for it.
    let textures = primitive.material.into_iter().flat_map(|material| scene[material].textures());
    let sets = textures.map(|it| it.uv_set as usize + 1).max().unwrap_or(0);
    for _ in geometry.uv_sets.len()..sets {
        geometry.uv_sets.push(vec![Vec2::ZERO; geometry.positions.len()]);
    }
    geometry
}

/// Each level starts from the full detail, so its error is against that, and not a sum.
fn make_levels(full: &[Geometry], detail: &Detail) -> Vec<Level> {
    if detail.lods.is_empty() {
        return Vec::new();
    }
    let simplifier = Simplifier::new(full, detail.lock_border);
    let level = |&share: &f32| {
        let (kept, error) = simplifier.keep(share);
        let draws = kept.into_par_iter().enumerate().map(|(vertices, mut indices)| {
            order::for_cache(&mut indices, &full[vertices]);
            Draw { vertices, indices }
        });
        Level { error, draws: draws.collect() }
    };
    detail.lods.par_iter().map(level).collect()
}
