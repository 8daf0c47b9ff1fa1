//! What to export from a scene, as typed data.

use std::collections::HashMap;

use asset_runtime::{AssetPath, Kind};
use unicode_normalization::UnicodeNormalization;

use super::collider::ColliderGroup;
use super::mesh::MeshGroup;
use super::prefab::{Entity, PrefabGroup};
use super::value::{EntityId, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Mention;
use crate::import::scene::graph::{Clip, Id};

/// Stops a script that adds groups without end.
const MAX_GROUPS: usize = 1_000_000;

/// Only the build's own labels hold this, so no user's label can clash with one.
const RESERVED: char = '/';

/// The groups of one scene, in the order that they were added.
pub(crate) struct Manifest {
    /// Starts with the model. A removed group keeps its place, but not its label.
    groups: Vec<Group>,
    by_label: HashMap<String, Id<Group>>,
    /// The last number that was tried after each name, so that many equal names take linear time.
    suffixes: HashMap<String, usize>,
    /// The label of the group that goes under the asset's own path.
    main: String,
    /// Where each asset outside the scene was first named.
    pub mentions: HashMap<(AssetPath, Option<Kind>), Mention>,
    /// Whether the default step runs.
    pub default_step: bool,
}

/// One product to make.
pub(crate) struct Group {
    pub label: String,
    pub content: Content,
}

impl Group {
    fn wrong_kind(&self, expected: Kind) -> Diagnostic {
        let (label, kind) = (&self.label, self.content.kind());
        Diagnostic::new(format!("`{label}` is of kind `{kind}`, not `{expected}`"))
    }
}

pub(crate) enum Content {
    /// The whole scene.
    Model,
    Mesh(MeshGroup),
    Collider(ColliderGroup),
    Prefab(PrefabGroup),
    Clip(Id<Clip>),
    Data(Value),
    /// Text or bytes.
    File(Kind, Vec<u8>),
}

impl Content {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Model => Kind::Model,
            Self::Mesh(_) => Kind::Mesh,
            Self::Collider(_) => Kind::Collider,
            Self::Prefab(_) => Kind::Prefab,
            Self::Clip(_) => Kind::Animation,
            Self::Data(_) => Kind::Data,
            Self::File(kind, _) => *kind,
        }
    }
}

impl Manifest {
    /// The model has this label in its product only if another group is picked in its place.
    const MODEL: &str = "model/scene";

    /// `pick` is the label of the group to put under the asset's own path, in place of the model.
    pub fn new(pick: Option<&str>) -> Self {
        let mut manifest = Self {
            groups: Vec::new(),
            by_label: HashMap::new(),
            suffixes: HashMap::new(),
            main: composed(pick.unwrap_or(Self::MODEL)),
            mentions: HashMap::new(),
            default_step: true,
        };
        manifest.insert(Self::MODEL.into(), Content::Model);
        manifest
    }

    /// The model, which ships after the default step, or if another group refers to it.
    pub fn model(&self) -> Id<Group> {
        Id::new(0)
    }

    /// Adds a group under a label that a user chose.
    pub fn add(&mut self, label: &str, content: Content) -> Result<Id<Group>> {
        const HINT: &str = "choose another, or make one with `manifest.free_label(name)`";
        let obstacle = match label {
            "" => "a label cannot be empty".into(),
            _ if label.contains(RESERVED) => format!("the label `{label}` holds a `{RESERVED}`"),
            _ if self.get(label).is_some() => format!("the label `{label}` is taken"),
            _ if self.groups.len() > MAX_GROUPS => {
                return Err(Diagnostic::new(format!("a scene has at most {MAX_GROUPS} groups")));
            }
            _ => return Ok(self.insert(composed(label), content)),
        };
        Err(Diagnostic::new(obstacle).hint(HINT))
    }

    /// Adds a clip of the default step, as `clip/NAME`.
    pub fn add_default_clip(&mut self, name: &str, clip: Id<Clip>) {
        let label = self.numbered(format!("clip{RESERVED}{}", legal(name)));
        self.insert(label, Content::Clip(clip));
    }

    /// Adds a group under the label that is picked, which may be any node's name.
    pub fn add_picked(&mut self, content: Content) -> Id<Group> {
        self.insert(self.main.clone(), content)
    }

    fn insert(&mut self, label: String, content: Content) -> Id<Group> {
        let id = Id::push(&mut self.groups, Group { label: label.clone(), content });
        self.by_label.insert(label, id);
        id
    }

