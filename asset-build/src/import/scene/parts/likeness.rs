//! Finds meshes that look the same, whether or not the source stored them once.

use std::collections::HashMap;

use crate::import::scene::graph::{Geometry, Id, Material, Mesh, Scene};

/// A number for each primitive of each mesh, which is the same for equal geometry.
pub(crate) struct Likeness(Vec<Vec<usize>>);

impl Likeness {
    pub fn of<'a>(scene: &'a Scene) -> Self {
        let mut by_shape: HashMap<(&[u8], &[u32]), Vec<_>> = HashMap::new();
        let mut count = 0;
        let mut class_of = |geometry: &'a Geometry| {
            let Geometry { positions, indices, .. } = geometry;
            let alike = by_shape.entry((bytemuck::cast_slice(positions), indices)).or_default();
            let known =
                alike.iter().find(|&&(other, _)| other == geometry).map(|(_, class)| *class);
            known.unwrap_or_else(|| {
                count += 1;
                alike.push((geometry, count));
                count
            })
        };
        let meshes = scene.meshes.iter().map(|mesh| mesh.primitives.iter().map(|it| &*it.geometry));
        Self(meshes.map(|geometries| geometries.map(&mut class_of).collect()).collect())
    }

    /// Takes in a new last mesh, which has the geometry of `original`.
    pub fn add_copy(&mut self, original: Id<Mesh>) {
        self.0.push(self.0[original.index()].clone());
    }

    /// Text that is equal for two meshes if their geometry and their present materials are.
    pub fn key(&self, scene: &Scene, mesh: Id<Mesh>) -> String {
        let materials =
            scene[mesh].primitives.iter().map(|it| it.material.map(Id::<Material>::index));
        let pairs = self.0[mesh.index()].iter().zip(materials).map(|pair| match pair {
            (class, Some(material)) => format!("{class}:{material}"),
            (class, None) => class.to_string(),
        });
        pairs.collect::<Vec<_>>().join(",")
    }
}
