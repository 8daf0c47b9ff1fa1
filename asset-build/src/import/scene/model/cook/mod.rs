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

use asset_runtime::Bounds;
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::{Detail, bounds_of};
use crate::import::scene::graph::{Geometry, Id, Material, Mesh, Primitive, Scene, Topology};
use simplify::Simplifier;
use vertices::{Draft, Selection};

pub(super) struct CookedMesh<'a> {
    pub vertices: Vec<Vertices<'a>>,
    /// The full detail comes first.
    pub levels: Vec<Level>,
}

/// What the draws of one primitive share.
pub(super) struct Vertices<'a> {
    /// Mostly the scene's own, so that vertices are copied only into the product. Its indices do
    /// not count.
    pub source: Cow<'a, Geometry>,
    /// The vertices of `source` that the product holds, in the order of their first use.
    pub chosen: Vec<u32>,
    pub material: Option<Id<Material>>,
    pub bounds: Bounds,
}

impl Vertices<'_> {
    /// The chosen items of one of the source's lists.
    pub fn pick<T: Copy>(&self, list: &[T]) -> impl Iterator<Item = T> {
        self.chosen.iter().map(|&vertex| list[vertex as usize])
    }

    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.pick(&self.source.positions)
    }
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

impl<'a> CookedMesh<'a> {
    pub fn full_detail(&self) -> impl Iterator<Item = &Vertices<'a>> {
        self.levels[0].draws.iter().map(|draw| &self.vertices[draw.vertices])
    }

    /// Adds a level that has vertices of its own.
    fn push(&mut self, primitives: &[Primitive], drafts: Vec<Draft<'a>>, error: f32) {
        let first = self.vertices.len();
        let level = drafts.into_par_iter().zip(primitives).enumerate().map(|(at, (draft, it))| {
            let Selection { vertices: chosen, indices } = Selection::used_by(draft.indices);
            let (source, material) = (draft.vertices, it.material);
            let mut vertices = Vertices { source, chosen, material, bounds: Bounds::default() };
            vertices.bounds = bounds_of(vertices.positions());
            (vertices, Draw { vertices: first + at, indices })
        });
        let (vertices, draws): (Vec<_>, _) = level.unzip();
        self.vertices.extend(vertices);
        self.push_draws(draws, error);
    }

    fn push_draws(&mut self, draws: Vec<Draw>, error: f32) {
        let finer = self.levels.last().map_or(0.0, |level| level.error);
        self.levels.push(Level { error: error.max(finer).min(f32::MAX), draws });
    }
}

pub(super) fn mesh<'a>(
    scene: &Scene,
    mesh: &'a Mesh,
    supplied: &'a [Vec<Primitive>],
    detail: &Detail,
) -> CookedMesh<'a> {
    let ready = |primitives: &'a [Primitive], share: f32| {
        let mut drafts: Vec<_> =
            primitives.par_iter().map(|it| complete(it, scene, mesh)).collect();
        if share < 1.0 {
            drafts = simplified(drafts, share, detail.lock_border);
        }
        drafts.par_iter_mut().for_each(|it| order::for_cache(&mut it.indices, &it.vertices));
        drafts
    };

    let (mut full, mut made) = (ready(&mesh.primitives, detail.simplify), Vec::new());
    if supplied.is_empty() && !detail.lods.is_empty() {
        // The levels share these vertices, so they must have their final numbers.
        let compact: Vec<_> = full.into_par_iter().map(Draft::compact).collect();
        made = make_levels(&compact, detail);
        full = compact.into_iter().map(Draft::from).collect();
    }
    let measure = |primitives: &'a Vec<Primitive>| {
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

/// Welds a primitive's geometry, and gives it all that its mesh and its material need.
fn complete<'a>(primitive: &'a Primitive, scene: &Scene, mesh: &Mesh) -> Draft<'a> {
    let material = primitive.material.map(|material| &scene[material]);
    let mut draft = weld::weld(&primitive.geometry);
    if draft.vertices.morph_deltas.len() != mesh.morph_targets.len() {
        draft.vertices.to_mut().morph_deltas.resize(mesh.morph_targets.len(), Default::default());
    }

    // A script may give a textured material to a mesh that has no coordinates for it.
    let sets = material.into_iter().flat_map(Material::textures).map(|it| it.uv_set as usize + 1);
    for _ in draft.vertices.uv_sets.len()..sets.max().unwrap_or(0) {
        let zeros = vec![Vec2::ZERO; draft.vertices.positions.len()];
        draft.vertices.to_mut().uv_sets.push(zeros);
    }

    if draft.vertices.topology == Topology::Triangles {
        if draft.vertices.normals.is_none() {
            draft = normals::flat(&draft).into();
        }
        if draft.vertices.tangents.is_none()
            && let Some(uv_set) = material.and_then(tangents::uv_set)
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

/// Each level starts from the full detail, so its error is against that, and not a sum.
fn make_levels(full: &[Geometry], detail: &Detail) -> Vec<Level> {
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
