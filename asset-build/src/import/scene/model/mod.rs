//! Models, meshes and clips, written from the scene graph.
//!
//! [`contents`] chooses and numbers what a product holds, [`cook`] readies its geometry for the
//! GPU, and [`glb`] writes both down.

mod bounds;
mod contents;
mod cook;
pub(crate) mod detail;
mod glb;
mod textures;

pub(crate) use asset_kernels::mesh::{Detail, bounds_of};
use asset_runtime::Kind;
use rayon::prelude::*;

use super::graph::{Clip, Id, Mesh, Node, Primitive, Scene, Transform};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::{EmbeddedImage, Product};
use contents::{Contents, Numbering};

/// Makes the products of one scene. They come without labels.
pub(crate) struct Exporter<'a> {
    scene: &'a Scene,
    /// The nodes that are still in the scene, each after its parent.
    nodes: Numbering<Id<Node>>,
    outline: bool,
}

impl<'a> Exporter<'a> {
    /// The products of an `outline` have their kinds and references, but no bytes.
    pub fn new(scene: &'a Scene, outline: bool) -> Self {
        Self { scene, nodes: scene.walk().collect(), outline }
    }

    /// The whole scene.
    pub fn model(&self, detail: &Detail) -> Result<Product> {
        self.glb(Kind::Model, &[], detail)
    }

    /// One mesh, whose materials are the scene's. An artist's own coarser levels, `supplied` from
    /// the finest, take the place of [`Detail::lods`].
    pub fn mesh(
        &self,
        mesh: &Mesh,
        supplied: &[Vec<Primitive>],
        detail: &Detail,
    ) -> Result<Product> {
        if mesh.primitives.is_empty() || supplied.iter().any(Vec::is_empty) {
            return Err(Diagnostic::new(format!("a level of `{}` has no geometry", mesh.name))
                .hint("give it at least one node that has a mesh"));
        }
        let (mut mesh, mut supplied) = (mesh.clone(), supplied.to_vec());
        let mut materials = Numbering::default();
        for primitive in mesh.primitives.iter_mut().chain(supplied.iter_mut().flatten()) {
            primitive.material = primitive.material.map(|id| Id::new(materials.add(id) as usize));
        }

        let mut alone = Scene::default();
        alone.add_node(Node { name: mesh.name.clone(), mesh: Some(Id::new(0)), ..Node::default() });
        alone.meshes.push(mesh);
        alone.materials.extend(materials.iter().map(|&id| self.scene[id].clone()));
        Exporter::new(&alone, self.outline).glb(Kind::Mesh, &supplied, detail)
    }

    /// One clip, without the channels of nodes that have left the scene.
    pub fn animation(&self, clip: Id<Clip>) -> Result<Product> {
        let bytes = match self.outline {
            true => Vec::new(),
            false => glb::lone_clip(self.scene, &self.nodes, &self.scene[clip])?,
        };
        Ok(Product { extension: Some("clip"), ..Product::new(Kind::Animation, bytes) })
    }

    /// The scene's embedded images that `products` refer to.
    pub fn images(&self, products: &[Product]) -> Vec<EmbeddedImage> {
        textures::embedded(self.scene, products)
    }

    fn glb(&self, kind: Kind, supplied: &[Vec<Primitive>], detail: &Detail) -> Result<Product> {
        detail::check(detail)?;
        let contents = Contents::new(self.scene, &self.nodes, supplied)?;
        let bytes = if self.outline {
            Vec::new()
        } else {
            let cook = |&mesh| cook::mesh(&contents, &self.scene[mesh], supplied, detail);
            glb::write(&contents, contents.meshes.par_iter().map(cook).collect())?
        };
        let references = contents.references.to_vec();
        Ok(Product { extension: Some("glb"), references, ..Product::new(kind, bytes) })
    }
}

impl From<Transform> for asset_runtime::Transform {
    fn from(Transform { translation, rotation, scale }: Transform) -> Self {
        Self { translation: translation.into(), rotation: rotation.into(), scale: scale.into() }
    }
}
