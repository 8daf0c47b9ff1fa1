//! What the sidecar and the scripts of one scene work on together.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard};

use super::SceneJob;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Step;
use crate::import::Mention;
use crate::import::scene::graph::{Clip, Id, Mesh, Scene};
use crate::import::scene::model::Detail;
use crate::import::scene::parts::collider::ColliderGroup;
use crate::import::scene::parts::data::{self, Link};
use crate::import::scene::parts::likeness::Likeness;
use crate::import::scene::parts::manifest::{Content, Group};
use crate::import::scene::parts::mesh::MeshGroup;
use crate::import::scene::parts::prefab::{Component, Entity};
use crate::import::scene::parts::value::{EntityId, Item, Options, Value};
use crate::import::scene::parts::{Manifest, Stage};
use crate::script::{Limits, Origin};
use crate::source_path::SourcePath;

pub(super) struct Session {
    pub step: Arc<Step>,
    pub source: SourcePath,
    /// To change the scene, go through [`Self::edit`].
    pub stage: Stage,
    pub manifest: Manifest,
    /// The line that is at work now.
    pub caller: Origin,
    /// The label of each group that a user stated, and where.
    pub origins: HashMap<Id<Group>, (String, Origin)>,
    /// The limits of the script that is running, which those that it adds inherit.
    pub limits: Limits,
    /// What mesh groups start from.
    detail: Detail,
    scripts: Vec<Queued>,
    past_default_step: bool,
    likeness: Option<Likeness>,
}

/// A script that runs on this scene.
#[derive(Clone)]
pub(super) struct Queued {
    pub path: SourcePath,
    pub limits: Limits,
    /// Who asked for it, unless that was `build.rhai`.
    pub origin: Origin,
}

/// Rhai copies every argument, so all that a script holds leads here.
#[derive(Clone)]
pub(super) struct Shared(Arc<Mutex<Session>>);

impl Shared {
    pub fn new(session: Session) -> Self {
        Self(Arc::new(Mutex::new(session)))
    }

    pub fn lock(&self) -> MutexGuard<'_, Session> {
        self.0.lock().unwrap()
    }
}

impl Session {
    pub fn new(step: &Arc<Step>, job: &SceneJob, scene: Scene) -> Self {
        let mut session = Self {
            step: step.clone(),
            source: job.source.clone(),
            stage: Stage::new(scene),
            manifest: Manifest::new(job.pick.as_deref()),
            caller: Origin::default(),
            origins: HashMap::new(),
            limits: Limits::default(),
            detail: Detail::from(&job.settings),
            scripts: Vec::new(),
            past_default_step: false,
            likeness: None,
        };
        for (path, limits) in &job.scripts {
            session.queue(path.clone(), *limits);
        }
        session
    }

    /// Adds a script. One that is named again keeps its turn, and takes limits that are stated.
    pub fn queue(&mut self, path: SourcePath, limits: Limits) {
        match self.scripts.iter_mut().find(|queued| queued.path == path) {
            Some(queued) if limits != self.limits => queued.limits = limits,
            Some(_) => {}
            None => self.scripts.push(Queued { path, limits, origin: self.caller.clone() }),
        }
    }

    /// The script whose turn is `index`, if there is one.
    pub fn start_script(&mut self, index: usize) -> Option<Queued> {
        let queued = self.scripts.get(index)?.clone();
        self.limits = queued.limits;
        Some(queued)
    }

    /// Ends the edits, and adds a group for each clip of the model.
    pub fn default_step(&mut self) {
        self.past_default_step = true;
        if self.manifest.default_step {
            for clip in self.stage.clips() {
                self.manifest.add_default_clip(&self.stage.scene[clip].name, clip);
            }
        }
    }

    /// Refuses what could no longer take effect.
    pub fn check_in_time(&self, action: &str) -> Result<()> {
        if self.past_default_step {
            return Err(Diagnostic::new(format!("`export_products` is too late to {action}"))
                .hint("do that in `update_manifest`"));
        }
        Ok(())
    }

    pub fn edit(&mut self) -> Result<&mut Stage> {
        self.check_in_time("change the scene")?;
        Ok(&mut self.stage)
    }

    /// See [`Likeness::key`].
    pub fn mesh_key(&mut self, mesh: Id<Mesh>) -> String {
        let scene = &self.stage.scene;
        self.likeness.get_or_insert_with(|| Likeness::of(scene)).key(scene, mesh)
    }

    /// Adds a mesh with the same geometry, whose materials can then differ.
    pub fn copy_mesh(&mut self, mesh: Id<Mesh>) -> Result<Id<Mesh>> {
        let scene = &mut self.edit()?.scene;
        let copy = scene[mesh].clone();
        let copy = Id::push(&mut scene.meshes, copy);
        if let Some(likeness) = &mut self.likeness {
            likeness.add_copy(mesh);
        }
        Ok(copy)
    }

