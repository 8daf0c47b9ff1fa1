//! The names that can ship, and what each is made from.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::layer::Layer;
use super::recipe::Importer;
use super::rules::{Derived, Rules, matching};
use super::sidecar::Sidecar;
use crate::cache::Blob;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::files::Files;
use crate::script::Limits;
use crate::source_path::SourcePath;

/// A name, what it is made from, and the layers of settings of its plain path.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    pub name: SourcePath,
    pub input: Input,
    /// Counts unless a layer sets `kind`.
    pub importer: Importer,
    pub layers: Vec<Arc<Layer>>,
    /// Whether it is made from another name, which ships by itself.
    pub is_derived: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Input {
    File {
        path: SourcePath,
        /// The name that the file has in patterns. A Rust importer's output has its source's.
        known_as: SourcePath,
        sidecar: Option<SourcePath>,
        scripts: Vec<(SourcePath, Limits)>,
        /// The one part of a scene to take.
        pick: Option<String>,
    },
    /// An image inside a scene.
    Embedded(Blob),
    Atlas(Vec<SourcePath>),
}

/// Makes the [`Source`] of a name.
pub(super) struct Sources {
    pub rules: Rules,
    /// By the name that each speaks for.
    pub sidecars: BTreeMap<SourcePath, Sidecar>,
    /// The error of each sidecar that cannot be read. Its source is not cooked without it.
    pub broken: BTreeMap<SourcePath, Diagnostic>,
    pub converted: BTreeMap<SourcePath, SourcePath>,
    pub atlases: BTreeMap<SourcePath, (Vec<SourcePath>, Arc<Layer>)>,
    pub derived: BTreeMap<SourcePath, Derived>,
}

impl Sources {
    pub fn exists(&self, files: &Files, name: &SourcePath) -> bool {
        files.contains(name) || self.atlases.contains_key(name) || self.derived.contains_key(name)
    }

    pub fn check_sidecar(&self, name: &SourcePath) -> Result<()> {
        self.broken.get(name).cloned().map_or(Ok(()), Err)
    }

    pub fn get(&self, files: &Files, name: &SourcePath) -> Result<Source> {
        const MAX_CHAIN: usize = 64;
        // The chain of derived assets, from `name` down to the one that is made from a file.
        let mut chain: Vec<(&Derived, Option<String>)> = Vec::new();
        let mut base = name.clone();
        while let Some(derived) = self.derived.get(&base) {
            if let Some(first) = chain.iter().position(|(other, _)| other.name == base) {
                return Err(cycle(chain[first..].iter().map(|(derived, _)| *derived).collect()));
            }
            let (source, label) =
                self.source_of(files, derived).map_err(|error| derived.origin.blame(error))?;
            if chain.len() == MAX_CHAIN {
                let error = Diagnostic::new(format!(
                    "sources lead through more than {MAX_CHAIN} derived assets"
                ));
                return Err(chain[0].0.origin.blame(error.hint("derive this one from a file")));
            }
            chain.push((derived, label));
            base = source;
        }

        self.check_sidecar(&base)?;
        let mut source = self.underived(&base);
        let mut ancestors = vec![base];
        for (derived, label) in chain.into_iter().rev() {
            self.check_sidecar(&derived.name)?;
            if let Some(label) = label {
                source.pick(label).map_err(|error| derived.origin.blame(error))?;
            }
            // A pattern that already applied to the source must not undo the source's sidecar.
            let rules = matching(&self.rules.settings, &derived.name);
            let new = rules.filter(|rule| !ancestors.iter().any(|name| rule.pattern.matches(name)));
            source.layers.extend(new.map(|rule| rule.value.clone()).chain([derived.layer.clone()]));
            source
                .layers
                .extend(self.sidecars.get(&derived.name).map(|sidecar| sidecar.layer.clone()));
            (source.name, source.is_derived) = (derived.name.clone(), true);
            ancestors.push(derived.name.clone());
        }
        Ok(source)
    }

    fn underived(&self, name: &SourcePath) -> Source {
        let sidecar = self.sidecars.get(name);
        let mut layers: Vec<_> =
            matching(&self.rules.settings, name).map(|rule| rule.value.clone()).collect();
        let (input, importer) = match self.atlases.get(name) {
            Some((members, layer)) => {
                layers.push(layer.clone());
                (Input::Atlas(members.clone()), Importer::Atlas)
            }
            None => {
                let path = self.converted.get(name).unwrap_or(name);
                let mut scripts: Vec<_> = matching(&self.rules.scene_scripts, name).collect();
                scripts.sort_by_key(|rule| rule.pattern.specificity());
                let input = Input::File {
                    path: path.clone(),
                    known_as: name.clone(),
                    sidecar: sidecar.map(|sidecar| sidecar.path.clone()),
                    scripts: scripts.into_iter().map(|rule| rule.value.clone()).collect(),
                    pick: None,
                };
                (input, Importer::by_extension(path))
            }
        };
        layers.extend(sidecar.map(|sidecar| sidecar.layer.clone()));
        Source { name: name.clone(), input, importer, layers, is_derived: false }
    }

    /// The name and label that a derived asset is made from. A file's name may hold a `#` itself.
    fn source_of(&self, files: &Files, derived: &Derived) -> Result<(SourcePath, Option<String>)> {
        let text = &*derived.source;
        let locate = |text: &str| {
            let by_name = derived.name.folder().join(text);
            // From a mounted folder, a path may also lead through the real folders to another root.
            let on_disk = files.sources.follow(&derived.name, text);
            let candidates = by_name
                .iter()
                .chain(&on_disk)
                .flat_map(|path| [path.sidecar_subject(), Some(path.clone())]);
            candidates.flatten().find(|name| self.exists(files, name))
        };
        let labelled =
            text.rmatch_indices('#').map(|(at, _)| (&text[..at], Some(text[at + 1..].to_owned())));
        let mut readings = [(text, None)].into_iter().chain(labelled);
        match readings.find_map(|(path, label)| Some((locate(path)?, label))) {
            Some(found) => Ok(found),
            None => {
                Err(files
                    .absent(&derived.name.folder().join(text.split('#').next().unwrap_or(text))?))
            }
        }
    }
}

impl Source {
    fn pick(&mut self, label: String) -> Result<()> {
        match &mut self.input {
            Input::File { pick: pick @ None, .. } if self.importer == Importer::Scene => {
                *pick = Some(label);
                Ok(())
            }
            _ => Err(Diagnostic::new(format!("`{}` has no part `{label}`", self.name))
                .hint("only a whole scene has parts; remove the label")),
        }
    }
}

/// Each member of a cycle gives the same error, so that it shows once.
fn cycle(mut members: Vec<&Derived>) -> Diagnostic {
    let first = (0..members.len()).min_by_key(|&index| &members[index].name).unwrap_or_default();
    members.rotate_left(first);
    let names: Vec<&str> =
        members.iter().chain(&members[..1]).map(|derived| derived.name.as_str()).collect();
    let error = Diagnostic::new(format!("sources form a cycle: {}", names.join(" -> ")));
    members[0].origin.blame(error.hint("make one of them from a real file"))
}
