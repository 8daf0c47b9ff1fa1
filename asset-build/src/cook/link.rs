//! Names the products of a job, and finds the assets that they refer to.

use std::collections::HashMap;
use std::sync::Arc;

use asset_runtime::internal::{check_kind, lookup};
use asset_runtime::{AssetPath, FindError, Kind};
use rayon::prelude::*;

use super::{Listing, Material};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::memo::{Output, Stored};
use crate::import::slot::Slot;
use crate::import::{Image, Mention, Reference};
use crate::plan::source::{Input, Source};
use crate::plan::{Job, Plan};
use crate::script::Origin;
use crate::source_path::SourcePath;

/// The path of the product of `job` that has `label`.
pub(crate) fn path_of(job: &Job, label: Option<&str>) -> AssetPath {
    let is_original = || job.is_plain() && !job.source.is_derived;
    match (label, &job.source.input) {
        (None, _) => job.path.clone(),
        // A sprite takes its member's place. Pages are labelled `pageN`, and no image is so named.
        (Some(member), Input::Atlas(_)) if is_original() && member.contains('.') => {
            AssetPath::plain(member)
        }
        (Some(_), _) => job.path.with_label(label),
    }
}

/// The jobs of materials' textures. Many materials use one texture in the same way.
#[derive(Default)]
pub(crate) struct Textures(HashMap<TextureUse, Result<Arc<Job>>>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct TextureUse {
    /// The scene that holds the image, if one does.
    owner: Option<SourcePath>,
    image: Image,
    slot: Slot,
}

impl Textures {
    /// Each use of an image by a material of `scenes`, in order. The jobs are made at once, since
    /// making one may decode its image.
    pub(super) fn of_materials<'a>(
        &mut self,
        plan: &Plan,
        scenes: impl Iterator<Item = (&'a Arc<Job>, &'a Output)>,
    ) -> Vec<Material> {
        let (mut uses, mut wanted) = (Vec::new(), HashMap::new());
        for (scene, output) in scenes {
            for reference in output.references() {
                if let Reference::Texture { image, slot } = reference {
                    let texture = TextureUse::new(scene, image, slot);
                    wanted.entry(texture.clone()).or_insert(output);
                    uses.push((scene, texture));
                }
            }
        }
        self.0.par_extend(wanted.into_par_iter().map(|(texture, output)| {
            let job = texture.job(plan, output);
            (texture, job)
        }));
        uses.into_iter().map(|(scene, texture)| (scene.clone(), self.0[&texture].clone())).collect()
    }

    /// The job of an image that the `output` of `scene` uses.
    pub fn job(
        &mut self,
        plan: &Plan,
        scene: &Job,
        output: &Output,
        image: &Image,
        slot: &Slot,
    ) -> Result<Arc<Job>> {
        let entry = self.0.entry(TextureUse::new(scene, image, slot));
        entry.or_insert_with_key(|texture| texture.job(plan, output)).clone()
    }
}

impl TextureUse {
    fn new(scene: &Job, image: &Image, slot: &Slot) -> Self {
        let owner = match (image, &scene.source.input) {
            (Image::Embedded(_), Input::File { known_as, .. }) => Some(known_as.clone()),
            _ => None,
        };
        Self { owner, image: image.clone(), slot: slot.clone() }
    }

    fn job(&self, plan: &Plan, output: &Output) -> Result<Arc<Job>> {
        let job = match &self.image {
            Image::File(path) => plan.material_texture(plan.source(path)?, &self.slot)?,
            Image::Embedded(label) => {
                let blob = output.images.iter().find(|(other, _)| other == label);
                let ((_, blob), owner) =
                    blob.zip(self.owner.as_ref()).expect("a scene gives the images that it uses");
                let source = Source { input: Input::Embedded(*blob), ..plan.source(owner)? };
                let job = plan.material_texture(source, &self.slot)?;
                Job { path: job.path.with_label(Some(label)), ..job }
            }
        };
        Ok(Arc::new(job))
    }
}

/// The asset that a reference leads to.
pub(crate) struct Target {
    pub path: AssetPath,
    pub kind: Kind,
    pub job: Arc<Job>,
}

impl Output {
    /// The product that has `label`, and so goes by `path`.
    pub fn part(&self, path: &AssetPath, label: Option<&str>) -> Result<&Arc<Stored>> {
        self.product(label).ok_or_else(|| {
            let labels = self.products.iter().filter_map(|product| product.label.as_deref());
            Diagnostic::new(format!("there is no part `{path}`"))
                .suggest(label.unwrap_or_default(), labels)
        })
    }
}

impl Listing {
    /// What a product in the `output` of `job` refers to.
    pub fn follow(
        &self,
        textures: &mut Textures,
        job: &Arc<Job>,
        output: &Output,
        reference: &Reference,
    ) -> Result<Target> {
        let sibling = |label: Option<&str>, expected: Option<Kind>| {
            let path = path_of(job, label);
            let found = output.part(&path, label)?.kind;
            check_kind(path.as_str(), found, expected.unwrap_or(found))?;
            Ok(Target { path, kind: found, job: job.clone() })
        };
        match reference {
            Reference::Sibling(label) => sibling(label.as_deref(), None),
            Reference::Named { path, kind, .. } if path.source().is_empty() => {
                sibling(path.label().as_deref(), *kind)
            }
            Reference::Named { path, kind, mention } => {
                let asset = lookup(&self.assets, path.as_str(), *kind).map_err(|error| {
                    let error = self.explain(&error);
                    let Some(Mention { file, line, holder }) = mention.clone() else {
                        return error;
                    };
                    Origin { file, line }.blame(error.context(holder))
                })?;
                Ok(Target { path: asset.path.clone(), kind: asset.kind, job: asset.job.clone() })
            }
            Reference::Texture { image, slot } => {
                let job = textures.job(&self.plan, job, output, image, slot)?;
                Ok(Target { path: job.path.clone(), kind: Kind::Texture, job })
            }
        }
    }

    /// Adds the line at which a data file names the asset that `error` is about.
    pub fn place(&self, error: Diagnostic, product: &Stored, reference: &Reference) -> Diagnostic {
        match (product.kind, &product.label, reference) {
            #[cfg(feature = "data")]
            (Kind::Data, None, Reference::Named { path, mention: None, .. }) => {
                let file = self.plan.world.cache.get(product.blob).ok();
                let line = file.and_then(|file| crate::import::data::line_of_handle(&file, path));
                line.into_iter().fold(error, Diagnostic::at_line)
            }
            _ => error,
        }
    }

    /// Says why a file that exists is no asset, where that is the cause.
    fn explain(&self, error: &FindError) -> Diagnostic {
        if let FindError::Missing { path, .. } | FindError::Undeclared { path, .. } = error
            && let Some(reason) = self.withheld.get(&*path.source())
            && path.settings().next().is_none()
        {
            let source = SourcePath::composed(&path.source());
            return Diagnostic::new(reason.message(&source)).hint(reason.remedy(&source));
        }
        Diagnostic::new(error).context("a handle cannot be resolved")
    }
}
