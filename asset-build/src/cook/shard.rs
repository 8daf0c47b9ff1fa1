//! Splits a cook among machines that do not talk to each other.
//!
//! Each makes the same outline, and so comes to the same division, whatever its cache holds.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::import::{self, Import};
use super::{Depth, Listing, report};
use crate::cache::remote::WRITE_VARIABLE;
use crate::diagnostic::{Diagnostic, Result};
use crate::digest::Digest;
use crate::engine::World;
use crate::plan::Job;

const SHARD_LIMIT: usize = 1024;

/// One of several equal parts of the work.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (number, count) = text.split_once('/')?;
            let (index, count) =
                (number.parse::<usize>().ok()?.checked_sub(1)?, count.parse().ok()?);
            (index < count && count <= SHARD_LIMIT).then_some(Self { index, count })
        };
        parse().ok_or_else(|| format!("write K/N, with K from 1 to N and N up to {SHARD_LIMIT}"))
    }
}

impl Shard {
    /// Runs this shard's steps, and returns the path of an asset of each.
    pub fn cook(self, world: &Arc<World>) -> Result<Vec<String>> {
        if !world.must_share() {
            let warning = Diagnostic::new("this shard's work stays in the local cache");
            world.warn(warning.hint(format!("name a shared cache, and set {WRITE_VARIABLE}=1")));
        }
        let outline = Listing::make(world, Depth::Outline)?;
        let world = &outline.plan.world;
        let jobs = self.pick(steps(&outline));
        for (job, run) in jobs.iter().zip(import::run_all(world, &jobs, Depth::Full)) {
            report(world, job, &run);
        }
        Ok(jobs.iter().map(|job| job.path.to_string()).collect())
    }

    /// Deals out the steps, the dearest first, each to the shard that has the least so far.
    fn pick(self, mut steps: Vec<(u64, &Arc<Job>)>) -> Vec<Arc<Job>> {
        steps.sort_by_key(|&(cost, job)| (Reverse(cost), &job.path));
        let mut loads = vec![0; self.count];
        steps.retain(|(cost, _)| {
            let lightest = (0..self.count).min_by_key(|&shard| loads[shard]).unwrap_or_default();
            loads[lightest] += cost;
            lightest == self.index
        });
        steps.into_iter().map(|(_, job)| job.clone()).collect()
    }
}

/// The cost of each distinct step, and one of its jobs.
fn steps(outline: &Listing) -> Vec<(u64, &Arc<Job>)> {
    let world = &outline.plan.world;
    let mut jobs: Vec<&Arc<Job>> = outline.assets.iter().map(|asset| &asset.job).collect();
    jobs.sort_by_key(|job| &job.path);
    jobs.dedup_by_key(|job| &job.path);
    // A job with no key is kept, so that some shard reports its error.
    let key = |job: &Job| {
        let import = Import::of(world, job, Depth::Full);
        import.map_or_else(|_| Digest::of(&job.path.as_str()), |import| import.key)
    };
    let distinct: BTreeMap<_, _> = jobs.into_par_iter().map(|job| (key(job), job)).collect();
    distinct.into_par_iter().map(|(_, job)| (cost(world, job), job)).collect()
}

/// A guess. A byte of any source takes about as long as a pixel, and each step has its overhead.
fn cost(world: &World, job: &Job) -> u64 {
    const OVERHEAD: u64 = 10_000;
    let cost = OVERHEAD + import::size(world, &job.source.input);
    #[cfg(feature = "texture")]
    let cost = cost + pixels(world, job).unwrap_or_default();
    cost
}

/// A flat picture is a small file, and yet much to encode.
#[cfg(feature = "texture")]
fn pixels(world: &World, job: &Job) -> Option<u64> {
    let crate::plan::recipe::Recipe::Texture(_) = job.settings.recipe else { return None };
    let bytes = import::read(world, &job.source.input).ok()?;
    let [width, height] = asset_kernels::image::Header::read(&bytes)?.size;
    Some(width.saturating_mul(height).into())
}
