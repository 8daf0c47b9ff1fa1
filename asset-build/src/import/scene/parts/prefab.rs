//! Prefabs: entities with a hierarchy, handles and components.

use std::collections::HashMap;

use asset_runtime::Kind;
use asset_runtime::layout::Writer;
use asset_runtime::layout::model::Optional;
use asset_runtime::layout::prefab as layout;

use super::data::{Link, References};
use super::manifest::Manifest;
use super::stage::Stage;
use super::tables_product;
use super::value::{Options, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::Product;
use crate::import::scene::graph::{Id, Node, Transform};

/// Stops a script that adds entities without end.
const MAX_ENTITIES: usize = 1_000_000;

#[derive(Default)]
pub(crate) struct PrefabGroup {
    /// Parents come before their children.
    pub entities: Vec<Entity>,
    /// The latest entity that was made from each node.
    by_node: HashMap<Id<Node>, Id<Entity>>,
}

#[derive(Clone, Default)]
pub(crate) struct Entity {
    pub name: String,
    /// The node that it was made from.
    pub node: Option<Id<Node>>,
    pub parent: Option<Id<Entity>>,
    pub transform: Transform,
    pub mesh: Option<Link>,
    pub model: Option<Link>,
    pub collider: Option<Link>,
    pub components: Vec<Component>,
}

#[derive(Clone)]
pub(crate) struct Component {
    pub name: String,
    pub value: Value,
    /// What [`super::data::check`] found in the value.
    pub links: Vec<Link>,
}

impl PrefabGroup {
    /// The latest entity of that name.
    pub fn named(&self, name: &str) -> Result<Id<Entity>> {
        let mut names = self.entities.iter().map(|entity| entity.name.as_str());
        names.clone().rposition(|other| other == name).map(Id::new).ok_or_else(|| {
            Diagnostic::new(format!("no earlier entity is named `{name}`"))
                .suggest(name, &mut names)
        })
    }

    /// The entity of the node's nearest ancestor that has one.
    pub fn entity_above(&self, node: Id<Node>, stage: &Stage) -> Option<Id<Entity>> {
        stage.scene.ancestry(node).skip(1).find_map(|above| self.by_node.get(&above).copied())
    }

    /// An entity with a node's name, and the node's place relative to the node of `parent`. Below
    /// an entity that has no node, or none, that is its place in the scene.
    pub fn entity_like(
        &self,
        node: Id<Node>,
        parent: Option<Id<Entity>>,
        stage: &mut Stage,
    ) -> Result<Entity> {
        let space = parent.and_then(|parent| self.entities[parent.index()].node);
        let (name, transform) = (stage.scene[node].name.clone(), stage.placement(node, space)?);
        Ok(Entity { name, node: Some(node), parent, transform, ..Entity::default() })
    }

    pub fn add(&mut self, entity: Entity) -> Result<Id<Entity>> {
        if self.entities.len() == MAX_ENTITIES {
            return Err(Diagnostic::new(format!("a prefab has at most {MAX_ENTITIES} entities")));
        }
        let id = Id::new(self.entities.len());
        self.by_node.extend(entity.node.map(|node| (node, id)));
        self.entities.push(entity);
        Ok(id)
    }

    pub(super) fn product(&self, manifest: &Manifest) -> Result<Product> {
        let (mut tables, mut references) = (Writer::default(), References::new(manifest));
        let records = self.entities.iter().map(|entity| {
            let record = entity.write(&mut tables, &mut references);
            record.map_err(|error| error.context(format_args!("entity `{}`", entity.name)))
        });
        let records = records.collect::<Result<Vec<_>>>()?;
        let header = tables.push(&records);
        let product = tables_product(Kind::Prefab, tables, &header)?;
        Ok(Product { references: references.into_list(), ..product })
    }
}

impl Entity {
    /// Changes what the options name, and leaves the rest.
    pub fn apply(&mut self, mut options: Options, manifest: &Manifest) -> Result<()> {
        options.update("name", &mut self.name, |name| name.text().map(str::to_owned))?;
        options.update("transform", &mut self.transform, Value::transform)?;
        options.update("mesh", &mut self.mesh, |it| Link::read(it, Kind::Mesh, manifest))?;
        options.update("model", &mut self.model, |it| Link::read(it, Kind::Model, manifest))?;
        let collider = |it| Link::read(it, Kind::Collider, manifest);
        options.update("collider", &mut self.collider, collider)?;
        options.finish()
    }

    /// Adds a component, or replaces the one of that name.
    pub fn put(&mut self, component: Component) {
        match self.components.iter_mut().find(|earlier| earlier.name == component.name) {
            Some(earlier) => *earlier = component,
            None => self.components.push(component),
        }
    }

    fn write(
        &self,
        tables: &mut Writer<layout::Header>,
        references: &mut References,
    ) -> Result<layout::Entity> {
        let mut components = Vec::new();
        for Component { name, value, links } in &self.components {
            let json = references.json(value)?.to_string();
            links.iter().try_for_each(|link| references.index(link).map(drop))?;
            components
                .push(layout::Component { name: tables.text(name), json: tables.text(&json) });
        }
        let mut index = |link: &Option<Link>| {
            link.as_ref().map(|it| references.index(it)).transpose().map(Optional::new)
        };
        Ok(layout::Entity {
            name: tables.text(&self.name),
            parent: Optional::new(self.parent.map(|parent| parent.index() as u32)),
            transform: self.transform.into(),
            mesh: index(&self.mesh)?,
            model: index(&self.model)?,
            collider: index(&self.collider)?,
            components: tables.push(&components),
        })
    }
}
