//! Readies a mesh for the GPU: complete, welded, ordered, and with its levels of detail.

use std::borrow::Cow;

use rayon::prelude::*;

use super::simplify::Simplifier;
use super::vertices::{Draft, Selection};
use super::{Geometry, Topology, Vertices, distance, normals, order, tangents, weld};

/// A primitive's geometry, and what its mesh and its material need of that.
pub struct Part<'a> {
    /// As it was read.
    pub geometry: &'a Geometry,
    /// Handed on to [`Vertices::material`].
    pub material: Option<u32>,
    /// How many morph targets the mesh has.
    pub morph_targets: usize,
    /// How many UV sets the material reads.
    pub uv_sets: usize,
    /// The UV set that the material needs tangents for, if it needs any.
    pub tangent_set: Option<usize>,
}

/// How much of a mesh's detail to keep.
#[derive(Debug, Clone, PartialEq)]
pub struct Detail {
    /// The share of the source's triangles that the full detail keeps.
    pub simplify: f32,
    /// The share of the full detail's triangles at each further level.
    pub lods: Vec<f32>,
    /// Keeps open edges in place at every level.
    pub lock_border: bool,
}

/// A mesh that is ready for the GPU.
pub struct CookedMesh<'a> {
    /// What the draws choose from.
    pub vertices: Vec<Vertices<'a>>,
    /// The full detail comes first.
    pub levels: Vec<Level>,
}

/// One level of detail.
pub struct Level {
    /// In metres. It never falls from one level to the next.
    pub error: f32,
    /// One for each primitive.
    pub draws: Vec<Draw>,
}

/// One draw call.
pub struct Draw {
    /// A position in [`CookedMesh::vertices`].
    pub vertices: usize,
    /// Positions in [`Vertices::chosen`].
    pub indices: Vec<u32>,
}

impl<'a> CookedMesh<'a> {
    /// The vertices of the first level.
    pub fn full_detail(&self) -> impl Iterator<Item = &Vertices<'a>> {
        self.levels[0].draws.iter().map(|draw| &self.vertices[draw.vertices])
    }

    /// Adds a level that has vertices of its own.
    fn push(&mut self, parts: &[Part], drafts: Vec<Draft<'a>>, error: f32) {
        let first = self.vertices.len();
        let level = drafts.into_par_iter().zip(parts).enumerate().map(|(at, (draft, it))| {
            let Selection { vertices: chosen, indices } = Selection::used_by(draft.indices);
            let vertices = Vertices::new(draft.vertices, chosen, it.material);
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

/// An artist's own coarser levels, `supplied` from the finest, take the place of [`Detail::lods`].
pub fn cook<'a>(parts: &[Part<'a>], supplied: &[Vec<Part<'a>>], detail: &Detail) -> CookedMesh<'a> {
    let ready = |parts: &[Part<'a>], share: f32| {
        let mut drafts: Vec<_> = parts.par_iter().map(complete).collect();
        if share < 1.0 {
            drafts = simplified(drafts, share, detail.lock_border);
        }
        drafts.par_iter_mut().for_each(|it| order::for_cache(&mut it.indices, &it.vertices));
        drafts
    };

    let (mut full, mut made) = (ready(parts, detail.simplify), Vec::new());
    if supplied.is_empty() && !detail.lods.is_empty() {
        // The levels share these vertices, so they must have their final numbers.
        let compact: Vec<_> = full.into_par_iter().map(Draft::compact).collect();
        made = make_levels(&compact, detail);
        full = compact.into_iter().map(Draft::from).collect();
    }
    let measure = |parts: &Vec<Part<'a>>| {
        let level = ready(parts, 1.0);
        let error = distance::between(&full, &level);
        (level, error)
    };
    let measured: Vec<_> = supplied.par_iter().map(measure).collect();

    let mut cooked = CookedMesh { vertices: Vec::new(), levels: Vec::new() };
    cooked.push(parts, full, 0.0);
    for Level { draws, error } in made {
        cooked.push_draws(draws, error);
    }
    for (parts, (level, error)) in supplied.iter().zip(measured) {
        cooked.push(parts, level, error);
    }
    cooked
}

/// Welds a primitive's geometry, and gives it all that its mesh and its material need.
fn complete<'a>(part: &Part<'a>) -> Draft<'a> {
    let mut draft = weld::weld(part.geometry);
    if draft.vertices.morph_deltas.len() != part.morph_targets {
        draft.vertices.to_mut().morph_deltas.resize(part.morph_targets, Default::default());
    }

    // A script may give a textured material to a mesh that has no coordinates for it.
    if draft.vertices.uv_sets.len() < part.uv_sets {
        draft.vertices.to_mut().add_missing_uvs(part.uv_sets);
    }

    if draft.vertices.topology == Topology::Triangles {
        if draft.vertices.normals.is_none() {
            draft = normals::flat(&draft).into();
        }
        if draft.vertices.tangents.is_none()
            && let Some(uv_set) = part.tangent_set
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
