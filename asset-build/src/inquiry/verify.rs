//! Finds the steps whose results do not follow from their inputs.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::cook::Listing;
use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::engine::{Project, Tally};

#[derive(Serialize, Deserialize)]
pub(crate) struct Verified {
    /// How many steps were compared.
    pub steps: usize,
    pub differing: Vec<String>,
}

/// The hash of all that each step gave, by its name.
pub(super) type Outputs = BTreeMap<String, Digest>;

pub(super) fn outputs(listing: &Listing) -> Outputs {
    listing.steps().map(|step| (step.name, Digest::of(&step.run.output))).collect()
}

/// Has `cook` work with the project's caches, and then with only an empty one.
pub(super) fn verify(
    project: &Project,
    cook: impl Fn(&Project) -> (Option<Outputs>, Tally),
) -> (Option<Value>, Tally) {
    let cached = match cook(project) {
        (Some(outputs), tally) if tally.errors.is_empty() => outputs,
        (_, tally) => return (None, tally),
    };
    let empty = match tempfile::tempdir() {
        Ok(folder) => folder,
        Err(error) => return (None, Tally::failed(error.into())),
    };
    let (fresh, mut tally) =
        cook(&Project { cache: empty.path().into(), remote: None, ..project.clone() });
    let Some(fresh) = fresh else { return (None, tally) };

    let names: BTreeSet<&String> = cached.keys().chain(fresh.keys()).collect();
    let steps = names.len();
    let differing = names.into_iter().filter(|&name| cached.get(name) != fresh.get(name));
    let differing: Vec<String> = differing.cloned().collect();
    tally.errors.extend(differing.iter().map(|name| {
        Diagnostic::new(format!("{name} gave other bytes when it ran again")).hint(
            "have generators read only through their context, and use no clock or unseeded random \
             numbers; then empty the cache with `cargo assets gc --max-size 0`",
        )
    }));
    (Some(json!(Verified { steps, differing })), tally)
}
