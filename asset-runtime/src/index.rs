//! What a build leaves in `OUT_DIR` for the macros.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Kind;
use crate::catalog::Listed;

/// The folder in `OUT_DIR` that holds the files below.
pub const FOLDER: &str = "asset-build";
/// Names a file on each line. Joined, those are the body of the module of constants.
pub const MODULE_FILE: &str = "module.txt";
/// An [`Index`], as JSON.
pub const INDEX_FILE: &str = "index.json";
/// Holds a hash of the module and the index, so that compiler caches and editors see a change.
pub const DIGEST_VARIABLE: &str = "ASSET_BUILD_DIGEST";

/// What `asset!` selects from.
#[derive(Serialize, Deserialize)]
pub struct Index {
    /// Sorted by text.
    pub assets: Vec<IndexedAsset>,
    /// For each file that does not ship, why not and what to do about it.
    pub withheld: BTreeMap<String, String>,
}

/// An asset, and the symbol of its record.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs, reason = "see `Listed`")]
pub struct IndexedAsset {
    pub text: String,
    pub settings: String,
    pub kind: Kind,
    pub symbol: String,
}

impl Listed for IndexedAsset {
    fn text(&self) -> &str {
        &self.text
    }

    fn settings(&self) -> &str {
        &self.settings
    }

    fn kind(&self) -> Kind {
        self.kind
    }
}
