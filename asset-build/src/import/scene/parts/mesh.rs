//! Mesh groups: the meshes of some nodes as one, with levels of detail.

use super::merge::merge;
use super::selection::{Placed, Selection, read_space};
use super::stage::Stage;
use super::value::{Options, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Product;
use crate::import::scene::graph::{Id, Mesh, Node, Scene};
use crate::import::scene::model::{Detail, Exporter, detail};

#[derive(Clone)]
pub(crate) struct MeshGroup {
    pub nodes: Selection,
    /// Further levels of detail that an artist modelled. They take the place of `detail.lods`.
    pub levels: Vec<Selection>,
    pub detail: Detail,
    /// `None` is the scene's space.
    space: Option<Id<Node>>,
    /// Takes what moves as it stands at rest, instead of refusing it.
    freeze: bool,
}

impl MeshGroup {
    /// `detail` holds unless the options change it.
    pub fn new(
        nodes: &Value,
        mut options: Options,
        detail: Detail,
        stage: &mut Stage,
    ) -> Result<Self> {
        let nodes = Selection::with_options(nodes, &mut options, stage)?;
        let space = Some(nodes.first());
        Self { nodes, levels: Vec::new(), detail, space, freeze: false }.with(options, stage)
    }

    /// A node's own mesh at rest, or if it has none, the meshes below it.
    pub fn of_node(node: Id<Node>, detail: Detail, stage: &mut Stage) -> Result<Self> {
        let Node { mesh, skin, .. } = stage.scene[node];
        let nodes = Selection::read(&node.into(), mesh.is_none(), stage)?;
        let freeze = mesh.is_none() || skin.is_some();
        Ok(Self { nodes, levels: Vec::new(), detail, space: Some(node), freeze })
    }

    /// Changes what the options name, and leaves the rest.
    pub fn with(mut self, mut options: Options, stage: &mut Stage) -> Result<Self> {
        let shares = |value: Value| value.list()?.iter().map(Value::number).collect();
        if let Some(lods) = options.take("lods", shares)? {
            self.detail.lods = lods;
            self.levels.clear();
        }
        options.update("levels", &mut self.levels, |levels| {
            levels.list()?.iter().map(|nodes| Selection::read(nodes, false, stage)).collect()
        })?;
        options.update("simplify", &mut self.detail.simplify, |value| value.number())?;
        options.update("lock_border", &mut self.detail.lock_border, |value| value.flag())?;
        options.update("space", &mut self.space, |value| read_space(&value, stage))?;
        options.update("freeze", &mut self.freeze, |value| value.flag())?;
        options.finish()?;
        detail::check(&self.detail)?;
        self.check_motion(stage)?;
        Ok(self)
    }

    /// Whether this is one node's mesh as it is, which can keep its morph targets.
    fn is_whole(&self) -> bool {
        !self.freeze && self.levels.is_empty() && self.nodes.nodes() == self.space.as_slice()
    }

    /// Refuses nodes that would no longer look the same once they are one rigid mesh.
    fn check_motion(&self, stage: &Stage) -> Result<()> {
        if self.freeze {
            return Ok(());
        }
        let scene = &stage.scene;
        let selections = std::iter::once(&self.nodes).chain(&self.levels);
        let nodes: Vec<_> = selections.flat_map(|nodes| nodes.with_meshes(stage)).collect();
        let deformed = nodes.iter().find_map(|&node| match scene[node] {
            Node { skin: Some(_), .. } => Some((node, "is skinned")),
            Node { mesh: Some(mesh), .. } if !scene[mesh].morph_targets.is_empty() => {
                (!self.is_whole()).then_some((node, "has morph targets"))
            }
            _ => None,
        });
        let moved = || Some((stage.mover(&nodes, self.space)?, "is animated"));
        let Some((node, motion)) = deformed.or_else(moved) else { return Ok(()) };
        let name = &scene[node].name;
        Err(Diagnostic::new(format!("`{name}` {motion}, which one rigid mesh cannot show"))
            .hint("leave the node out, or set `freeze` to true to take it as it stands at rest"))
    }

    pub(super) fn place(&self, stage: &mut Stage) -> Result<PlacedMesh> {
        let levels = self.levels.iter().map(|nodes| nodes.place(self.space, stage));
        Ok(PlacedMesh {
            levels: levels.collect::<Result<_>>()?,
            nodes: self.nodes.place(self.space, stage)?,
            detail: self.detail.clone(),
            is_whole: self.is_whole(),
        })
    }
}

/// A mesh group that needs nothing more of the stage than its geometry.
pub(super) struct PlacedMesh {
    nodes: Vec<Placed>,
    levels: Vec<Vec<Placed>>,
    detail: Detail,
    is_whole: bool,
}

impl PlacedMesh {
    pub fn product(
        &self,
        name: &str,
        scene: &Scene,
        exporter: &Exporter,
        outline: bool,
    ) -> Result<Product> {
        let mut mesh = Mesh { name: name.into(), ..Mesh::default() };
        let first = &scene[self.nodes[0].node];
        match first.mesh.map(|mesh| &scene[mesh]) {
            Some(whole) if self.is_whole && !whole.morph_targets.is_empty() => {
                mesh = Mesh { name: mesh.name, ..whole.clone() };
                for (target, &weight) in mesh.morph_targets.iter_mut().zip(&first.morph_weights) {
                    target.weight = weight;
                }
            }
            source => {
                mesh.primitives = merge(scene, &self.nodes, outline)?;
                mesh.props = source.map(|source| source.props.clone()).unwrap_or_default();
            }
        }
        let levels = self.levels.iter().map(|nodes| merge(scene, nodes, outline));
        exporter.mesh(&mesh, &levels.collect::<Result<Vec<_>>>()?, &self.detail)
    }
}
