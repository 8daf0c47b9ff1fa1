//! Stacks layers of settings into one value, and spells that value in its one canonical way.

use std::collections::BTreeMap;
use std::sync::Arc;

use asset_runtime::AssetPath;

use super::layer::{Layer, Scope, Setting, field_of};
use super::recipe::{Importer, KIND, Recipe};
use crate::diagnostic::{Diagnostic, Result};
use crate::script::Origin;
use crate::settings::{NONE, Pairs, Value, unknown_key};

/// The settings of an asset, with every layer applied.
#[derive(Debug)]
pub(crate) struct Resolved {
    pub importer: Importer,
    pub recipe: Recipe,
    pub pairs: Pairs,
    /// The pairs that differ from the importer's defaults.
    pub changed: Pairs,
    /// Where each key that is not a default was last set.
    pub origins: BTreeMap<String, Origin>,
    /// What [`Listed::settings`](asset_runtime::internal::Listed::settings) gives.
    pub listing: Arc<str>,
}

impl Resolved {
    /// `importer` counts unless a layer sets `kind`.
    pub fn new(importer: Importer, layers: &[Arc<Layer>]) -> Result<Self> {
        let (by_default, mut importer) = (importer, importer);
        let mut settings: BTreeMap<&str, &Setting> = BTreeMap::new();
        for layer in layers {
            if let Some(kind) = layer.settings.iter().find(|setting| setting.key == KIND) {
                let chosen =
                    Option::parse(&kind.value).map_err(|error| kind.origin.blame(error))?;
                importer = chosen.unwrap_or(by_default);
            }
            for setting in layer.settings.iter().filter(|setting| setting.key != KIND) {
                if layer.scope == Scope::OneSource {
                    check_key(importer, setting).map_err(|error| setting.origin.blame(error))?;
                }
                if setting.value == NONE {
                    settings.retain(|key, _| *key != setting.key && field_of(key) != setting.key);
                } else {
                    settings.insert(&setting.key, setting);
                }
            }
        }

        let mut recipe = Recipe::new(importer)?;
        let (keys, defaults) = (recipe.keys(), recipe.pairs());
        for setting in settings.values().filter(|setting| keys.contains(&setting.field())) {
            recipe
                .set(&setting.key, &setting.value)
                .map_err(|error| setting.origin.blame(error))?;
        }
        let pairs = recipe.pairs();
        let changed = difference(&pairs, &defaults);
        let origins = settings.values().map(|it| (it.key.clone(), it.origin.clone())).collect();
        let listing = listing(importer, &pairs, &changed);
        Ok(Self { importer, recipe, pairs, changed, origins, listing })
    }

    /// The canonical path of `source` with these settings, where its plain path has `plain`.
    pub fn path(&self, source: &str, plain: &Pairs, names_kind: bool) -> AssetPath {
        let kind = names_kind.then(|| (KIND.into(), self.importer.spell()));
        AssetPath::new(source, difference(&self.pairs, plain).into_iter().chain(kind), None)
    }
}

fn check_key(importer: Importer, setting: &Setting) -> Result<()> {
    let mut keys = Recipe::new(importer)?.keys().to_vec();
    // A scene's sidecar also speaks for the images inside the scene.
    if importer == Importer::Scene && setting.origin.is_sidecar() {
        keys.extend(Recipe::new(Importer::Texture).iter().flat_map(Recipe::keys));
    }
    keys.push(KIND);
    if keys.contains(&setting.field()) {
        Ok(())
    } else if Recipe::all().any(|recipe| recipe.keys().contains(&setting.field())) {
        let message = format!("kind `{}` has no setting `{}`", importer.spell(), setting.key);
        Err(Diagnostic::new(message).hint(format!("use one of `{}`", keys.join("`, `"))))
    } else {
        Err(unknown_key(&setting.key, &keys))
    }
}

/// What to lay over `base` to get `pairs`.
fn difference(pairs: &Pairs, base: &Pairs) -> Pairs {
    let set = pairs.iter().filter(|&(key, value)| base.get(key) != Some(value));
    let cleared = base.keys().filter(|key| !pairs.contains_key(*key));
    set.map(|(key, value)| (key.clone(), value.clone()))
        .chain(cleared.map(|key| (key.clone(), NONE.into())))
        .collect()
}

fn listing(importer: Importer, pairs: &Pairs, changed: &Pairs) -> Arc<str> {
    let kind = (KIND, &*importer.spell());
    let spellings = pairs.iter().flat_map(|(key, value)| {
        let cleared = (!changed.contains_key(key) && value != NONE).then_some((&**key, NONE));
        [(&**key, &**value)].into_iter().chain(cleared)
    });
    let escaped = spellings
        .chain([kind])
        .map(|pair| AssetPath::new("", [pair], None).as_str()[1..].to_owned());
    escaped.collect::<Vec<_>>().join("&").into()
}
