//! A scene while scripts edit it. Each edit and query is cheap enough to do once for every node.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use glam::Mat4;

use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::formats::limits::MAX_DEPTH;
use crate::import::scene::graph::{Channel, Clip, Id, Keys, Mesh, Node, Scene, Transform};

/// A scene whose nodes can be moved and removed.
///
/// A removed node keeps its id, its `parent` and its place, so a group that holds it is still exported.
pub(crate) struct Stage {
    /// Change a node's `transform`, `parent` and `children` only through the stage's methods, and
    /// read `children` and `roots` only after [`Self::settle`].
    pub scene: Scene,
    /// The world matrices that are known. Where a node's is, so is its parent's.
    worlds: Vec<Option<Mat4>>,
    removed: Vec<bool>,
    /// The removed children of each node, which still move with it.
    detached: HashMap<Id<Node>, Vec<Id<Node>>>,
    removed_clips: HashSet<Id<Clip>>,
    /// Nodes that the list of a former parent still names. Taking them out one by one would take
    /// quadratic time.
    departed: BTreeMap<Option<Id<Node>>, BTreeSet<Id<Node>>>,
    /// The nodes that some clip moves away from their rest.
    animated: HashSet<Id<Node>>,
}

impl Stage {
    pub fn new(scene: Scene) -> Self {
        let channels = scene.clips.iter().flat_map(|clip| &clip.channels);
        let moving = channels.filter(|channel| moves(channel, &scene[channel.node].transform));
        Self {
            animated: moving.map(|channel| channel.node).collect(),
            worlds: vec![None; scene.nodes.len()],
            removed: vec![false; scene.nodes.len()],
            detached: HashMap::new(),
            removed_clips: HashSet::new(),
            departed: BTreeMap::new(),
            scene,
        }
    }

    /// Brings every list of children up to date.
    pub fn settle(&mut self) -> &Scene {
        while let Some((&parent, _)) = self.departed.first_key_value() {
            self.children(parent);
        }
        &self.scene
    }

    /// The children of a node, or the roots.
    pub fn children(&mut self, parent: Option<Id<Node>>) -> &[Id<Node>] {
        if let Some(departed) = self.departed.remove(&parent) {
            self.list(parent).retain(|child| !departed.contains(child));
        }
        self.list(parent)
    }

    fn list(&mut self, parent: Option<Id<Node>>) -> &mut Vec<Id<Node>> {
        match parent {
            Some(parent) => &mut self.scene[parent].children,
            None => &mut self.scene.roots,
        }
    }

    /// A node and all below it, each before its children.
    pub fn subtree(&mut self, top: Id<Node>) -> Vec<Id<Node>> {
        let (mut found, mut pending) = (Vec::new(), vec![top]);
        while let Some(node) = pending.pop() {
            found.push(node);
            pending.extend(self.children(Some(node)).iter().rev());
        }
        found
    }

    /// The nodes whose names match, in the order of the hierarchy.
    pub fn find(&mut self, pattern: &str) -> Vec<Id<Node>> {
        let scene = self.settle();
        scene.walk().filter(|&node| name_matches(pattern, &scene[node].name)).collect()
    }

    /// Like [`Self::find`], but a pattern that matches nothing is an error.
    pub fn require(&mut self, pattern: &str) -> Result<Vec<Id<Node>>> {
        let found = self.find(pattern);
        if found.is_empty() {
            let names = self.scene.walk().map(|node| self.scene[node].name.as_str());
            let error = Diagnostic::new(format!("no node is named `{pattern}`"));
            return Err(error.suggest(pattern, names));
        }
        Ok(found)
    }

    /// From a node's space to the scene's.
    pub fn world(&mut self, node: Id<Node>) -> Mat4 {
        let known = |node: Id<Node>| self.worlds[node.index()];
        let unknown: Vec<_> =
            self.scene.ancestry(node).take_while(|&node| known(node).is_none()).collect();
        let nearest = unknown.last().map_or(Some(node), |&top| self.scene[top].parent);
        let mut world = nearest.and_then(known).unwrap_or(Mat4::IDENTITY);
        for &node in unknown.iter().rev() {
            world *= self.scene[node].transform.matrix();
            self.worlds[node.index()] = Some(world);
        }
        world
    }

    /// From the scene's space to that of a node, or of the scene itself.
    pub fn inverse_world(&mut self, space: Option<Id<Node>>) -> Result<Mat4> {
        let Some(node) = space else { return Ok(Mat4::IDENTITY) };
        self.world(node).try_inverse().filter(Mat4::is_finite).ok_or_else(|| {
            let name = &self.scene[node].name;
            Diagnostic::new(format!("nothing can be placed within `{name}`, whose scale is zero"))
                .hint("give the node and its parents a scale, or use another node")
        })
    }

