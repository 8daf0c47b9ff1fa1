//! What `build.rhai` declares, as data.

use std::sync::Arc;

use super::layer::Layer;
use crate::cook::budget::Budget;
use crate::extensions::{Generate, Outputs};
use crate::pattern::Pattern;
use crate::script::closure::Closure;
use crate::script::{Limits, Origin};
use crate::source_path::SourcePath;

/// Each list is in the order written.
#[derive(Default)]
pub(crate) struct Rules {
    pub shun: Vec<Rule<()>>,
    pub keep: Vec<Rule<()>>,
    pub settings: Vec<Rule<Arc<Layer>>>,
    pub variants: Vec<Rule<Arc<Layer>>>,
    pub scene_scripts: Vec<Rule<(SourcePath, Limits)>>,
    pub budgets: Vec<Rule<Budget>>,
    pub embed: Vec<Rule<()>>,
    /// These patterns match folders.
    pub pack_files: Vec<Rule<()>>,
    pub derived: Vec<Derived>,
    pub atlases: Vec<Atlas>,
    pub generators: Vec<Generator>,
}

/// Something that holds for the sources that match a pattern.
pub(crate) struct Rule<T> {
    pub pattern: Pattern,
    pub value: T,
    pub origin: Origin,
}

/// An asset with a name of its own, made from another: `derive`, or an `.asset.toml` with a source.
pub(crate) struct Derived {
    pub name: SourcePath,
    /// Relative to `name`, or to the root with a leading slash. It may end in `#label`.
    pub source: String,
    pub layer: Arc<Layer>,
    pub origin: Origin,
}

pub(crate) struct Atlas {
    pub name: SourcePath,
    pub members: Vec<Rule<()>>,
    pub layer: Arc<Layer>,
    pub origin: Origin,
}

pub(crate) struct Generator {
    pub outputs: Outputs,
    pub code: Code,
    pub origin: Origin,
}

pub(crate) enum Code {
    Rhai(Box<Closure>),
    Rust(Generate),
}

impl Rules {
    pub fn shuns(&self, path: &SourcePath) -> bool {
        matching(&self.shun, path).next().is_some()
    }

    pub fn keeps(&self, path: &SourcePath) -> bool {
        matching(&self.keep, path).next().is_some()
    }

    /// Every pattern of files, and where it was written.
    pub fn patterns(&self) -> impl Iterator<Item = (&Pattern, &Origin)> {
        fn of<T>(rule: &Rule<T>) -> (&Pattern, &Origin) {
            (&rule.pattern, &rule.origin)
        }
        let members = self.atlases.iter().flat_map(|atlas| &atlas.members);
        (self.shun.iter().chain(&self.keep).chain(&self.embed).chain(members).map(of))
            .chain(self.settings.iter().chain(&self.variants).map(of))
            .chain(self.scene_scripts.iter().map(of))
            .chain(self.budgets.iter().map(of))
    }
}

pub(crate) fn matching<'a, T>(
    rules: &'a [Rule<T>],
    path: &SourcePath,
) -> impl Iterator<Item = &'a Rule<T>> {
    rules.iter().filter(|rule| rule.pattern.matches(path))
}