    /// Frees a group's label. What refers to the group then means the next one of that label.
    pub fn remove(&mut self, group: Id<Group>) {
        if group == self.model() {
            self.default_step = false;
        } else if self.is_listed(group) {
            self.by_label.remove(&self.groups[group.index()].label);
        }
    }

    /// A legal label close to `name` that no group has yet.
    pub fn free_label(&mut self, name: &str) -> String {
        self.numbered(legal(name))
    }

    fn numbered(&mut self, name: String) -> String {
        if !self.by_label.contains_key(&name) {
            return name;
        }
        let suffix = self.suffixes.entry(name.clone()).or_insert(2);
        while self.by_label.contains_key(&format!("{name}_{suffix}")) {
            *suffix += 1;
        }
        format!("{name}_{suffix}")
    }

    /// All groups but the model and those that were removed.
    pub fn groups(&self) -> impl Iterator<Item = Id<Group>> {
        Id::all(&self.groups).skip(1).filter(|&group| self.is_listed(group))
    }

    fn is_listed(&self, group: Id<Group>) -> bool {
        self.by_label.get(&self[group].label) == Some(&group)
    }

    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.groups().map(|group| self[group].label.as_str())
    }

    pub fn get(&self, label: &str) -> Option<Id<Group>> {
        self.by_label.get(&composed(label)).copied()
    }

    /// Like [`Self::get`], but an unknown label is an error.
    pub fn require(&self, label: &str) -> Result<Id<Group>> {
        self.get(label).ok_or_else(|| {
            Diagnostic::new(format!("no earlier group has the label `{label}`"))
                .suggest(label, self.labels())
        })
    }

    /// The group itself, or the one that took its label after it was removed.
    pub fn successor(&self, group: Id<Group>) -> Result<Id<Group>> {
        let Group { label, content } = &self[group];
        let successor = self.get(label).ok_or_else(|| {
            Diagnostic::new(format!("it refers to `{label}`, which a script removed"))
                .hint("add another group with that label, or drop the reference")
        })?;
        self.check_kind(successor, content.kind())?;
        Ok(successor)
    }

    /// The label of a group's product.
    pub fn product_label(&self, group: Id<Group>) -> Option<&str> {
        Some(self[group].label.as_str()).filter(|&label| label != self.main)
    }

    /// The group whose product has this label.
    pub fn of_product(&self, label: Option<&str>) -> Result<Id<Group>> {
        self.require(label.unwrap_or(&self.main))
    }

    pub fn prefab(&self, group: Id<Group>) -> Result<&PrefabGroup> {
        match &self[group].content {
            Content::Prefab(prefab) => Ok(prefab),
            _ => Err(self[group].wrong_kind(Kind::Prefab)),
        }
    }

    pub fn prefab_mut(&mut self, group: Id<Group>) -> Result<&mut PrefabGroup> {
        match &mut self[group] {
            Group { content: Content::Prefab(prefab), .. } => Ok(prefab),
            other => Err(other.wrong_kind(Kind::Prefab)),
        }
    }

    /// Refuses a group of another kind.
    pub fn check_kind(&self, group: Id<Group>, expected: Kind) -> Result<()> {
        let group = &self[group];
        if group.content.kind() == expected { Ok(()) } else { Err(group.wrong_kind(expected)) }
    }
}

/// Asset paths compose accents, so labels that differ only in that are one label.
pub(super) fn composed(label: &str) -> String {
    if label.is_ascii() { label.into() } else { label.nfc().collect() }
}

fn legal(name: &str) -> String {
    if name.is_empty() { "unnamed".into() } else { composed(name).replace(RESERVED, "_") }
}

impl std::ops::Index<Id<Group>> for Manifest {
    type Output = Group;

    fn index(&self, id: Id<Group>) -> &Group {
        &self.groups[id.index()]
    }
}

impl std::ops::IndexMut<Id<Group>> for Manifest {
    fn index_mut(&mut self, id: Id<Group>) -> &mut Group {
        &mut self.groups[id.index()]
    }
}

impl std::ops::Index<EntityId> for Manifest {
    type Output = Entity;

    fn index(&self, (group, entity): EntityId) -> &Entity {
        &self.prefab(group).expect("only a prefab gives out entities").entities[entity.index()]
    }
}

impl std::ops::IndexMut<EntityId> for Manifest {
    fn index_mut(&mut self, (group, entity): EntityId) -> &mut Entity {
        let prefab = self.prefab_mut(group).expect("only a prefab gives out entities");
        &mut prefab.entities[entity.index()]
    }
}
