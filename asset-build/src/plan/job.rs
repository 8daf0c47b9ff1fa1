//! A source with resolved settings: the identity of an asset, but for its label.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use asset_runtime::AssetPath;

use super::Plan;
use super::layer::{Layer, Scope};
use super::recipe::{Importer, KIND};
use super::resolve::Resolved;
use super::source::{Input, Source};
use crate::diagnostic::{Diagnostic, Result};
use crate::import::slot::{Filter, Quirk, Role, Slot};
use crate::settings::Value;

#[derive(Debug)]
pub(crate) struct Job {
    /// Canonical. It has a label only for an image inside a scene.
    pub path: AssetPath,
    pub source: Source,
    pub settings: Arc<Resolved>,
}

/// Most sources share their layers with many others, so each stack is resolved once.
#[derive(Default)]
pub(super) struct Stacks(Mutex<HashMap<StackKey, Stack>>);

/// An importer, and the address of each layer.
type StackKey = (Importer, Vec<usize>);

/// Holds the layers, so that their addresses stay theirs.
type Stack = (Vec<Arc<Layer>>, Result<Arc<Resolved>>);

impl Plan {
    /// The asset at a source's plain path.
    pub fn plain(&self, source: Source) -> Result<Job> {
        let key = (
            source.importer,
            source.layers.iter().map(|layer| Arc::as_ptr(layer).addr()).collect(),
        );
        let resolve = || {
            (source.layers.clone(), Resolved::new(source.importer, &source.layers).map(Arc::new))
        };
        let settings = self.stacks.0.lock().unwrap().entry(key).or_insert_with(resolve).1.clone();
        let settings = settings.map_err(|error| error.in_file(&source.name))?;
        Job::new(AssetPath::plain(source.name.as_str()), source, settings)
    }

    pub fn variant(&self, source: Source, overrides: &Arc<Layer>) -> Result<Job> {
        let layers = [&source.layers[..], std::slice::from_ref(overrides)].concat();
        self.job(source, &layers)
    }

    /// An image as a material's slot uses it.
    pub fn material_texture(&self, source: Source, slot: &Slot) -> Result<Job> {
        // What an image's quirks call for is said only where it has them, to keep paths short.
        let mut slot = slot.clone();
        if slot.role == Role::ColorData && !self.image_is(&source.input, Quirk::Translucent)? {
            slot.role = Role::Color;
        }
        let stack = |defaults: &[(&str, &str)]| {
            let slot = slot.pairs().into_iter().chain([(KIND.into(), Importer::Texture.spell())]);
            let [defaults, slot] =
                [Layer::of(Scope::AnyKind, defaults.to_vec()), Layer::of(Scope::AnyKind, slot)];
            [&[defaults], &source.layers[..], &[slot]].concat()
        };
        let filter = Resolved::new(source.importer, &stack(&[]))?.pairs.remove("filter");
        let pixel_art = filter == Some(Filter::Nearest.spell());

        let mut defaults = vec![("mips", "true")];
        defaults.extend((!pixel_art).then_some(("format", "gpu")));
        // UVs were laid out on the pixels as they are stored.
        let is_rotated = self.image_is(&source.input, Quirk::Rotated)?;
        defaults.extend(is_rotated.then_some(("orient", "false")));
        let layers = stack(&defaults);
        self.job(source, &layers)
    }

    fn job(&self, source: Source, layers: &[Arc<Layer>]) -> Result<Job> {
        let resolve = |layers: &[Arc<Layer>]| {
            Resolved::new(source.importer, layers).map_err(|error| error.in_file(&source.name))
        };
        let settings = resolve(layers)?;
        let plain = resolve(&source.layers)?;
        let embedded = matches!(source.input, Input::Embedded(_));

        let name = source.name.as_str();
        let mut path = if plain.importer == settings.importer {
            settings.path(name, &plain.pairs, false)
        } else {
            let kind = Layer::of(Scope::AnyKind, [(KIND, settings.importer.spell())]);
            settings.path(name, &resolve(&[&source.layers[..], &[kind]].concat())?.pairs, !embedded)
        };
        // The plain path of an atlas's member is its sprite.
        if path.settings().next().is_none() && self.sprites.contains_key(&source.name) {
            path = settings.path(name, &settings.pairs, true);
        }
        Job::new(path, source, Arc::new(settings))
    }
}

impl Job {
    fn new(path: AssetPath, source: Source, settings: Arc<Resolved>) -> Result<Self> {
        if matches!(source.input, Input::Atlas(_)) != (settings.importer == Importer::Atlas) {
            let error = Diagnostic::new("`kind` can neither make an atlas nor change one");
            return Err(error
                .hint("declare atlases with `atlas` in build.rhai")
                .in_file(&source.name));
        }
        Ok(Self { path, source, settings })
    }

    pub fn is_plain(&self) -> bool {
        self.path.settings().next().is_none() && self.path.label().is_none()
    }
}
