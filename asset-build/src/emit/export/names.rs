//! Chooses the name of each exported file.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::journal::JOURNAL;
use super::manifest::MANIFEST;
use crate::cache::Blob;
use crate::cook::Asset;
use crate::digest::Digest;
use crate::source_path::{SourcePath, lower_case};

/// One file for each distinct product, named after the plainest asset that has it.
pub(super) struct Files {
    pub all: Vec<(String, Blob)>,
    /// The index of each asset's file.
    pub of_assets: Vec<usize>,
}

impl Files {
    pub fn of(assets: &[Asset]) -> Self {
        let candidate = |(index, asset): (usize, &Asset)| {
            let name = file_name(asset, false);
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
                all.push((if is_free { name.clone() } else { file_name(asset, true) }, *blob));
                all.len() - 1
            });
        }
        Self { all, of_assets }
    }
}

/// `source.label.hash.extension`, with only the parts that are needed.
fn file_name(asset: &Asset, unique: bool) -> String {
    let portable =
        |text: &str| text.replace(|c: char| c.is_control() || r#"<>:"\|?*"#.contains(c), "_");
    let source = SourcePath::composed(&asset.path.source());
    let mut name = portable(source.as_str());
    let plain = name.len();
    if let Some(label) = asset.path.label() {
        name.push('.');
        name.extend(portable(&label).replace('/', ".").chars().take(40));
    }
    if unique || asset.path.settings().next().is_some() {
        name += &format!(".{:.10}", Digest::of(&asset.path));
    }
    let own = source.extension();
    let extension =
        asset.product.as_ref().and_then(|product| product.extension.as_deref()).unwrap_or(&own);
    if !extension.is_empty() && (name.len() > plain || extension != own) {
        name += &format!(".{}", portable(extension).replace('/', "."));
    }
    name
}
