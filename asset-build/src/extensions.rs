//! What a build script adds to the pipeline in Rust.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use crate::context::Context;
use crate::diagnostic::Result;
use crate::import::schema::Schema;
use crate::pattern::Pattern;

/// Makes files. It is given the source of a `generate_each` or an importer, and names each file
/// only if it fills a folder.
pub(crate) type Generate =
    Arc<dyn Fn(&Context, &str) -> Result<Vec<(String, Vec<u8>)>> + Send + Sync>;

pub(crate) type ScriptApi = Box<dyn Fn(&mut rhai::Engine) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Extensions {
    pub generators: Vec<(Outputs, Generate)>,
    pub script_api: Vec<ScriptApi>,
    pub components: BTreeMap<String, Schema>,
    /// By pattern. The last that matches counts.
    pub data: Vec<(Pattern, Schema)>,
}

impl Extensions {
    /// What one program might do differently from run to run, but for the functions themselves.
    pub fn outline(&self) -> impl Serialize {
        let generators: Vec<_> = self.generators.iter().map(|(outputs, _)| outputs).collect();
        let data: Vec<_> = self.data.iter().map(|(pattern, _)| pattern.as_str()).collect();
        (generators, self.script_api.len(), self.components.keys().collect::<Vec<_>>(), data)
    }

    /// The type registered for a data file, and its place among the registered ones.
    #[cfg(feature = "data")]
    pub fn schema_of(&self, path: &crate::source_path::SourcePath) -> Option<(usize, &Schema)> {
        let index = self.data.iter().rposition(|(pattern, _)| pattern.matches(path))?;
        Some((index, &self.data[index].1))
    }
}

/// Which files a generator makes, as the user wrote it.
#[derive(Debug, Clone, Serialize)]
pub(crate) enum Outputs {
    File(String),
    Folder(String),
    Each {
        pattern: String,
        template: String,
    },
    /// Each file with the extension `from` is imported as a file of the format `to`.
    Conversion {
        from: String,
        to: String,
    },
}
