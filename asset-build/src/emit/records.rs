//! The records that the game links to: one for each asset and folder, and the catalog.

use std::sync::Arc;

use asset_runtime::internal::{Entry, Listed};

use super::names::Names;
use crate::cache::Blob;
use crate::cook::Listing;
use crate::digest::Digest;

/// The content of an [`Entry`].
pub(super) struct Record<'a> {
    pub symbol: Arc<str>,
    pub text: &'a str,
    pub settings: &'a str,
    pub header: &'a [u8],
    pub blob: Option<Blob>,
    /// Indices of other records.
    pub links: Vec<usize>,
    pub kind: usize,
}

/// Where the products' bytes come from.
#[derive(Clone, Copy)]
pub(crate) enum Bytes<'a> {
    Embedded,
    /// From a cooking process, which these bytes tell how to start.
    Live(&'a [u8]),
    /// The game is only being documented.
    Nowhere,
}

/// The records of the assets come first and keep their indices, then those of the folders, and last
/// the catalog.
pub(super) struct Records<'a> {
    pub all: Vec<Record<'a>>,
    /// Starts every symbol and file name, so that two packages can link into one binary.
    pub prefix: String,
    first_folder: usize,
}

impl<'a> Records<'a> {
    pub fn of(listing: &'a Listing, names: &'a Names, package: Digest, bytes: Bytes<'a>) -> Self {
        let prefix = format!("assets_{package:.12}");
        let first_folder = listing.assets.len();
        let catalog = first_folder + names.folders.len();
        let record = |role: &str, text: &'a str, links| Record {
            symbol: format!("{prefix}_{:.20}", Digest::of(&(role, text))).into(),
            text,
            settings: "",
            header: &[],
            blob: None,
            links,
            kind: Entry::FOLDER,
        };

        let assets = listing.assets.iter().map(|asset| {
            let named = Record {
                settings: asset.settings(),
                kind: asset.kind as usize,
                ..record("asset", asset.text(), Vec::new())
            };
            match (bytes, &asset.product) {
                (Bytes::Embedded, Some(product)) => Record {
                    header: &product.header,
                    blob: Some(product.blob),
                    links: asset.links.clone(),
                    ..named
                },
                (Bytes::Live(_), _) => Record { links: vec![catalog], ..named },
                _ => named,
            }
        });
        let folders = names.folders.iter().map(|folder| {
            let below = folder.folders.iter().map(|index| first_folder + index);
            record("folder", &folder.path, folder.assets.iter().copied().chain(below).collect())
        });
        let header = match bytes {
            Bytes::Live(launch) => launch,
            _ => &[],
        };
        let catalog = Record { header, ..record("catalog", "", (0..first_folder).collect()) };
        let all = assets.chain(folders).chain([catalog]).collect();
        Self { all, prefix, first_folder }
    }

    pub fn folder(&self, index: usize) -> &Record<'a> {
        &self.all[self.first_folder + index]
    }

    pub fn catalog(&self) -> &Record<'a> {
        self.all.last().expect("there is always a catalog")
    }

    /// Each distinct product, sorted.
    pub fn blobs(&self) -> Vec<Blob> {
        let mut blobs: Vec<Blob> = self.all.iter().filter_map(|record| record.blob).collect();
        blobs.sort_unstable();
        blobs.dedup();
        blobs
    }

    pub fn blob_symbol(&self, blob: Blob) -> String {
        format!("{}_{:.32}", self.prefix, blob.digest)
    }
}
