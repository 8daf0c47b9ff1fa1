//! Every asset, and what it costs.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use asset_runtime::Kind;
use serde::{Deserialize, Serialize};

use crate::cook::history::History;
use crate::cook::measure::Measure;
use crate::cook::{Asset, Listing};
use crate::diagnostic::Result;
use crate::emit;
use crate::engine::pool::map_in_order;

#[derive(Serialize, Deserialize)]
pub(crate) struct List {
    pub assets: Vec<Row>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Row {
    pub path: String,
    /// Within the module of `include_assets!`. A variant has none, nor has a name that clashes.
    pub constant: Option<String>,
    pub kind: Kind,
    pub bytes: u64,
    /// Equal for equal products, which are stored once.
    pub hash: String,
    pub depends_on: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Survey {
    pub assets: Vec<Surveyed>,
    /// Each as it last ran, in the order that they started.
    pub steps: Vec<Timed>,
    /// How often each script ran in the last build that needed it, and for how many seconds.
    pub script_times: BTreeMap<String, (usize, f64)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Surveyed {
    #[serde(flatten)]
    pub row: Row,
    #[serde(flatten)]
    pub measure: Measure,
    /// A PNG file in the cache.
    pub thumbnail: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Timed {
    pub name: String,
    /// A generator has none.
    pub kind: Option<Kind>,
    /// In seconds since 1970.
    pub start: f64,
    pub seconds: f64,
    pub scripts: Vec<String>,
}

/// One row for each of the listing's assets, in its order.
pub(super) fn list(listing: &Listing) -> List {
    let mut constants = emit::constants(listing);
    let row = |(index, asset): (usize, &Asset)| Row {
        path: asset.path.to_string(),
        constant: constants.remove(&index),
        kind: asset.kind,
        bytes: asset.size(),
        hash: asset.product.iter().map(|product| format!("{:.32}", product.blob.digest)).collect(),
        depends_on: asset.links.iter().map(|&link| listing.assets[link].path.to_string()).collect(),
    };
    List { assets: listing.assets.iter().enumerate().map(row).collect() }
}

pub(super) fn survey(listing: &Listing) -> Result<Survey> {
    let world = &listing.plan.world;
    let details = map_in_order(&listing.assets, |asset| {
        #[cfg(feature = "texture")]
        let thumbnail = super::thumbnail::of(world, asset);
        #[cfg(not(feature = "texture"))]
        let thumbnail = None;
        Measure::of(world, asset).map(|measure| (measure, thumbnail))
    });
    let assets = list(listing).assets.into_iter().zip(details);
    let assets =
        assets.map(|(row, it)| it.map(|(measure, thumbnail)| Surveyed { row, measure, thumbnail }));

    let history = History::load(world);
    // Equal sources share one step.
    let mut seen = HashSet::new();
    let steps = listing.steps().filter_map(|step| {
        let timing = history.steps.get(&step.name).map(|last| last.timing)?;
        seen.insert(timing).then(|| Timed {
            kind: step.job.map(|job| job.settings.importer.kind()),
            start: timing.start.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64(),
            seconds: timing.took.as_secs_f64(),
            scripts: step.run.scripts.iter().map(ToString::to_string).collect(),
            name: step.name,
        })
    });
    let mut steps: Vec<Timed> = steps.collect();
    steps.sort_by(|a, b| a.start.total_cmp(&b.start));

    let script_times = history.scripts.iter();
    let script_times =
        script_times.map(|(path, (runs, time))| (path.to_string(), (*runs, time.as_secs_f64())));
    Ok(Survey {
        assets: assets.collect::<Result<_>>()?,
        steps,
        script_times: script_times.collect(),
    })
}
