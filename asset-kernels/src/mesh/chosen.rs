//! The vertices that a product holds: their boxes, and their copy into it.

use std::borrow::Cow;

use asset_runtime::Bounds;
use asset_runtime::layout::model::Header;
use asset_runtime::layout::{Span, Writer};
use glam::{Mat4, Vec3};

use super::{Geometry, bounds_of};

/// What the draws of one primitive share.
pub struct Vertices<'a> {
    /// Mostly the scene's own, so that vertices are copied only into the product. Its indices do
    /// not count.
    pub source: Cow<'a, Geometry>,
    /// The vertices of `source` that the product holds, in the order of their first use.
    pub chosen: Vec<u32>,
    /// As [`Part::material`](super::Part::material) gave it.
    pub material: Option<u32>,
    /// Around the chosen positions.
    pub bounds: Bounds,
}

impl<'a> Vertices<'a> {
    pub(super) fn new(source: Cow<'a, Geometry>, chosen: Vec<u32>, material: Option<u32>) -> Self {
        let mut vertices = Self { source, chosen, material, bounds: Bounds::default() };
        vertices.bounds = vertices.bounds_in(&vertices.source.positions);
        vertices
    }

    /// The box around the chosen items of one of the source's lists.
    pub fn bounds_in(&self, list: &[Vec3]) -> Bounds {
        bounds_of(self.pick(list))
    }

    /// The box around the positions, as `world` places them.
    pub fn placed_bounds(&self, world: &Mat4) -> Bounds {
        bounds_of(self.pick(&self.source.positions).map(|it| world.transform_point3(it)))
    }

    /// The box around the positions, as the joints move them.
    pub fn skinned_bounds(&self, joints: &[Mat4]) -> Bounds {
        let influences = self.source.influences.iter().flat_map(|list| self.pick(list));
        bounds_of(self.pick(&self.source.positions).zip(influences).map(|(position, pulls)| {
            let moved = pulls.joints.map(|it| joints[usize::from(it)].transform_point3(position));
            moved.iter().zip(pulls.weights).map(|(&moved, weight)| moved * weight).sum()
        }))
    }

    /// Appends the chosen rows of `numbers`, which has from 1 to 4 for each vertex.
    pub fn write(&self, tables: &mut Writer<Header>, numbers: &[f32], width: usize) -> Span<f32> {
        match width {
            1 => tables.push_each(self.pick(numbers)),
            2 => tables.push_each(self.pick(numbers.as_chunks::<2>().0)).cast(),
            3 => tables.push_each(self.pick(numbers.as_chunks::<3>().0)).cast(),
            _ => tables.push_each(self.pick(numbers.as_chunks::<4>().0)).cast(),
        }
    }

    /// Appends the joints of all chosen vertices, and then their weights.
    pub fn write_influences(&self, tables: &mut Writer<Header>) -> (Span<u16>, Span<f32>) {
        let Some(list) = &self.source.influences else { return Default::default() };
        let joints = tables.push_each(self.pick(list).map(|it| it.joints));
        (joints.cast(), tables.push_each(self.pick(list).map(|it| it.weights)).cast())
    }

    /// Indices of these vertices in 16 bits, if they all fit.
    pub fn narrow(&self, indices: &[u32]) -> Option<Vec<u16>> {
        // The index 65,535 would restart the primitive, and takes one vertex more than this.
        let fits = self.chosen.len() <= usize::from(u16::MAX);
        fits.then(|| indices.iter().map(|&index| index as u16).collect())
    }

    fn pick<T: Copy>(&self, list: &[T]) -> impl Iterator<Item = T> {
        self.chosen.iter().map(|&vertex| list[vertex as usize])
    }
}
