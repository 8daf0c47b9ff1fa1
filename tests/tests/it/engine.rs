//! Sources, the plan and the cache, cooked in this process.

mod cache;
mod files;
mod identity;
mod rules;
