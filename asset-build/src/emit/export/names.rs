//! Chooses the name of each exported file.

use std::borrow::Cow;
use std::iter;

use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::journal::JOURNAL;
use super::manifest::MANIFEST;
use crate::cache::Blob;
use crate::cook::Asset;
use crate::digest::Digest;
use crate::source_path::lower_case;

/// One file for each distinct product, named after the plainest asset that has it.
pub(super) struct Files {
    pub all: Vec<(String, Blob)>,
    /// The index of each asset's file.
    pub of_assets: Vec<usize>,
}

impl Files {
    pub fn of(assets: &[Asset]) -> Self {
        let candidate = |(index, asset): (usize, &Asset)| {
            let name = file_name(asset, None);
            ((name != asset.path.as_str(), !asset.job.is_plain()), index, name)
        };
        let mut candidates: Vec<_> = assets.par_iter().enumerate().map(candidate).collect();
        candidates.sort_by_key(|(rank, ..)| *rank);

        // Names must differ on a file system that ignores case, and from the names of folders.
        let mut taken: HashSet<Cow<str>> = HashSet::with_capacity(assets.len());
        taken.extend([MANIFEST, JOURNAL].map(Cow::from));
        for (.., name) in &candidates {
            let folders = name.rmatch_indices('/').map(|(end, _)| lower_case(&name[..end]));
            folders.map(|folder| taken.insert(folder)).take_while(|&is_new| is_new).for_each(drop);
        }

        let (mut all, mut of_assets) = (Vec::with_capacity(assets.len()), vec![0; assets.len()]);
        let mut by_product = HashMap::with_capacity(assets.len());
        for &(_, index, ref name) in &candidates {
            let asset = &assets[index];
            let blob = &asset.product.as_ref().expect("an export cooks everything").blob;
            of_assets[index] = *by_product.entry(blob).or_insert_with(|| {
                let is_free = taken.insert(lower_case(name));
                let name = if is_free { name.clone() } else { take_other_name(asset, &mut taken) };
                all.push((name, *blob));
                all.len() - 1
            });
        }
        Self { all, of_assets }
    }
}

/// Even a name with a hash may be taken, by a source that was copied from an earlier export.
fn take_other_name(asset: &Asset, taken: &mut HashSet<Cow<str>>) -> String {
    iter::successors(Some(Digest::of(&asset.path)), |hash| Some(Digest::of(hash)))
        .map(|hash| file_name(asset, Some(hash)))
        .find(|name| taken.insert(name.to_lowercase().into()))
        .expect("the hashes never end")
}

/// `source.label.hash.extension`, with only the parts that are needed. A variant needs a hash.
fn file_name(asset: &Asset, hash: Option<Digest>) -> String {
    let portable =
        |text: &str| text.replace(|c: char| c.is_control() || r#"<>:"\|?*"#.contains(c), "_");
    let source = asset.source();
    let mut name = portable(source.as_str());
    let plain = name.len();
    if let Some(label) = asset.path.label() {
        name.push('.');
        name.extend(portable(&label).replace('/', ".").chars().take(40));
    }
    if let Some(hash) = hash.or(asset.path.settings().next().map(|_| Digest::of(&asset.path))) {
        name += &format!(".{hash:.10}");
    }
    let own = source.extension();
    let extension =
        asset.product.as_ref().and_then(|product| product.extension.as_deref()).unwrap_or(&own);
    if !extension.is_empty() && (name.len() > plain || extension != own) {
        name += &format!(".{}", portable(extension).replace('/', "."));
    }
    name
}
