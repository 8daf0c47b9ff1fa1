//! Colliders: shapes fitted to the triangles of some nodes.

#[cfg(feature = "decomposition")]
mod decompose;
mod fit;
mod hull;
mod surface;

use asset_runtime::Kind;
use asset_runtime::layout::Writer;
use asset_runtime::layout::collider::{Header, Part};
use glam::Quat;
use rayon::prelude::*;

use super::selection::{Placed, Selection, read_space};
use super::stage::Stage;
use super::tables_product;
use super::value::{Options, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Product;
use crate::import::scene::graph::{Id, Node, Scene, Transform};
use crate::settings::{Value as _, choices};
use surface::Surface;

/// Flat geometry is made this thick, in metres, since a body without volume has no mass.
const MIN_THICKNESS: f32 = 0.001;

choices! {
    pub(crate) enum Shape {
        Box = "box",
        Sphere = "sphere",
        Capsule = "capsule",
        ConvexHull = "convex_hull",
        ConvexDecomposition = "convex_decomposition",
        Mesh = "mesh",
    }
}

#[derive(Clone)]
pub(crate) struct ColliderGroup {
    /// `None` is the scene's space.
    space: Option<Id<Node>>,
    /// Never empty.
    pub pieces: Vec<Piece>,
}

/// Some nodes, and the shape to fit to them.
#[derive(Clone)]
pub(crate) struct Piece {
    pub nodes: Selection,
    fit: Fit,
}

#[derive(Clone, Copy)]
struct Fit {
    shape: Shape,
    /// Gives each node a shape of its own.
    each: bool,
    /// Of one hull.
    max_vertices: u32,
    max_hulls: u32,
    /// The voxels along the longest side of a decomposition.
    resolution: u32,
    /// The share of the whole volume that one hull of a decomposition may add.
    concavity: f32,
}

impl Fit {
    const DEFAULT: Self = Self {
        shape: Shape::Mesh,
        each: false,
        // The most that common physics engines accept.
        max_vertices: 255,
        max_hulls: 32,
        resolution: 64,
        concavity: 0.01,
    };

    fn apply(&mut self, options: &mut Options) -> Result<()> {
        options.update("shape", &mut self.shape, |value| read_shape(&value))?;
        options.update("each", &mut self.each, |value| value.flag())?;
        options.update("max_vertices", &mut self.max_vertices, |value| value.count(8..=1024))?;
        options.update("max_hulls", &mut self.max_hulls, |value| value.count(4..=1024))?;
        options.update("resolution", &mut self.resolution, |value| value.count(8..=256))?;
        options.update("concavity", &mut self.concavity, |value| value.fraction())
    }
}

fn read_shape(value: &Value) -> Result<Shape> {
    match Shape::parse(value.text()?)? {
        Shape::ConvexDecomposition if !cfg!(feature = "decomposition") => {
            Err(crate::import::missing_feature("convex decomposition", "decomposition"))
        }
        shape => Ok(shape),
    }
}

impl ColliderGroup {
    pub fn new(nodes: &Value, mut options: Options, stage: &mut Stage) -> Result<Self> {
        let nodes = Selection::with_options(nodes, &mut options, stage)?;
        let space = Some(nodes.first());
        Self { space, pieces: vec![Piece { nodes, fit: Fit::DEFAULT }] }.with(options, stage)
    }

    /// Changes what the options name in every piece, and leaves the rest.
    pub fn with(mut self, mut options: Options, stage: &mut Stage) -> Result<Self> {
        options.update("space", &mut self.space, |value| read_space(&value, stage))?;
        for piece in &mut self.pieces[1..] {
            piece.fit.apply(&mut options.clone())?;
        }
        self.pieces[0].fit.apply(&mut options)?;
        options.finish()?;
        Ok(self)
    }

    /// The shape of every piece, if they agree.
    pub fn shape(&self) -> Option<Shape> {
        let shape = self.pieces[0].fit.shape;
        self.pieces.iter().all(|piece| piece.fit.shape == shape).then_some(shape)
    }

    /// Adds a further shape.
    pub fn add(&mut self, nodes: &Value, mut options: Options, stage: &mut Stage) -> Result<()> {
        let nodes = Selection::with_options(nodes, &mut options, stage)?;
        let mut fit = Fit::DEFAULT;
        fit.apply(&mut options)?;
        options.finish()?;
        self.pieces.push(Piece { nodes, fit });
        Ok(())
    }

    pub(super) fn place(&self, stage: &mut Stage) -> Result<PlacedCollider> {
        let mut shapes = Vec::new();
        for Piece { nodes, fit } in &self.pieces {
            let nodes = nodes.place(self.space, stage)?;
            if fit.each {
                shapes.extend(nodes.into_iter().map(|node| (*fit, vec![node])));
            } else {
                shapes.push((*fit, nodes));
            }
        }
        Ok(PlacedCollider(shapes))
    }
}

/// A collider that needs nothing more of the stage than its geometry.
pub(super) struct PlacedCollider(Vec<(Fit, Vec<Placed>)>);

impl PlacedCollider {
    /// Adds a warning for each shape that is left out.
    pub fn product(
        &self,
        scene: &Scene,
        outline: bool,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Product> {
        let wanted = if outline { &[] } else { &self.0[..] };
        let fitted: Vec<_> =
            wanted.par_iter().map(|(fit, nodes)| shapes(scene, fit, nodes)).collect();
        let (mut tables, mut parts) = (Writer::<Header>::default(), Vec::new());
        for (shapes, (_, nodes)) in fitted.into_iter().zip(wanted) {
            let shapes = shapes?;
            if shapes.is_empty() {
                let name = &scene[nodes[0].node].name;
                let warning = format!("`{name}` gives no shape, since no triangle has an area");
                warnings
                    .push(Diagnostic::new(warning).hint("leave it out, or use the shape `box`"));
            }
            parts.extend(shapes.into_iter().map(|(part, surface)| Part {
                points: tables.push(&surface.points).cast(),
                triangles: tables.push(&surface.triangles),
                ..part
            }));
        }
        let header = tables.push(&parts);
        tables_product(Kind::Collider, tables, &header)
    }
}

fn shapes(scene: &Scene, fit: &Fit, nodes: &[Placed]) -> Result<Vec<(Part, Surface)>> {
    let surface = Surface::of(scene, nodes)?;
    // An artist who turns a node expects its box to turn with it.
    let axes = Transform::from_matrix(nodes[0].matrix).rotation;
    let solid = |part| vec![(part, Surface::default())];
    let polygons = |shape, surface| {
        (Part { shape, rotation: Quat::IDENTITY.into(), ..Part::default() }, surface)
    };
    let convex = |points: &[_]| polygons(Part::CONVEX_HULL, hull::hull(points, fit.max_vertices));
    Ok(match fit.shape {
        Shape::Box => solid(fit::cuboid(&surface.points, axes)),
        Shape::Sphere => solid(fit::sphere(&surface.points, axes)),
        Shape::Capsule => solid(fit::capsule(&surface.points, axes)),
        Shape::Mesh if surface.triangles.is_empty() => Vec::new(),
        Shape::Mesh => vec![polygons(Part::MESH, surface.without_loose_points())],
        Shape::ConvexHull => vec![convex(&surface.points)],
        #[cfg(feature = "decomposition")]
        Shape::ConvexDecomposition => {
            decompose::decompose(&surface, fit).iter().map(|points| convex(points)).collect()
        }
        #[cfg(not(feature = "decomposition"))]
        Shape::ConvexDecomposition => unreachable!("`read_shape` refuses this"),
    })
}
