//! `assets.json`, which lists the assets of an export.

use std::collections::BTreeMap;

use asset_runtime::Kind;
use memchr::memmem;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::names::Files;
use crate::cook::{Asset, Listing};
use crate::diagnostic::Result;

pub(super) const MANIFEST: &str = "assets.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Manifest<A> {
    version: u32,
    assets: A,
}

#[derive(Serialize)]
struct Exported<'a> {
    path: &'a str,
    kind: Kind,
    file: &'a str,
    bytes: u64,
    settings: BTreeMap<&'a str, Value>,
    depends_on: Vec<&'a str>,
}

pub(super) fn render(listing: &Listing, files: &Files) -> Result<Vec<u8>> {
    let assets = listing.assets.iter().zip(&files.of_assets);
    let assets = assets.map(|(asset, &file)| exported(listing, asset, &files.all[file].0));
    let manifest = Manifest { version: VERSION, assets: assets.collect::<Vec<_>>() };
    Ok(serde_json::to_vec_pretty(&manifest)?)
}

/// What [`render`] would give if the assets at these indices had these sizes, from what it gave.
pub(super) fn with_sizes(manifest: &[u8], sizes: &BTreeMap<usize, u64>) -> Vec<u8> {
    // No string holds a line break, and settings are indented further.
    const SIZE: &[u8] = b"\n      \"bytes\": ";
    let (mut text, mut copied) = (Vec::with_capacity(manifest.len() + 20 * sizes.len()), 0);
    for (index, start) in memmem::find_iter(manifest, SIZE).map(|at| at + SIZE.len()).enumerate() {
        if let Some(size) = sizes.get(&index) {
            text.extend_from_slice(&manifest[copied..start]);
            text.extend_from_slice(size.to_string().as_bytes());
            copied = start + manifest[start..].iter().take_while(|it| it.is_ascii_digit()).count();
        }
    }
    text.extend_from_slice(&manifest[copied..]);
    text
}

/// The files that a manifest names, or `None` if it is no manifest.
pub(super) fn files(manifest: &[u8]) -> Option<Vec<String>> {
    #[derive(Deserialize)]
    struct Written {
        file: String,
    }
    let manifest: Manifest<Vec<Written>> = serde_json::from_slice(manifest).ok()?;
    Some(manifest.assets.into_iter().map(|asset| asset.file).collect())
}

fn exported<'a>(listing: &'a Listing, asset: &'a Asset, file: &'a str) -> Exported<'a> {
    let typed = |text: &str| {
        serde_json::from_str(text)
            .ok()
            .filter(|value: &Value| value.is_number() || value.is_boolean())
    };
    let settings = asset.job.settings.changed.iter();
    Exported {
        path: asset.path.as_str(),
        kind: asset.kind,
        file,
        bytes: asset.size(),
        settings: settings
            .map(|(key, value)| (&**key, typed(value).unwrap_or_else(|| (**value).into())))
            .collect(),
        depends_on: asset.links.iter().map(|&link| listing.assets[link].path.as_str()).collect(),
    }
}
