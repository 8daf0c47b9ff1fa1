//! A change to an export that leaves every name as it is.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use rayon::prelude::*;

use super::receipt::Receipt;
use crate::cache::Blob;
use crate::cook::{Listing, budget};

#[derive(Default)]
pub(super) struct Amendment {
    /// The new content of files, by their indices in the receipt.
    pub files: BTreeMap<usize, Blob>,
    /// The new size of assets, by theirs.
    pub sizes: BTreeMap<usize, u64>,
}

impl Amendment {
    /// What the assets of `part` change in the export of `receipt`, unless that is more than bytes.
    pub fn of(part: &Listing, receipt: &Receipt) -> Option<Self> {
        let mut amendment = Self::default();
        for asset in &part.assets {
            let index =
                receipt.assets.binary_search_by_key(&asset.path.as_str(), |it| it.0).ok()?;
            let (file, blob) = (receipt.assets[index].1, asset.product.as_ref()?.blob);
            let (_, earlier) = *receipt.files.get(file)?;
            if blob.size > earlier.size && budget::counts_in_a_total(&part.plan, asset) {
                return None;
            }
            if blob != earlier {
                (*amendment.files.entry(file).or_insert(blob) == blob).then_some(())?;
                amendment.sizes.insert(index, blob.size);
            }
        }
        amendment.keeps_names(receipt).then_some(amendment)
    }

    /// Equal products share a file, so names stay only if the same ones are equal as before.
    fn keeps_names(&self, receipt: &Receipt) -> bool {
        let contents: HashSet<&Blob> = self.files.values().collect();
        let sharers = receipt.assets.iter().filter(|(_, file)| self.files.contains_key(file));
        contents.len() == self.files.len()
            && sharers.count() == self.sizes.len()
            && !receipt.files.par_iter().any(|(_, content)| contents.contains(content))
    }
}
