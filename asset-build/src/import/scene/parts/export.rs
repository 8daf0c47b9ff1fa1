//! Turns a finished manifest into products.

use std::collections::HashSet;

use asset_runtime::Kind;
use rayon::prelude::*;

use super::collider::PlacedCollider;
use super::data;
use super::manifest::{Content, Group, Manifest, composed};
use super::mesh::{MeshGroup, PlacedMesh};
use super::stage::Stage;
use crate::diagnostic::{Diagnostic, Result};
use crate::import::scene::SceneSettings;
use crate::import::scene::graph::{Clip, Id, Scene};
use crate::import::scene::model::Exporter;
use crate::import::{Imported, Inputs, Product, Reference};

/// How to export a manifest.
pub(crate) struct Export<'a> {
    pub settings: &'a SceneSettings,
    /// Exports only the group or node of this name, and the groups that it refers to.
    pub pick: Option<&'a str>,
    /// Gives labels, kinds and references, but no geometry.
    pub outline: bool,
    pub inputs: &'a dyn Inputs,
    /// Puts a problem with a group at the place where the user stated that group.
    pub blame: &'a (dyn Fn(Id<Group>, Diagnostic) -> Diagnostic + Sync),
}

/// What is left to do for a group once the stage has answered, which it does for one at a time.
enum Work {
    Model,
    Mesh(PlacedMesh),
    Collider(PlacedCollider),
    Clip(Id<Clip>),
    Done(Product),
}

impl Export<'_> {
    pub fn run(&self, stage: &mut Stage, manifest: &mut Manifest) -> Result<Imported> {
        stage.settle();
        let wanted = match self.pick {
            Some(name) => vec![self.picked(name, stage, manifest)?],
            None => {
                let model = manifest.default_step.then(|| manifest.model());
                model.into_iter().chain(manifest.groups()).collect()
            }
        };
        let (work, stage, manifest) = (self.plan(wanted, stage, manifest)?, &*stage, &*manifest);

        let exporter = Exporter::new(&stage.scene, self.outline);
        let finished = work.into_par_iter().map(|(group, work)| {
            let mut warnings = Vec::new();
            let product = self.finish(work, &manifest[group], stage, &exporter, &mut warnings);
            (group, product, warnings)
        });
        // Threads end in any order, so problems are reported only now.
        let mut products = Vec::new();
        for (group, product, warnings) in finished.collect::<Vec<_>>() {
            let blame = |problem| (self.blame)(group, problem);
            warnings.into_iter().for_each(|warning| self.inputs.warn(blame(warning)));
            let label = manifest.product_label(group).map(str::to_owned);
            products.push(Product { label, ..product.map_err(blame)? });
        }
        Ok(Imported { images: exporter.images(&products), products })
    }

    /// The group of that label, or else a new mesh group of the node of that name.
    fn picked(&self, name: &str, stage: &mut Stage, manifest: &mut Manifest) -> Result<Id<Group>> {
        if let Some(group) = manifest.get(name) {
            if let Content::Mesh(mesh) = &mut manifest[group].content {
                self.override_detail(mesh);
            }
            return Ok(group);
        }
        let (scene, name) = (&stage.scene, composed(name));
        let Some(node) = scene.walk().find(|&node| composed(&scene[node].name) == name) else {
            let nodes = scene.walk().map(|node| scene[node].name.as_str());
            return Err(Diagnostic::new(format!("the scene has no group or node called `{name}`"))
                .suggest(&name, manifest.labels().chain(nodes)));
        };
        let mesh = MeshGroup::of_node(node, self.settings.into(), stage)?;
        Ok(manifest.add_picked(Content::Mesh(mesh)))
    }

    /// Whoever picks a mesh and states its detail means that, whatever the group says.
    fn override_detail(&self, mesh: &mut MeshGroup) {
        let SceneSettings { simplify, ref lods, lock_border, .. } = *self.settings;
        if simplify != SceneSettings::default().simplify {
            mesh.detail.simplify = simplify;
        }
        if !lods.is_empty() {
            mesh.detail.lods.clone_from(lods);
            mesh.levels.clear();
        }
        mesh.detail.lock_border |= lock_border;
    }

    /// The work for the `wanted` groups, and for all that those refer to.
    fn plan(
        &self,
        mut wanted: Vec<Id<Group>>,
        stage: &mut Stage,
        manifest: &Manifest,
    ) -> Result<Vec<(Id<Group>, Work)>> {
        let mut seen: HashSet<_> = wanted.iter().copied().collect();
        let mut planned = Vec::with_capacity(wanted.len());
        while let Some(&group) = wanted.get(planned.len()) {
            let work = match &manifest[group].content {
                Content::Model => stage.check_joints().map(|()| Work::Model),
                Content::Mesh(mesh) => mesh.place(stage).map(Work::Mesh),
                Content::Collider(collider) => collider.place(stage).map(Work::Collider),
                Content::Clip(clip) => stage.check_clip(*clip).map(|()| Work::Clip(*clip)),
                Content::Prefab(prefab) => prefab.product(manifest).map(Work::Done),
                Content::Data(value) => data::product(value, manifest).map(Work::Done),
                Content::File(kind, bytes) => {
                    let extension = Some(if *kind == Kind::Text { "txt" } else { "bin" });
                    Ok(Work::Done(Product { extension, ..Product::new(*kind, bytes.clone()) }))
                }
            };
            let work = work.map_err(|error| (self.blame)(group, error))?;
            if let Work::Done(product) = &work {
                for reference in &product.references {
                    if let Reference::Sibling(label) = reference {
                        let sibling = manifest.of_product(label.as_deref())?;
                        wanted.extend(seen.insert(sibling).then_some(sibling));
                    }
                }
            }
            planned.push((group, work));
        }
        Ok(planned)
    }

    fn finish(
        &self,
        work: Work,
        group: &Group,
        stage: &Stage,
        exporter: &Exporter,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Product> {
        match work {
            Work::Model => match without_removed_clips(stage) {
                Some(scene) => Exporter::new(&scene, self.outline).model(&self.settings.into()),
                None => exporter.model(&self.settings.into()),
            },
            Work::Mesh(mesh) => mesh.product(&group.label, &stage.scene, exporter, self.outline),
            Work::Collider(collider) => collider.product(&stage.scene, self.outline, warnings),
            Work::Clip(clip) => exporter.animation(clip),
            Work::Done(product) => Ok(product),
        }
    }
}

/// A copy of the scene, if scripts removed clips. Groups may still hold those.
fn without_removed_clips(stage: &Stage) -> Option<Scene> {
    let scene = &stage.scene;
    if stage.clips().count() == scene.clips.len() {
        return None;
    }
    let clips = stage.clips().map(|clip| scene[clip].clone()).collect();
    Some(Scene { clips, ..scene.clone() })
}