    /// From a node's space to that of another node, or of the scene.
    pub fn relative(&mut self, node: Id<Node>, space: Option<Id<Node>>) -> Result<Mat4> {
        // The two common cases are exact, however far from the origin the nodes lie.
        Ok(match space {
            _ if space == Some(node) => Mat4::IDENTITY,
            _ if space == self.scene[node].parent => self.scene[node].transform.matrix(),
            _ => self.inverse_world(space)? * self.world(node),
        })
    }

    /// [`Self::relative`], without its shear.
    pub fn placement(&mut self, node: Id<Node>, space: Option<Id<Node>>) -> Result<Transform> {
        if space == self.scene[node].parent {
            return Ok(self.scene[node].transform);
        }
        let matrix = self.relative(node, space)?;
        self.split(node, matrix)
    }

    /// [`Self::world`], without its shear.
    pub fn world_transform(&mut self, node: Id<Node>) -> Transform {
        match self.scene[node].parent {
            None => self.scene[node].transform,
            Some(_) => Transform::from_matrix(self.world(node)),
        }
    }

    /// Refuses a place for `node` that has outgrown `f32`.
    fn split(&self, node: Id<Node>, matrix: Mat4) -> Result<Transform> {
        let transform = Transform::from_matrix(matrix);
        if transform.matrix().is_finite() {
            return Ok(transform);
        }
        let name = &self.scene[node].name;
        Err(Diagnostic::new(format!("`{name}` would lie too far away, or be too large"))
            .hint("check the scale of the node and of its parents"))
    }

