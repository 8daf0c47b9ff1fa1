//! Divides the records among libraries, so that saving one asset rewrites one library of a few
//! megabytes, however large the project is.

use std::collections::{BTreeMap, HashSet};

use asset_runtime::internal::Entry;

use super::records::{Record, Records};
use crate::cache::Blob;
use crate::digest::Digest;

/// A group holds about this many bytes, until there are `GROUP_LIMIT` of them.
const GROUP_SIZE: u64 = 8 << 20;

/// Each library lengthens the linker's command line.
const GROUP_LIMIT: u64 = 128;

/// Products of this size stay apart from smaller ones, whose saves would have to copy them.
const LARGE: u64 = 1 << 20;

/// About what a record takes in a library, with its section, symbols and relocations.
const RECORD_SIZE: u64 = 1024;

/// A chain of references is seldom longer than prefab, prefab, mesh, texture.
const TIER_LIMIT: usize = 8;

/// The content of one library.
pub(super) struct Shard<'a> {
    /// Stays the same when an asset is saved: rustc drops all of its incremental work on a crate
    /// if the name of a library changes.
    pub name: String,
    pub records: Vec<&'a Record<'a>>,
    /// What these records point to, and no later shard holds.
    pub blobs: Vec<Blob>,
    pub settings: Vec<&'a str>,
}

/// No shard refers to an earlier one, since GNU linkers read each library once.
pub(super) fn of<'a>(records: &'a Records) -> Vec<Shard<'a>> {
    let (mut known_blobs, mut known_settings) = (HashSet::new(), HashSet::new());
    let mut shards = Vec::new();
    let mut add = |name, records: Vec<&'a Record<'a>>| {
        let blobs = records.iter().filter_map(|record| record.blob);
        let blobs = blobs.filter(|&blob| blob.size > 0 && known_blobs.insert(blob)).collect();
        let settings = records.iter().map(|record| record.settings);
        let settings =
            settings.filter(|&text| !text.is_empty() && known_settings.insert(text)).collect();
        shards.push(Shard { name, records, blobs, settings });
    };

    let size = |record: &&Record| RECORD_SIZE + record.blob.map_or(0, |blob| blob.size);
    let (tiers, top) = tiers(&records.all);
    for (height, tier) in tiers.into_iter().enumerate() {
        let (large, small) = tier.into_iter().partition(|record| size(record) >= LARGE);
        for (class, members) in [('l', large), ('s', small)] {
            for (slot, group) in spread(members, size, |record| Digest::of(&record.symbol)) {
                add(format!("{}_{height}{class}{slot}", records.prefix), group);
            }
        }
    }
    add(records.prefix.clone(), top);
    shards.reverse();
    shards
}

/// Numbered groups of a few megabytes. An item's follows from its `key`, so others do not move it.
pub(super) fn spread<T>(
    items: Vec<T>,
    size: impl Fn(&T) -> u64,
    key: impl Fn(&T) -> Digest,
) -> BTreeMap<u64, Vec<T>> {
    let total: u64 = items.iter().map(size).sum();
    let count = (total / GROUP_SIZE).next_power_of_two().min(GROUP_LIMIT);
    let mut groups: BTreeMap<u64, Vec<T>> = BTreeMap::new();
    for item in items {
        groups.entry(key(&item).prefix() % count).or_default().push(item);
    }
    groups
}

/// The assets in tiers that each link only to those before, and then what is left: the folders,
/// the catalog, and assets that lead into a cycle or a very long chain.
fn tiers<'a>(all: &'a [Record<'a>]) -> (Vec<Vec<&'a Record<'a>>>, Vec<&'a Record<'a>>) {
    let mut heights = vec![None; all.len()];
    for height in 0..TIER_LIMIT {
        for (index, record) in all.iter().enumerate() {
            let is_below = |&link: &usize| heights[link].is_some_and(|it| it < height);
            if record.kind != Entry::FOLDER && record.links.iter().all(is_below) {
                heights[index].get_or_insert(height);
            }
        }
    }
    let (mut tiers, mut top) = (vec![Vec::new(); TIER_LIMIT], Vec::new());
    for (record, height) in all.iter().zip(heights) {
        height.map_or(&mut top, |height| &mut tiers[height]).push(record);
    }
    (tiers, top)
}
