//! Holds the products to the budgets of `build.rhai`.

use std::cmp::Reverse;
use std::collections::HashSet;

use bytesize::ByteSize;

use super::measure::Measure;
use super::{Asset, Listing};
use crate::cache::trim::parse_size;
use crate::diagnostic::{Diagnostic, Result};
use crate::plan::Plan;
use crate::plan::rules::Rule;
use crate::settings::{expected, unknown_key};

/// How many of the largest products an exceeded total names.
const NAMED: usize = 5;

/// One key of a call of `budget`.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Budget {
    /// Of each product.
    Bytes(u64),
    /// Of all products together, where equal ones count once.
    TotalBytes(u64),
    /// Texels on the longer side.
    TextureSize(u64),
    Triangles(u64),
}

impl Budget {
    pub fn parse(key: &str, text: &str) -> Result<Self> {
        let count = || text.parse().map_err(|_| expected("a whole number", text));
        let budget = match key {
            "bytes" => parse_size(text).map(Self::Bytes),
            "total_bytes" => parse_size(text).map(Self::TotalBytes),
            "texture_size" => count().map(Self::TextureSize),
            "triangles" => count().map(Self::Triangles),
            _ => {
                return Err(unknown_key(
                    key,
                    &["bytes", "total_bytes", "texture_size", "triangles"],
                ));
            }
        };
        budget.map_err(|error| error.context(format_args!("budget `{key}`")))
    }
}

/// Each offender is an error.
pub(super) fn check(listing: &Listing) -> Result<()> {
    let world = &listing.plan.world;
    for rule in listing.plan.budgets() {
        let covered = |asset: &&Asset| rule.pattern.matches(&asset.source());
        let assets = listing.assets.iter().filter(covered);
        if let Budget::TotalBytes(limit) = rule.value {
            check_total(assets.collect(), limit, rule).unwrap_or_else(|it| world.error(it));
            continue;
        }
        for asset in assets {
            let (cost, limit, remedy) = match rule.value {
                Budget::Bytes(limit) if asset.size() > limit => {
                    (bytes(asset.size()), bytes(limit), "make it smaller")
                }
                Budget::TextureSize(limit) => match Measure::of(world, asset)?.size {
                    Some([width, height]) if u64::from(width.max(height)) > limit => {
                        (format!("{width}x{height} texels"), limit.to_string(), "set `max_size`")
                    }
                    _ => continue,
                },
                Budget::Triangles(limit) => match Measure::of(world, asset)?.triangles {
                    Some(count) if count > limit => {
                        (format!("{count} triangles"), limit.to_string(), "set `simplify`")
                    }
                    _ => continue,
                },
                _ => continue,
            };
            let cause = format!("`{}` has {cost}, over the budget of {limit}", asset.path);
            let remedy = format!("{remedy}, or raise the budget at {}", rule.origin);
            world.error(Diagnostic::new(cause).hint(remedy).in_file(&asset.source()));
        }
    }
    Ok(())
}

/// Whether a budget for several products together covers `asset`.
pub(crate) fn counts_in_a_total(plan: &Plan, asset: &Asset) -> bool {
    let mut totals = plan.budgets().iter().filter(|it| matches!(it.value, Budget::TotalBytes(_)));
    totals.any(|rule| rule.pattern.matches(&asset.source()))
}

fn check_total(mut assets: Vec<&Asset>, limit: u64, rule: &Rule<Budget>) -> Result<()> {
    let mut seen = HashSet::new();
    assets.retain(|asset| seen.insert(asset.product.as_ref().map(|product| product.blob)));
    let total = assets.iter().map(|asset| asset.size()).sum();
    if total <= limit {
        return Ok(());
    }
    assets.sort_by_key(|asset| Reverse(asset.size()));
    let name = |asset: &&Asset| format!("`{}` ({})", asset.path, ByteSize(asset.size()));
    let largest = assets.iter().take(NAMED).map(name).collect::<Vec<_>>().join(", ");
    let (pattern, total, limit) = (rule.pattern.as_str(), bytes(total), bytes(limit));
    let error =
        Diagnostic::new(format!("`{pattern}` has {total} in all, over the budget of {limit}"));
    Err(rule
        .origin
        .blame(error.hint(format!("raise the budget, or shrink the largest: {largest}"))))
}

/// Exact, since a rounded size may look equal to the budget that it exceeds.
fn bytes(count: u64) -> String {
    format!("{count} bytes")
}