    pub fn set_transform(&mut self, node: Id<Node>, transform: Transform) {
        self.scene[node].transform = transform;
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            if self.worlds[node.index()].take().is_some() {
                pending.extend(self.children(Some(node)));
                pending.extend(self.detached.get(&node).into_iter().flatten());
            }
        }
    }

    /// Moves a node to a place in the scene's space.
    pub fn set_world(&mut self, node: Id<Node>, world: Transform) -> Result<()> {
        let local = match self.scene[node].parent {
            None => world,
            parent => {
                let to_parent = self.inverse_world(parent)?;
                self.split(node, to_parent * world.matrix())?
            }
        };
        self.set_transform(node, local);
        Ok(())
    }

    /// Shows another mesh at a node, or none. What deformed the former one goes with it, unless
    /// the new one is a copy.
    pub fn set_mesh(&mut self, id: Id<Node>, mesh: Option<Id<Mesh>>) {
        let former = std::mem::replace(&mut self.scene[id].mesh, mesh);
        let geometries = |mesh: Id<Mesh>| {
            self.scene[mesh].primitives.iter().map(|primitive| Arc::as_ptr(&primitive.geometry))
        };
        if former.zip(mesh).is_some_and(|(former, mesh)| geometries(former).eq(geometries(mesh))) {
            return;
        }
        self.scene[id].skin = None;
        self.scene[id].morph_weights.clear();
        if former.is_some_and(|former| !self.scene[former].morph_targets.is_empty()) {
            for clip in &mut self.scene.clips {
                clip.channels
                    .retain(|it| it.node != id || !matches!(it.values, Keys::MorphWeights(_)));
            }
        }
    }

    /// Adds an empty node as the last root.
    pub fn add_node(&mut self, name: &str) -> Id<Node> {
        self.worlds.push(None);
        self.removed.push(false);
        self.scene.add_node(Node { name: name.into(), ..Node::default() })
    }

    /// Moves a node in the hierarchy, and keeps its place in the scene.
    pub fn set_parent(&mut self, node: Id<Node>, parent: Option<Id<Node>>) -> Result<()> {
        let former = self.scene[node].parent;
        if parent == former {
            return Ok(());
        }
        let is_leaf = self.scene[node].children.is_empty();
        let obstacle = match parent {
            _ if self.is_removed(node) => Some("it was removed"),
            _ if self.is_animated(node) => Some("a clip moves it within its present parent"),
            Some(parent) if self.is_removed(parent) => Some("that parent was removed"),
            Some(parent)
                if parent == node
                    || !is_leaf && self.scene.ancestry(parent).any(|above| above == node) =>
            {
                Some("it would lie below itself")
            }
            _ => None,
        };
        if let Some(obstacle) = obstacle {
            let name = &self.scene[node].name;
            return Err(Diagnostic::new(format!("`{name}` cannot take a new parent: {obstacle}")));
        }
        let transform = self.placement(node, parent)?;
        if self.departed.get(&parent).is_some_and(|departed| departed.contains(&node)) {
            self.children(parent);
        }
        self.departed.entry(former).or_default().insert(node);
        self.list(parent).push(node);
        self.scene[node].parent = parent;
        self.set_transform(node, transform);
        Ok(())
    }

    /// Takes a node, and all below it, out of the hierarchy.
    pub fn remove(&mut self, top: Id<Node>) {
        if self.is_removed(top) {
            return;
        }
        for node in self.subtree(top) {
            self.removed[node.index()] = true;
        }
        let parent = self.scene[top].parent;
        self.departed.entry(parent).or_default().insert(top);
        if let Some(parent) = parent {
            self.detached.entry(parent).or_default().push(top);
        }
    }

    pub fn remove_clip(&mut self, clip: Id<Clip>) {
        self.removed_clips.insert(clip);
    }

    /// The clips that were not removed, and still have a node to move.
    pub fn clips(&self) -> impl Iterator<Item = Id<Clip>> {
        let clips = Id::all(&self.scene.clips).filter(|clip| !self.removed_clips.contains(clip));
        clips.filter(|&clip| self.has_nodes(clip))
    }

    fn has_nodes(&self, clip: Id<Clip>) -> bool {
        self.scene[clip].channels.iter().any(|channel| !self.is_removed(channel.node))
    }

    /// Refuses a clip that has nothing left to move.
    pub fn check_clip(&self, clip: Id<Clip>) -> Result<()> {
        if self.has_nodes(clip) {
            return Ok(());
        }
        let error = format!("a script removed all that `{}` moves", self.scene[clip].name);
        Err(Diagnostic::new(error).hint("keep those nodes, or leave the clip out"))
    }

    pub fn is_removed(&self, node: Id<Node>) -> bool {
        self.removed[node.index()]
    }

    /// Whether a clip moves the node within its parent.
    pub fn is_animated(&self, node: Id<Node>) -> bool {
        self.animated.contains(&node)
    }

    /// A node whose animation moves some of `nodes` relative to `space`.
    pub fn mover(&self, nodes: &[Id<Node>], space: Option<Id<Node>>) -> Option<Id<Node>> {
        if self.animated.is_empty() {
            return None;
        }
        let above_space: Vec<_> = space.iter().flat_map(|&id| self.scene.ancestry(id)).collect();
        let heights: BTreeMap<_, _> = above_space.iter().copied().zip(0..).collect();
        let (mut visited, mut highest_fork) = (HashSet::new(), 0);
        for &node in nodes {
            let mut next = Some(node);
            while let Some(id) = next.filter(|id| !heights.contains_key(id) && visited.insert(*id))
            {
                if self.is_animated(id) {
                    return Some(id);
                }
                next = self.scene[id].parent;
            }
            let fork = next.map_or(Some(&above_space.len()), |id| heights.get(&id)).copied();
            highest_fork = highest_fork.max(fork.unwrap_or(0));
        }
        above_space[..highest_fork].iter().copied().find(|&id| self.is_animated(id))
    }

    /// Refuses a hierarchy that is deeper than a file's may be. Removed nodes count, as groups may
    /// hold them.
    pub fn check_depth(&self) -> Result<()> {
        let mut depths = vec![0; self.scene.nodes.len()];
        for node in Id::all(&self.scene.nodes) {
            let unknown: Vec<_> =
                self.scene.ancestry(node).take_while(|it| depths[it.index()] == 0).collect();
            for &node in unknown.iter().rev() {
                depths[node.index()] =
                    1 + self.scene[node].parent.map_or(0, |it| depths[it.index()]);
            }
            if depths[node.index()] > MAX_DEPTH {
                let name = &self.scene[node].name;
                let error = format!("the script nests `{name}` more than {MAX_DEPTH} nodes deep");
                return Err(Diagnostic::new(error).hint("give it a parent nearer to the root"));
            }
        }
        Ok(())
    }

    /// Refuses a hierarchy that has lost a joint of a mesh that it still shows.
    pub fn check_joints(&self) -> Result<()> {
        let scene = &self.scene;
        let mut checked = HashSet::new();
        for node in scene.walk() {
            let Some(skin) = scene[node].skin.filter(|&skin| checked.insert(skin)) else {
                continue;
            };
            if let Some(joint) = scene[skin].joints.iter().find(|joint| self.is_removed(joint.node))
            {
                let (joint, name) = (&scene[joint.node].name, &scene[node].name);
                let error = format!("a script removed `{joint}`, which is a joint of `{name}`");
                return Err(Diagnostic::new(error).hint("keep the joint, or remove the mesh too"));
            }
        }
        Ok(())
    }
}

/// Exporters often key every node, even those that stand still.
fn moves(channel: &Channel, rest: &Transform) -> bool {
    const NOISE: f32 = 1e-5;
    match &channel.values {
        Keys::Translation(keys) => keys.iter().any(|key| !key.abs_diff_eq(rest.translation, NOISE)),
        Keys::Scale(keys) => keys.iter().any(|key| !key.abs_diff_eq(rest.scale, NOISE)),
        Keys::Rotation(keys) => keys.iter().any(|key| {
            !key.abs_diff_eq(rest.rotation, NOISE) && !key.abs_diff_eq(-rest.rotation, NOISE)
        }),
        Keys::MorphWeights(_) => false,
    }
}

/// `*` stands for any text. Nothing else is special, since names such as `Cube[1]` are common.
pub(crate) fn name_matches(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(first).and_then(|name| name.strip_suffix(last));
    inner.is_some_and(|inner| {
        middle.split('*').try_fold(inner, |left, piece| Some(left.split_once(piece)?.1)).is_some()
    })
}