    pub fn add(&mut self, label: &str, content: Content) -> Result<Id<Group>> {
        let group = self.manifest.add(label, content)?;
        self.origins.insert(group, (label.into(), self.caller.clone()));
        Ok(group)
    }

    pub fn mesh(&mut self, nodes: &Value, options: Options) -> Result<Content> {
        MeshGroup::new(nodes, options, self.detail.clone(), &mut self.stage).map(Content::Mesh)
    }

    pub fn collider(&mut self, nodes: &Value, options: Options) -> Result<Content> {
        ColliderGroup::new(nodes, options, &mut self.stage).map(Content::Collider)
    }

    /// Takes a clip, or its name.
    pub fn clip(&self, clip: &Value) -> Result<Content> {
        let Value::Text(name) = clip else { return Id::<Clip>::try_from(clip).map(Content::Clip) };
        let clips = &self.stage.scene.clips;
        let found = clips.iter().position(|clip| clip.name == *name).map(Id::new);
        found.map(Content::Clip).ok_or_else(|| {
            Diagnostic::new(format!("no clip is named `{name}`"))
                .suggest(name, clips.iter().map(|clip| clip.name.as_str()))
        })
    }

    pub fn data(&mut self, value: Value) -> Result<Content> {
        self.mention(&data::check(&value, None, &self.manifest)?, "data");
        Ok(Content::Data(value))
    }

    /// Adds an entity of that name, or one like that node.
    pub fn add_entity(
        &mut self,
        group: Id<Group>,
        subject: &Value,
        mut options: Options,
    ) -> Result<EntityId> {
        let prefab = self.manifest.prefab(group)?;
        let parent = options.take("parent", |parent| match &parent {
            Value::Text(name) => prefab.named(name).map(Some),
            _ => match parent.optional::<EntityId>()? {
                Some((other, _)) if other != group => {
                    Err(Diagnostic::new("that entity belongs to another prefab"))
                }
                parent => Ok(parent.map(|(_, entity)| entity)),
            },
        })?;
        let entity = match subject {
            Value::Text(name) => {
                Entity { name: name.clone(), parent: parent.flatten(), ..Entity::default() }
            }
            &Value::Item(Item::Node(node)) => {
                let parent = parent.unwrap_or_else(|| prefab.entity_above(node, &self.stage));
                prefab.entity_like(node, parent, &mut self.stage)?
            }
            _ => return Err(subject.expected("a name or a node")),
        };
        let entity = self.configure(entity, options)?;
        Ok((group, self.manifest.prefab_mut(group)?.add(entity)?))
    }

    /// Changes what the options name, if all of them are right.
    fn configure(&mut self, mut entity: Entity, options: Options) -> Result<Entity> {
        entity.apply(options, &self.manifest)?;
        let links = [&entity.mesh, &entity.model, &entity.collider].into_iter().flatten();
        self.mention(links, format_args!("entity `{}`", entity.name));
        Ok(entity)
    }

    pub fn edit_entity(&mut self, id: EntityId, options: Options) -> Result<()> {
        self.manifest[id] = self.configure(self.manifest[id].clone(), options)?;
        Ok(())
    }

    /// Checks a value against the type that `build.rs` registered for `name`, if it did.
    pub fn component(&mut self, id: EntityId, name: &str, value: Value) -> Result<Component> {
        let entity = &self.manifest[id];
        let owner = entity.node.map_or(&entity.name, |node| &self.stage.scene[node].name);
        let holder = format!("component `{name}` of `{owner}`");
        let links = data::check(&value, self.step.schema(name).as_ref(), &self.manifest);
        let links = links.map_err(|error| error.context(&holder))?;
        self.mention(&links, holder);
        Ok(Component { name: name.into(), value, links })
    }

    /// Notes who is naming these assets, in case the build does not ship them.
    fn mention<'a>(&mut self, links: impl IntoIterator<Item = &'a Link>, holder: impl Display) {
        for link in links {
            if let Link::Asset(path, kind) = link {
                self.manifest.mentions.entry((path.clone(), *kind)).or_insert_with(|| {
                    let Origin { file, line } = self.caller.clone();
                    Mention { file, line, holder: format!("for `{}`: {holder}", self.source) }
                });
            }
        }
    }

    pub fn put_component(&mut self, id: EntityId, name: &str, value: Value) -> Result<()> {
        let component = self.component(id, name, value)?;
        self.manifest[id].put(component);
        Ok(())
    }
}
